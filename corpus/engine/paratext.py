"""Paratext: what editors, copyists and printers put around a work, told by its place and its wording.

It is derived from a text and never stored. docs/methods/layers.md gives the rules, and how often they err.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

if TYPE_CHECKING:
    from corpus.engine.text import Text

VERSION = 1
"""Raise it with any change to the rules, and the search index is made again."""
KINDS = NOTICE, PREFACE, CONTENTS, TITLE, COLOPHON = "notice", "preface", "contents", "title", "colophon"

LONGEST_TITLE = 36
LONGEST_NOTICE = 8000
LONGEST_BARE_COLOPHON = 2500
LONGEST_DATELINES = 120
BYLINE_INDENT = 5

_JUAN = "[卷巻𢎥𠨟弓〓㢧]"
_NUMBER = "[一二三四五六七八九十百千廿卅〇上中下]+"
_JUAN_TITLE = re.compile(
    rf"([^　]{{2,18}}?)　?(?:{_JUAN}[之第苐弟〓　]{{0,3}}|第(?={_NUMBER}{_JUAN}))"
    rf"({_NUMBER}){_JUAN}?(?:之{_NUMBER})?[終畢]?"
)
_SIKU = re.compile("欽?[定書]四庫全書?")
"""欽定四庫全書, which the source now and then mistypes, or breaks over two lines."""
_SIGNATURE = re.compile("[總縂総摠揔]　?[校挍纂]　?官|恭校上")
_IMPERIAL = re.compile("御[製制題]")
_BYLINE = re.compile("[撰譔著注註編輯校挍集解纂譯述訂刊刋刻梓箋疏䟽次正録錄]$")
_PREFACE = re.compile("[^　]{0,18}[序叙敘敍]文?$")
_CONTENTS = re.compile("[^　]{0,16}(?:目[録錄次]|[總縂総摠揔]目)(?:$|[　卷巻上下一])")
_COLOPHON = re.compile(
    "[^　]{0,16}(?:[跋䟦䟠][語尾]?|[後后][序叙敘敍記]|[書跋䟦題][^　]{0,10}後|題[識後]|識語)$"
    "|[^　]{0,14}(?:校勘?記|校[文語譌補]|[札劄]記)"
)
_DATED = re.compile("[年秊歲嵗].{0,10}[月春夏秋冬].{0,30}[書識記跋䟦序叙題誌志]$")
_DATELINE = re.compile(
    "(?:大[淸清明])?[^　]{2}(?:[一二三四五六七八九十元]+年)?[甲乙丙丁戊己庚辛壬癸][子丑寅卯辰巳午未申酉戌亥]"
)
_MORE_TEXT = re.compile("[補𥙷遺續附]|[外別别]集|集外|音[義釋𥼶]|[釋𥼶][文音]")


class Paratext(NamedTuple):
    start: int
    end: int
    kind: str
    is_siku: bool = False
    """Written by the editors or copyists of the Siku quanshu, and so of the Qing."""


def find_paratext(text: "Text") -> list[Paratext]:
    """In order, and never overlapping."""
    if not len(text) or not len(text.marks):
        return []
    book = _Book(text)
    kinds = np.zeros(len(text), np.int8)
    # A later rule overrules an earlier one.
    for rule in (book.front_matter, book.back_matter, book.datelines, book.running_titles, book.notices):
        for first, end, kind in rule():
            kinds[book.starts[first] : book.starts[end]] = KINDS.index(kind) + 1
    for start, end in book.titles_in_last_lines():
        kinds[start:end] = KINDS.index(TITLE) + 1
    edges = [0, *(np.flatnonzero(kinds[1:] != kinds[:-1]) + 1).tolist(), len(text)]
    found = ((start, end, KINDS[kinds[start] - 1]) for start, end in pairwise(edges) if kinds[start])
    return [Paratext(*own, own[2] == NOTICE or (own[2] == TITLE and book.is_siku)) for own in found]


Found = Iterator[tuple[int, int, str]]
"""The first line, the line after the last, and the kind."""


class _Book:
    """A text as lines of graphs, with one blank for each gap in a line, and no punctuation."""

    def __init__(self, text: "Text") -> None:
        self.text = text
        at, labels = text.marks.starts, text.marks.labels
        sign_of = {label: _sign(label) for label in set(labels)}
        signs = np.fromiter(map(sign_of.__getitem__, labels), np.uint32, len(labels))
        kept = (signs > 0) & (at > 0) & (at < len(text))
        codes = np.where(text.codes > 0x10FFFF, ord("〓"), text.codes).astype("<u4")
        self.whole = np.insert(codes, at[kept], signs[kept]).tobytes().decode("utf-32-le", "replace")
        self.lines = self.whole.split("\n")
        is_end = signs[kept] == ord("\n")
        self.starts: list[int] = [0, *at[kept][is_end].tolist(), len(text)]
        self._offsets = (at[kept] + np.arange(len(is_end)))[is_end].tolist()
        self.is_punctuated = sum("。" in label for label in labels[:2000]) > min(len(labels), 2000) / 20
        firsts = [bisect_left(self.starts, start) for start in text.juan.starts.tolist()] or [0]
        ends = [*firsts[1:], len(self.lines)]
        self.juan = [
            own for own in zip(text.juan.labels or [""], firsts, ends, strict=True) if own[1] < own[2]
        ]
        self.siku_heads = [
            n for n in self._lines_with(re.compile("四庫全")) if self._is_siku_head(self.lines[n])
        ]
        self.is_siku = bool(self.siku_heads) and len(self.siku_heads) >= len(self.juan) / 4
        self.titles = self._juan_titles()
        self._last_title = max((n for n in self.titles if not _COLOPHON.match(self.lines[n])), default=-1)

    def _lines_with(self, pattern: re.Pattern[str]) -> list[int]:
        return sorted({bisect_right(self._offsets, found.start()) for found in pattern.finditer(self.whole)})

    @staticmethod
    def _is_siku_head(line: str) -> bool:
        is_whole = line.startswith("欽定四庫全書") and (line[6:7] in ("", "　") or len(line) <= 14)
        return is_whole or (len(line) > 4 and bool(_SIKU.fullmatch(line)))

    def indent(self, line: int) -> int:
        start = self.starts[line]
        mark = "".join(label for _, label in self.text.marks.between(start, start + 1)).rpartition("\n")[2]
        return mark.count("　")

    def graphs(self, first: int, end: int) -> int:
        return self.starts[end] - self.starts[first]

    def _juan_title(self, line: int) -> re.Match[str] | None:
        """A line such as 荀子卷第一, perhaps with a byline or a note after it."""
        words = self.lines[line]
        found = _JUAN_TITLE.match(words) if len(words) <= LONGEST_TITLE else None
        if found and (rest := words[found.end() :]) and rest[0] != "　":
            after = self.starts[line] + found.end() - found[0].count("　")
            return found if self.text.in_note[after] or len(words) <= 13 else None
        return found

    def _juan_titles(self) -> dict[int, re.Match[str]]:
        """Those at the ends of a juan, and any others that name the same book."""
        edges = {n for _, first, end in self.juan for n in (first, first + 1, end - 1) if first <= n < end}
        edges |= {n + 1 for n in self.siku_heads if n + 1 < len(self.lines)}
        titles = {n: found for n in edges if (found := self._juan_title(n))}
        if names := {found[1] for found in titles.values()}:
            for n in self._lines_with(re.compile(f"{_JUAN}[之第苐弟〓　]{{0,3}}{_NUMBER}")):
                if (found := self._juan_title(n)) and found[1] in names:
                    titles[n] = found
        return titles

    def _is_byline(self, line: int) -> bool:
        if line >= len(self.lines) or len(words := self.lines[line]) > LONGEST_TITLE:
            return False
        if not _BYLINE.search(words):
            return self.indent(line) >= BYLINE_INDENT
        return self.indent(line) >= 3 or words[-1] in "撰譔譯" or "　" in words

    def _after_bylines(self, line: int) -> int:
        return next((n for n in range(line, line + 5) if not self._is_byline(n)), line + 5)

    def _opens_text(self, line: int) -> bool:
        """Whether the work itself begins here, as opposed to its contents or another preface."""
        head = self.lines[line : line + 3]
        if self.is_siku:
            return (
                head[0] == "欽定四庫全書"
                and len(head) > 1
                and not (_PREFACE.match(head[1]) or _CONTENTS.match(head[1]) or "提要" in "".join(head))
            )
        if _PREFACE.match(head[0]) or _CONTENTS.match(head[0]) or len(head[0]) > LONGEST_TITLE:
            return False
        if found := self._juan_title(line):
            return found[2] in ("一", "上") and self.indent(line) <= 1
        return len(head) > 1 and head[1].endswith(("撰", "譯")) and self._is_byline(line + 1)

    def front_matter(self) -> Found:
        """Kanripo numbers it juan 0, but a short work may be there whole. Elsewhere it needs a heading."""
        has_first = "1" in self.text.juan.labels
        for label, first, end in self.juan:
            if label.rstrip("′") == "0" and len(self.text.pages) and not self.is_punctuated:
                may_hold_text = not has_first or self.graphs(first, end) > max(len(self.text) / 3, 5000)
                if self.is_siku or may_hold_text:
                    opening = next((n for n in range(first, end) if self._opens_text(n)), None)
                    if end - first == len(self.lines) and not self._may_be_front(opening):
                        continue
                    end = end if opening is None else opening
                yield from self._prefaces(first, end)
            elif first == 0:
                yield from self._headed_prefaces()

    def _may_be_front(self, opening: int | None) -> bool:
        """With no juan to go by, what precedes the text is headed as front matter, or is a small part."""
        if opening is None:
            return False
        is_headed = self.is_siku or _PREFACE.match(self.lines[0]) or _CONTENTS.match(self.lines[0])
        return bool(is_headed) or self.starts[opening] < len(self.text) / 10

    def _headed_prefaces(self) -> Found:
        """A preface is also a genre: this one must name no book, or the book that then begins."""
        heading = next(filter(_PREFACE.match, (self.lines[0], "".join(self.lines[:2]))), "")
        if heading:
            opening = next(filter(self._opens_text, range(2, min(len(self.lines), 400))), 0)
            if len(heading) <= 2 or self.lines[opening][:2] in heading:
                yield from self._prefaces(0, opening)

    def _prefaces(self, first: int, end: int) -> Found:
        kind = PREFACE
        for n in range(first, end):
            if len(words := self.lines[n]) <= 20 and self.indent(n) <= 2:
                if _CONTENTS.match(words):
                    kind = CONTENTS
                elif _PREFACE.match(words) and self.indent(n) == 0:
                    kind = PREFACE
            yield n, n + 1, kind

    def back_matter(self) -> Found:
        """What follows the title that closes a juan, and juan that are headed as colophons."""
        in_back = False
        for label, first, end in self.juan[1:]:
            is_titled = first in self.titles or first + 1 in self.titles or first in self.siku_heads
            heading = min(first + (first in self.siku_heads), end - 1)
            follows = (in_back or first - 1 in self.titles) and not is_titled
            in_back = label.rstrip("′") != "0" and (
                self._heads_colophon(heading) or (follows and self._is_bare_colophon(first, end))
            )
            if in_back:
                yield first, end, COLOPHON
        ends, in_order = [end for _, _, end in self.juan], sorted(self.titles)
        for earlier, title in zip([*in_order[:1], *in_order], in_order, strict=False):
            first, end = title + 1, ends[bisect_right(ends, title)]
            if first == end or self._is_byline(first):
                continue
            closes = title - earlier > 2 and self.titles[earlier][2] == self.titles[title][2]
            is_dated = _DATED.search("".join(self.lines[end - 2 : end]))
            is_bare = (closes or is_dated) and self._is_bare_colophon(first, end)
            if is_bare or (closes and self._heads_colophon(first)):
                yield first, end, COLOPHON

    def datelines(self) -> Found:
        """An owner's or a printer's line, such as 乾隆庚子…, at the very end or under a closing title."""
        if len(self.juan) > 1 and len(self.text.pages) and not self.is_punctuated:
            end = len(self.lines)
            for n in range(bisect_left(self.starts, len(self.text) - LONGEST_DATELINES), end):
                if _DATELINE.match(self.lines[n]) and self.indent(n):
                    yield n, end, COLOPHON
            for n in self.titles:
                if n + 1 < end and "終" in self.lines[n] and _DATELINE.match(self.lines[n + 1]):
                    yield n + 1, n + 2, COLOPHON

    def _heads_colophon(self, line: int) -> bool:
        """Colophons are also a genre: this one must come after the whole work, or name it."""
        heading = self.lines[line]
        if self.is_punctuated or line in self.titles or not _COLOPHON.match(heading):
            return False
        return self._is_late(line) or (line - 1 in self.titles and self.titles[line - 1][1] in heading)

    def _is_late(self, line: int) -> bool:
        return line > self._last_title

    def _is_bare_colophon(self, first: int, end: int) -> bool:
        """A short piece of prose with no heading, after the whole work."""
        heading = self.lines[first]
        return (
            self.graphs(first, end) <= LONGEST_BARE_COLOPHON
            and self._is_late(first)
            and not (len(heading) <= 12 and _MORE_TEXT.search(heading))
            and (len(heading) > 8 or self.graphs(first, end) < 100 or bool(_PREFACE.match(heading)))
        )

    def running_titles(self) -> Found:
        """With the bylines under them."""
        ends = {end for _, _, end in self.juan}
        for n in self.titles:
            yield n, n + 1 if n + 1 in ends else self._after_bylines(n + 1), TITLE
        names = set()
        for n in self.siku_heads:
            end = n + 1
            if end < len(self.lines) and len(name := self.lines[end].partition("　")[0]) <= 14:
                names.add(name)
                end = self._after_bylines(end + 1)
            # The source often breaks such a title over several lines.
            near = (m + 1 for m in range(end, min(n + 8, len(self.lines))) if self.lines[m].endswith("撰"))
            yield n, next((m for m in near if self.graphs(n, m) <= LONGEST_TITLE), end), TITLE
        for _, first, end in self.juan:
            is_name = end - first > 2 and len(name := self.lines[first]) <= 18 and not _PREFACE.match(name)
            if is_name and _BYLINE.search(self.lines[first + 1]) and self._is_byline(first + 1):
                names.add(name)
                yield first, self._after_bylines(first + 1), TITLE
        for end in ends:
            if self.lines[end - 1].rstrip("終畢").rstrip("卷巻") in names:
                yield end - 1, end, TITLE

    def titles_in_last_lines(self) -> Iterator[tuple[int, int]]:
        """The span of each closing title that stands in one line with the end of the text."""
        names = {found[1] for found in self.titles.values()}
        for _, _, end in self.juan:
            tail = self.lines[end - 1][-LONGEST_TITLE:].replace("　", "")
            for at in (tail.rfind(name) for name in names if end - 1 not in self.titles):
                if at >= 0 and _JUAN_TITLE.fullmatch(tail, at):
                    yield self.starts[end] - len(tail) + at, self.starts[end]

    def notices(self) -> Found:
        """From the Siku's heading to its editors' signatures, with any poem of the emperor's before it."""
        for last in self._lines_with(_SIGNATURE):
            before = [n for n in self.siku_heads if n < last and self.graphs(n, last) <= LONGEST_NOTICE]
            if not ("臣" in self.lines[last] or self.lines[last].endswith("恭校上")):
                continue
            if not (before or self.indent(last) >= 3):
                continue
            first = before[-1] if before else last
            while not before and first and self.indent(first - 1) >= 2 and len(self.lines[first - 1]) <= 24:
                if self.graphs(first, last) > LONGEST_NOTICE or "提要" in self.lines[first]:
                    break
                first -= 1
            if _IMPERIAL.match(self.lines[0]) and self.graphs(0, first) <= LONGEST_NOTICE:
                first = 0
            yield first, last + 1, NOTICE


def _sign(mark: str) -> int:
    return ord("\n") if "\n" in mark else ord("　") if "　" in mark or " " in mark else 0
