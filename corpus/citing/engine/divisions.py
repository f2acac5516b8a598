"""A section or a numbered passage, and the contents that they make up."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from corpus.engine.numerals import NUMERAL, read_number

_NUMBERED = re.compile(
    rf"(?P<name>.*?)(?:[篇章]?[第苐](?P<number>{NUMERAL}|\d{{1,4}})|篇(?P<bare>{NUMERAL})$)"
)
_CHAPTER = re.compile(rf"({NUMERAL}|\d{{1,4}})章")


class Division(NamedTuple):
    start: int
    end: int
    depth: int
    number: str
    name: str
    """As it is cited: 勸學 for 勸學篇第一."""
    body: int
    """Where its text begins, after a printed title and the note on that."""
    lent_by: str = ""
    other_names: tuple[str, ...] = ()
    """What other witnesses call it."""
    is_piece: bool = False
    """A lesser part of a section, which this witness has away from the rest."""


def read_title(title: str) -> tuple[str, str]:
    """The name and the number in a title: 勸學篇第一, 第二十五章, 王道篇."""
    title = re.sub(r"[《》〈〉「」【】]", "", title).strip(" 。")
    if chapter := _CHAPTER.fullmatch(title):
        return "", str(read_number(chapter[1]))
    if (found := _NUMBERED.match(title)) and "卷" not in title:
        return found["name"].strip(), str(read_number(found["number"] or found["bare"]))
    return title.removesuffix("篇") or title, ""


def not_overlapping(divisions: Iterable[Division]) -> list[Division]:
    """A section whose successor had no title ran on too far: end each where the next of its depth begins."""
    ordered = sorted(divisions, key=lambda each: (each.depth, each.start))
    for index, (each, following) in enumerate(pairwise(list(ordered))):
        if each.depth == following.depth and each.body < following.start < each.end:
            ordered[index] = each._replace(end=following.start)
    return ordered


class Contents:
    """One witness's divisions, each before those within it."""

    def __init__(self, divisions: Iterable[Division]) -> None:
        self.divisions = sorted(divisions, key=lambda each: (each.start, each.depth))

    def __len__(self) -> int:
        return len(self.divisions)

    @cached_property
    def _levels(self) -> list[list[Division]]:
        depths = sorted({each.depth for each in self.divisions})
        return [[each for each in self.divisions if each.depth == depth] for depth in depths]

    def at(self, position: int) -> list[Division]:
        """Those that hold a graph, the outermost first."""
        path = []
        for level in self._levels:
            index = bisect_right(level, position, key=lambda each: each.start) - 1
            if index >= 0 and position < level[index].end:
                path.append(level[index])
        return path

    def within(self, outer: Division) -> list[Division]:
        return [
            each
            for each in self.divisions
            if each.depth > outer.depth and outer.start <= each.start < outer.end
        ]

    @cached_property
    def halves(self) -> dict[str, str]:
        """Where every book is in a 上 and a 下, as in the Mencius, what each is cited as: 3 is 2A."""
        books = [each for each in self.divisions if not each.depth]
        if len(books) < 4 or not all(
            book.number.isdecimal() and book.name.endswith("下上"[int(book.number) % 2]) for book in books
        ):
            return {}
        return {book.number: f"{(int(book.number) + 1) // 2}{'BA'[int(book.number) % 2]}" for book in books}

    def number_of(self, division: Division) -> str:
        book, _, rest = division.number.partition(".")
        return self.halves[book] + rest if book in self.halves else division.number

    def cited(self, position: int) -> tuple[str, str]:
        """The name and the number by which a graph is cited. A whole 篇 needs no number."""
        path = self.at(position)
        named = [each for each in path if each.name]
        numbered = [each for each in path if each.number and (each.depth or not each.name)]
        return named[-1].name if named else "", self.number_of(numbered[-1]) if numbered else ""

    def cited_span(self, start: int, end: int) -> tuple[str, str]:
        """The same for a passage. One that is all of a section is cited as that."""
        last = max(start, end - 1)
        first, final = self.cited(start), self.cited(last)
        if first == final or not any(first) or not any(final):
            return max(first, final, key=any)
        for opening, closing in zip(self.at(start), self.at(last), strict=False):
            if start <= opening.body and end == closing.end:
                first, final = self._cited_whole(opening), self._cited_whole(closing)
                break
        return _range(first[0], final[0]), _range(first[1], final[1])

    def _cited_whole(self, division: Division) -> tuple[str, str]:
        name = division.name or self.cited(division.start)[0]
        return name, self.number_of(division) if division.depth or not division.name else ""


def _range(first: str, last: str) -> str:
    return "–".join(dict.fromkeys(filter(None, [first, last])))


def label(name: str, number: str) -> str:
    """學而 1.1, 勸學, or 第25章."""
    return f"第{number}章" if not name and number.isdecimal() else f"{name} {number}".strip()
