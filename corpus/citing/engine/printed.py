"""Find the titles that a print sets among its text, such as 勸學篇第一, and tell them from a list of them."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from corpus.citing.engine.divisions import Division, not_overlapping
from corpus.citing.engine.names import differences
from corpus.engine.numerals import NUMERAL, read_number
from corpus.engine.text import Text

_NUMBERED = re.compile(
    rf"(?P<name>[^第苐]{{1,14}}?)(?:篇[卷巻]第|[篇章]?之?[第苐弟]|篇)(?P<number>{NUMERAL})(?:[上中下]|[凡].{{2,5}})?"
    rf"|[第苐]?(?P<chapter>{NUMERAL})章"
)
# Some files have no line end after a title.
_RUN_IN = re.compile(rf"(?P<name>[^第苐]{{1,5}}?)[篇章]?第(?P<number>{NUMERAL})(?=[^第]{{6}})")
_CLOSING = re.compile(rf"右[第苐](?P<number>{NUMERAL})章(?:(?P<graphs>{NUMERAL})[言字].{{0,5}})?")
_UNNUMBERED = re.compile(r"(?P<name>.{1,5})篇(?P<half>[上中下]?)")
_NO_NAME = re.compile(f"{NUMERAL}$|^[右此之]|[之此卷巻]$")
_JUAN_TITLE = re.compile(rf".{{2,8}}[卷巻][之第]{{0,2}}(?:{NUMERAL}|[上中下])[終畢]?")
_JUAN = re.compile("[卷巻弮]")
_SIGNS = [ord(sign) for sign in "第苐弟篇章卷巻"]
_LONGEST = 22
_SHORT_LINE = 12
_LEAST_BODY = 16
_BOOK_TITLE = 4
"""So many graphs before a section's name may be the title of its book."""
_FEWEST = 3
_LEAST_SHARE = 0.4
"""A series that covers less of a book, such as one suite of poems, is not the book's divisions."""
JUAN_HEAD = 150
"""The most graphs that a juan's own title, its authors and its list of sections take up."""


class _Line(NamedTuple):
    start: int
    end: int
    wording: str
    is_lowered: bool


class _Title(NamedTuple):
    start: int
    end: int
    name: str
    number: int
    is_run_in: bool = False


def printed_divisions(text: Text) -> list[Division]:
    breaks = [at for at, mark in text.marks.between(0, len(text)) if "\n" in mark or "\u3000" in mark]
    breaks = sorted({0, *breaks, *text.juan.starts.tolist(), len(text)})
    lines = list(_short_lines(text, breaks))
    if not lines:
        return []
    main_before = np.append(0, np.cumsum(~text.in_note, dtype=np.int32))
    titles = _repeated_bare(text, _trimmed(list(_numbered(lines))), breaks, main_before)
    numbered = _in_series(_with_text(titles, main_before))
    unnumbered = _with_text(list(_unnumbered(lines)), main_before)
    opened = _opened_by(text, numbered if 2 * len(numbered) >= len(unnumbered) else unnumbered, lines)
    numbers = {each.number for each in opened}
    found = not_overlapping(
        [*opened, *(each for each in _closed_by(lines, breaks) if each.number not in numbers)]
    )
    if len(found) < _FEWEST or sum(each.end - each.start for each in found) < _LEAST_SHARE * len(text):
        return []
    # 樊川文集第一, 樊川文集第二 are its juan.
    [(name, count)] = Counter(each.name for each in found).most_common(1)
    return [] if len(name) > 2 and 2 * count > len(found) else found


