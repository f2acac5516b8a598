"""Punctuation and paragraphs: what a witness lends, and what the editor types over it."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from statistics import median
from typing import NamedTuple

import numpy as np

from common.errors import BadInput
from corpus.editing.engine.lemmata import LONGEST
from corpus.editing.engine.press.book import Body
from corpus.editing.engine.press.establishing import layers_of
from corpus.engine.alignment.runs import GAP
from corpus.engine.graphs import tokens
from corpus.engine.text import Text, split_mark
from corpus.reading.engine.layout import paragraph_starts

OPENS, CLOSES = "〖", "〗"
"""They enclose the commentary where the editor types."""
LONGEST_MARK = 12
_FULL_WIDTH = str.maketrans(",.;:?!()", "，。；：？！（）")
_SENTENCE_ENDS = frozenset("。？！")
_FINAL_PARTICLES = frozenset("也矣焉乎耳哉邪耶歟與者之")
_BRACKETS = dict(zip("」』》〉”’", "「『《〈“‘", strict=True))
# These are a transcriber's signs, or another editor's way of deleting and supplying graphs.
_NOT_LENT = frozenset("/*#（）()〔〕［］[]【】{}｛｝〖〗")
# A witness's mark is not carried further than this over graphs that the edition lacks.
_REACH = 40
_SHORTEST_PARAGRAPH = 16


class Mark(NamedTuple):
    """All that goes with one graph."""

    opening: str = ""
    closing: str = ""
    begins_paragraph: bool = False


def marks_of(body: Body) -> list[Mark]:
    marks, starts = [Mark()] * len(body.graphs), set(body.paragraphs) - {len(body.graphs)}
    for n in starts.union(body.opening, body.closing):
        marks[n] = Mark(body.opening.get(n, ""), body.closing.get(n, ""), n in starts)
    return marks


def _attach(
    gaps: Iterable[tuple[int, tuple[str, str, str]]], in_note: Sequence[bool] | np.ndarray
) -> tuple[dict[int, str], dict[int, str]]:
    """Opening and closing marks by graph. A gap has three parts: in the note before, outside, in the next."""
    opening: dict[int, str] = {}
    closing: dict[int, str] = {}
    for at, (inside, outside, within) in gaps:
        ending, beginning = split_mark(outside)
        before, after = at - 1, at
        if not (0 < at < len(in_note) and in_note[at - 1] and in_note[at]):
            while before > 0 and in_note[before]:
                before -= 1
            while after < len(in_note) - 1 and in_note[after]:
                after += 1
        if before < 0:
            ending, beginning = "", outside
        if after == len(in_note):
            ending, beginning = outside, ""
        parts = (
            (closing, at - 1, inside),
            (closing, before, ending),
            (opening, after, beginning),
            (opening, at, within),
        )
        for marks, graph, part in parts:
            if part := "".join(part.split()):
                marks[graph] = marks.get(graph, "") + part
    return opening, closing


class Lender:
    """One witness's punctuation and paragraphs, for a passage of the base that `facing` sets against it."""

    def __init__(self, name: str, text: Text, facing: np.ndarray, start: int, end: int) -> None:
        self.name, self.text, self.facing = name, text, facing
        here = start + np.flatnonzero(facing[start:end] != GAP)
        low, high = (int(facing[here].min()), int(facing[here].max()) + 1) if len(here) else (0, 0)
        marks = list(text.marks.between(low, high + 1))
        # The editor may supply graphs that the witness has before the base begins, or after it ends.
        around = text.marks.between(low - LONGEST * (start == 0), high + LONGEST * (end == len(facing)) + 1)
        gaps = ((at, text.mark_parts(at, _punctuation(mark))) for at, mark in (around if high else ()))
        self.opening, self.closing = _attach(gaps, text.in_note)
        here = here[np.argsort(facing[here])]
        theirs = np.array(self._paragraphs(marks, low, high), int)
        self.paragraphs: list[int] = sorted(
            set(here[facing[here].searchsorted(theirs[theirs < high])].tolist())
        )
        """In the base."""

    def _paragraphs(self, marks: list[tuple[int, str]], low: int, high: int) -> list[int]:
        if len(own := self.text.paragraphs):
            return own[own >= low].tolist()
        starts = (
            [at for at in paragraph_starts(self.text, low, high) if not self.text.in_note[at]] if high else []
        )
        if len(starts) > 2 and median(np.diff(starts).tolist()) < _SHORTEST_PARAGRAPH:
            # Where each clause has a line, only an empty line can part paragraphs.
            starts = [at for at, mark in marks if "\n\n" in mark] or starts
        if any(_SENTENCE_ENDS.intersection(mark) for _, mark in marks):
            ends = {at for at, mark in marks if _SENTENCE_ENDS.intersection(mark) or not _punctuation(mark)}
            starts = [at for at in starts if at in ends]
        return starts

    def opens_clause(self, start: int, end: int) -> bool:
        """Whether these graphs of the witness go with what follows them, and not with what went before."""
        before, in_note = start - 1, self.text.in_note
        while start < end and before > 0 and in_note[before] and not in_note[start]:
            before -= 1
        return start < end and before in self.closing and end - 1 not in self.closing

    def lend(self, graphs: Sequence[str], theirs: Sequence[int]) -> Iterator[tuple[int, str, str]]:
        """Index, opening and closing. The graphs are of one layer; `theirs` are positions, or GAP."""
        if not (self.opening or self.closing):
            return
        faced = [n for n, at in enumerate(theirs) if at != GAP]
        carried = ""
        for n, following in zip_longest(faced, faced[1:]):
            at, last = theirs[n], n
            opening, closing, carried = carried + self.opening.get(at, ""), self.closing.get(at, ""), ""
            stop = len(graphs) if following is None else following
            if following is not None and at + 1 < theirs[following] < at + _REACH:
                closing, carried = self._over(at, theirs[following])
                last = n if closing == self.closing.get(at) else stop - 1
            while last + 1 < stop and graphs[last + 1] in _FINAL_PARTICLES:
                last += 1
            if opening:
                yield n, opening, ""
            if closing:
                yield last, "", closing

    def _over(self, at: int, following: int) -> tuple[str, str]:
        """What closes and opens across graphs that the edition lacks: the last stop, and odd brackets."""
        in_note = self.text.in_note
        lacked = [one for one in range(at + 1, following) if in_note[one] == in_note[at]]
        stop, closed, opened = "", "", ""
        for one in (at, *lacked):
            opened += self.opening.get(one, "") * (one != at)
            closing = self.closing.get(one, "")
            stop = "".join(sign for sign in closing if sign not in _BRACKETS) or stop
            for sign in filter(_BRACKETS.__contains__, closing):
                opened, closed = (
                    (opened[:-1], closed) if opened.endswith(_BRACKETS[sign]) else (opened, closed + sign)
                )
        return (stop + closed if lacked else self.closing.get(at, "")), opened


