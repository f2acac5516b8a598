"""The passage to edit, and its sections. A print without headings borrows them through the alignment."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from rapidfuzz import fuzz

from common.errors import BadInput
from corpus.collation.engine.table import Table
from corpus.engine.alignment.runs import GAP
from corpus.engine.graphs import encode, split
from corpus.engine.text import Section, Text

# A section's graphs that lie beyond this many of other sections have been moved, and do not mark its ends.
_APART = 100
_LONGEST_LINE = 40
LEAF = 1200
"""About how many graphs are shown at a time."""


class Division(NamedTuple):
    start: int
    end: int
    title: str
    level: int = 1
    printed: tuple[int, int] | None = None
    """The heading as the base prints it."""


class Lending:
    """From the places of one witness to those of the base."""

    def __init__(self, table: Table, base_name: str, base: Text, name: str, text: Text) -> None:
        self.base, self.text, self.is_own = base, text, name == base_name
        self._in_base = table.positions(base_name)[table.columns_of(name)]
        faced = np.zeros(len(base), bool)
        faced[self._in_base[self._in_base != GAP]] = True
        self._faced_before = np.append(0, faced.cumsum())

    @cached_property
    def _lines(self) -> list[int]:
        ends = (at for at, mark in self.base.marks.between(1, len(self.base)) if "\n" in mark)
        return sorted({0, *ends, *self.base.notes[:, 1].tolist(), len(self.base)})

    def span(self, start: int, end: int) -> tuple[int, int] | None:
        there = self._in_base[start:end]
        if not len(there := np.sort(there[there != GAP])):
            return None
        runs = np.split(there, np.flatnonzero(np.diff(self._faced_before[there]) > _APART) + 1)
        longest = max(runs, key=len)
        return int(longest[0]), with_its_note(self.base, int(longest[-1]) + 1)

    def division(self, section: Section) -> Division | None:
        if (span := self.span(section.start, section.end)) is None:
            return None
        start, end = span
        printed = self.text.titles[self.text.titles[:, 0] == section.start].tolist()
        heading = self._main(*found) if printed and (found := self.span(*printed[0])) else None
        if not self.is_own:
            low, high = (
                self._lines[bisect_right(self._lines, start) - 1],
                self._lines[bisect_left(self._lines, end)],
            )
            start, end = (
                low if self._is_spare(low, start) else start,
                high if self._is_spare(end, high) else end,
            )
            if heading is None and (heading := self._heading_before(start, section.title)):
                start = heading[0]
        title = section.title or section.number
        return Division(start, with_its_note(self.base, end), title, section.level, heading)

    def _is_spare(self, start: int, end: int) -> bool:
        """Whether the rest of a line is the base's alone, and so belongs to no other section."""
        return end - start < _LONGEST_LINE and self._faced_before[start] == self._faced_before[end]

    def _main(self, start: int, end: int) -> tuple[int, int] | None:
        own = np.flatnonzero(~self.base.in_note[start:end])
        return (start + int(own[0]), start + int(own[-1]) + 1) if len(own) else None

    def _heading_before(self, start: int, title: str) -> tuple[int, int] | None:
        end = start
        while end and self.base.in_note[end - 1]:
            end -= 1
        low = self._lines[bisect_left(self._lines, end) - 1] if end else 0
        is_like = is_heading(self.base.wording(low, end), title)
        return (low, end) if is_like and self._is_spare(low, end) else None

    def between_words(self, first: str, last: str) -> tuple[int, int] | None:
        """None if this witness does not have both."""
        main = np.flatnonzero(~self.text.in_note)
        codes, opening, closing = self.text.codes[main], split(first), split(last)
        starts = _occurrences(codes, opening) if opening else np.zeros(1, int)
        ends = _occurrences(codes, closing) + len(closing) if closing else np.array([len(codes)])
        if len(starts) > 1:
            raise BadInput(
                "“{words}” occurs {count:,} times. Give more words.", words=first[:40], count=len(starts)
            )
        if not len(starts) or not len(ends := ends[ends >= starts[0] + len(opening)]):
            return None
        return self.span(int(main[starts[0]]), int(main[ends[0] - 1]) + 1)


def is_heading(line: str, title: str) -> bool:
    """Whether a printed line is the title of a section, however it is spelt."""
    named = "".join(split(title))
    return bool(line and named) and len(line) <= 2 * len(named) + 4 and fuzz.partial_ratio(line, named) >= 50


def _occurrences(codes: np.ndarray, graphs: Sequence[str]) -> np.ndarray:
    found = np.arange(len(codes) - len(graphs) + 1)
    for offset, code in enumerate(encode(graphs)):
        found = found[codes[found + offset] == code]
    return found


def with_its_note(base: Text, end: int) -> int:
    while end < len(base) and base.in_note[end]:
        end += 1
    return end


def divisions_within(lendings: Sequence[Lending], start: int, end: int) -> list[Division]:
    """The sections of the first witness that has any here; or else the base's juan, if there are several."""
    for lending in lendings:
        found = (lending.division(section) for section in lending.text.sections)
        if own := [one for one in found if one and start <= one.start < end]:
            top = min(one.level for one in own)
            return sorted((one._replace(level=one.level - top + 1) for one in own), key=lambda one: one.start)
    base = lendings[0].base
    juan = [(base.juan_range(n), label) for n, label in enumerate(base.juan.labels)]
    own = [
        Division(max(low, start), high, f"卷{label}")
        for (low, high), label in juan
        if low < end and high > start
    ]
    return own if len(own) > 1 else []


def leaves(
    base: Text, start: int, end: int, divisions: Sequence[Division], paragraphs: Sequence[int]
) -> list[int]:
    """Where each screenful begins, and then the end. A cut falls at a paragraph where one is near."""
    bounds = [start]
    for at in sorted({one.start for one in divisions}):
        if at - bounds[-1] > LEAF // 3 and at < end:
            bounds.append(at)
    cuts = set(bounds)
    for low, high in pairwise([*bounds, end]):
        count = round((high - low) / LEAF)
        for at in (low + (high - low) * n // count for n in range(1, count)):
            near = paragraphs[bisect_left(paragraphs, at) : bisect_left(paragraphs, at + LEAF // 3)]
            cuts.add(near[0] if near else min(with_its_note(base, at), at + LEAF // 3))
    return [*sorted(cuts), end]