def _short_lines(text: Text, breaks: list[int]) -> Iterator[_Line]:
    """The large type that begins or ends a line, or stands between spaces, and may be a title."""
    signs = np.flatnonzero(np.isin(text.codes, _SIGNS) & ~text.in_note)
    edges, in_notes = np.array(breaks), np.append(np.flatnonzero(text.in_note), len(text))
    lines = np.unique(edges.searchsorted(signs, side="right"))
    lows, highs = edges[lines - 1], edges[lines]
    # The first graph of a note from the line's start on, and the last before its end.
    firsts, lasts = in_notes[in_notes.searchsorted(lows)], in_notes[in_notes.searchsorted(highs) - 1]
    lowered = {at for at, mark in text.marks.between(0, len(text)) if mark.endswith("\u3000")}
    for low, high, first, last in np.column_stack([lows, highs, firsts, lasts]).tolist():
        is_lowered = low in lowered
        runs = [(low, first), (last + 1, high)] if first < high else [(low, high)]
        for start, end in runs:
            if 0 < end - start <= _LONGEST or (is_lowered and start == low):
                wording = _wording(text, start, min(end, start + _LONGEST + 1))
                yield _Line(start, end, wording, is_lowered and start == low)


def _wording(text: Text, start: int, end: int) -> str:
    """One character for each graph, so that an unencoded one counts as one."""
    return "".join(graph[0] if len(graph) < 3 else "〓" for graph in text.graphs(start, end))


def _numbered(lines: list[_Line]) -> Iterator[_Title]:
    for line in lines:
        whole = _NUMBERED.fullmatch(line.wording)
        found = whole or (_RUN_IN.match(line.wording) if line.is_lowered else None)
        if not found or _JUAN.search(name := found["name"] or "") or name in ("右", "其"):
            continue
        if line.is_lowered or len(name) <= _SHORT_LINE:
            number = read_number(found["number"] or found["chapter"])
            yield _Title(line.start, line.start + found.end(), name, number, is_run_in=not whole)


def _trimmed(titles: list[_Title]) -> list[_Title]:
    """A title may share its line with the last words of the section before. A list has its true name."""
    listed = {title.number: title.name for title in reversed(titles) if len(title.name) > 1}
    return [
        title._replace(start=title.start + extra, name=name)
        if title.name.endswith(name := listed.get(title.number, title.name))
        and (extra := len(title.name) - len(name)) > _BOOK_TITLE
        else title
        for title in titles
    ]


def _repeated_bare(
    text: Text, titles: list[_Title], breaks: list[int], main_before: np.ndarray
) -> list[_Title]:
    """A juan may list its titles with their numbers, and then head each section with the name alone."""
    lists: list[list[_Title]] = []
    for title in titles:
        last = lists[-1][-1] if lists else None
        if (
            last
            and last.number < title.number
            and main_before[title.start] - main_before[last.end] < _LEAST_BODY
        ):
            lists[-1].append(title)
        else:
            lists.append([title])
    placed = []
    for listed, following in zip(lists, [*lists[1:], None], strict=False):
        low, high = listed[-1].end, following[0].start if following else len(text)
        edges = breaks[bisect_left(breaks, low) : bisect_right(breaks, high)] if len(listed) > 1 else []
        bare = list(_bare_titles(text, listed, edges, main_before))
        is_list = bare and main_before[bare[0].start] - main_before[low] < _LEAST_BODY
        placed += bare if is_list else listed
    return placed


def _bare_titles(
    text: Text, listed: list[_Title], edges: list[int], main_before: np.ndarray
) -> Iterator[_Title]:
    """The lines whose large type is a listed name, in the order of the list."""
    for low, high in pairwise(edges):
        size = main_before[high] - main_before[low]
        for index, title in enumerate(listed):
            if 1 < size == len(title.name) and not differences(title.name, _wording(text, low, low + size)):
                yield _Title(low, low + len(title.name), title.name, title.number)
                listed = listed[index + 1 :]
                break


def _unnumbered(lines: list[_Line]) -> Iterator[_Title]:
    """王道篇. In a collection of verse only some poems are called so, and they are not its divisions."""
    for line in lines:
        found = _UNNUMBERED.fullmatch(line.wording)
        if found and (line.is_lowered or len(line.wording) < 5) and not _NO_NAME.search(found["name"]):
            yield _Title(line.start, line.end, found["name"] + found["half"], 0)