def _punctuation(mark: str) -> str:
    return "".join(sign for sign in mark if unicodedata.category(sign)[0] == "P" and sign not in _NOT_LENT)


def to_type_over(body: Body) -> str:
    """A line for each paragraph."""
    pieces, layers = [], layers_of(body)
    for n, (graph, mark) in enumerate(zip(body.graphs, marks_of(body), strict=True)):
        opens = layers[n] and (n == 0 or not layers[n - 1])
        closes = layers[n] and (n + 1 == len(layers) or not layers[n + 1])
        line = "\n" * (mark.begins_paragraph and n > 0)
        pieces.append(line + OPENS * opens + mark.opening + graph + mark.closing + CLOSES * closes)
    return "".join(pieces)


def read_typed(typed: str, body: Body) -> list[Mark]:
    """A mark for each graph. The graphs themselves must be as they were."""
    graphs: list[str] = []
    gaps: dict[int, str] = {}
    for piece, is_graph in tokens(typed):
        if is_graph:
            graphs.append(piece)
        else:
            gaps[len(graphs)] = piece.translate(_FULL_WIDTH)
    for n, (was, now) in enumerate(zip_longest(body.graphs, graphs)):
        between = "".join(gaps.get(n, "").split())
        if was != now or any(map(str.isalnum, between)) or len(between) > LONGEST_MARK:
            raise BadInput(
                "Only punctuation and paragraphs can be changed here, but the text differs at “{words}”.",
                words="".join([*graphs[max(n - 6, 0) : n], between[:LONGEST_MARK], *graphs[n : n + 2]]),
            )
    layers = layers_of(body)
    opening, closing = _attach(((at, _parts(gap, at, layers)) for at, gap in gaps.items()), layers)
    begins = {at for at, gap in gaps.items() if at and ("\n" in gap or "\r" in gap)} | {0}.intersection(
        body.paragraphs
    )
    return [Mark(opening.get(n, ""), closing.get(n, ""), n in begins) for n in range(len(graphs))]


def _parts(gap: str, at: int, layers: Sequence[bool]) -> tuple[str, str, str]:
    before, after = at > 0 and layers[at - 1], at < len(layers) and layers[at]
    inside, within = "", ""
    if before and not after:
        inside, _, gap = gap.partition(CLOSES)
    if after and not before and OPENS in gap:
        gap, _, within = gap.partition(OPENS)
    signs = str.maketrans("", "", OPENS + CLOSES)
    return inside.translate(signs), gap.translate(signs), within.translate(signs)