def _with_text(titles: list[_Title], main_before: np.ndarray) -> list[_Title]:
    """Leave out a list of contents, and a title that is repeated at the end of its section."""
    starts = [title.start for title in titles[1:]] + [len(main_before) - 1]
    sizes = [
        int(main_before[end] - main_before[title.end]) for title, end in zip(titles, starts, strict=False)
    ]
    alike = defaultdict(list)
    for index, (title, size) in enumerate(zip(titles, sizes, strict=True)):
        ends_a_list = index > 0 and sizes[index - 1] < _LEAST_BODY and titles[index - 1].number < title.number
        ends_a_long_list = ends_a_list and index > 2 and max(sizes[index - 3 : index]) < _LEAST_BODY
        if size >= _LEAST_BODY and not (ends_a_long_list and title.number > 1):
            key = title.name[-1:] if title.number else title.name
            # Unnamed chapters are numbered afresh in each book.
            alike[title.number, key or index].append(
                (not ends_a_list, min(size, JUAN_HEAD), not title.is_run_in, -index, title)
            )
    return sorted(max(same)[-1] for same in alike.values())


def _in_series(titles: list[_Title]) -> list[_Title]:
    """The titles whose numbers best run on. A new series may begin, as with 外篇 after 內篇."""
    scores: list[tuple[float, int]] = []
    best = (0.0, -1)
    for index, title in enumerate(titles):
        options = [(0.0, -1), (best[0] - (1.5 if title.number == 1 else 3), best[1])]
        for earlier in range(max(0, index - 30), index):
            if (step := title.number - titles[earlier].number) > 0:
                options.append((scores[earlier][0] - min(0.3 * (step - 1), 1.2), earlier))
        score, previous = max(options)
        scores.append((score + 1, previous))
        best = max(best, (score + 1, index))
    chain, index = [], best[1]
    while index >= 0:
        chain.append(titles[index])
        index = scores[index][1]
    return chain[::-1] if best[0] >= _FEWEST - 0.5 else []


def _opened_by(text: Text, titles: list[_Title], lines: list[_Line]) -> list[Division]:
    juan = [0, *text.juan.starts.tolist(), len(text)]
    if (
        titles
        and not titles[0].number
        and 2 * len({bisect_right(juan, t.start) for t in titles}) < len(text.juan)
    ):
        return []
    juan_titles = [line.start for line in lines if _JUAN_TITLE.fullmatch(line.wording)]
    divisions = []
    for title, following in zip(titles, [*titles[1:], None], strict=False):
        end = juan[bisect_right(juan, title.start)]
        # Where titles are missing, what follows in later juan is not known to be this section.
        if following and (following.start < end or following.number == title.number + 1):
            head = juan[bisect_right(juan, following.start) - 1]
            end = head if title.end < head > following.start - JUAN_HEAD else following.start
        # A juan closes with its title, and the last is often followed by a colophon.
        closing = juan_titles[bisect_left(juan_titles, title.end) : bisect_left(juan_titles, end)]
        if closing and (not following or end - closing[-1] < _LONGEST):
            end = closing[-1]
        if (body := after_note(text, title.end)) + _LEAST_BODY <= end:
            divisions.append(Division(title.start, end, 0, str(title.number or ""), title.name, body))
    return divisions


def after_note(text: Text, position: int) -> int:
    """The end of any note that stands here."""
    while position < len(text) and text.in_note[position]:
        position = int(text.notes[text.notes[:, 0].searchsorted(position, side="right") - 1, 1])
    return position


def _closed_by(lines: list[_Line], breaks: list[int]) -> list[Division]:
    """右第一章五十九言 follows its chapter, and the count says on which line that began."""
    divisions: list[Division] = []
    start = 0
    for line in lines:
        if (found := _CLOSING.fullmatch(line.wording)) and start < line.start:
            if found["graphs"]:
                wanted = line.start - read_number(found["graphs"])
                openings = breaks[bisect_left(breaks, start) : bisect_left(breaks, line.start)]
                if wanted - start > _SHORT_LINE - 2 and not (divisions and _is_plain_line(openings)):
                    start = min((abs(at - wanted), at) for at in [start, *openings])[1]
            divisions.append(Division(start, line.start, 0, str(read_number(found["number"])), "", start))
            start = line.end
    return divisions


def _is_plain_line(openings: list[int]) -> bool:
    """A full first line is the chapter's own, however the count was made."""
    return len(openings) < 2 or openings[1] - openings[0] > _SHORT_LINE + 2
