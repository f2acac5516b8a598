"""What the edition's witnesses, direct and indirect, read at any lemma."""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cached_property

import numpy as np

from corpus.collation.engine.apparatus.entries import Apparatus, Entry, Reading, apparatus_of
from corpus.collation.engine.apparatus.kinds import Judge, Kind
from corpus.collation.engine.apparatus.statements import Statement
from corpus.collation.engine.collate import collate_table
from corpus.collation.engine.table import Table
from corpus.editing.engine.divisions import is_heading
from corpus.editing.engine.lemmata import Lemma
from corpus.engine.alignment.runs import GAP
from corpus.engine.graphs import code_of, spell
from corpus.engine.tallies import join_codes
from corpus.engine.text import LAYERS, Text

Readings = dict[str, Reading]
"""By witness. One that agrees has no kind, and one that lacks the passage is left out."""
_BASE, _OTHER = "base", "other"
_LONGEST_HEADING = 16


class Parallel:
    """A passage of another work, set against the base's main text. Its own commentary is passed over."""

    def __init__(
        self,
        base: Text,
        within: tuple[int, int],
        text: Text,
        span: tuple[int, int],
        judge: Judge,
        pairs: np.ndarray,
    ) -> None:
        self.text = text
        own = text.layers[span[0] : span[1]]
        # A quotation may itself stand in a commentary.
        layer = own[0] if len(own) and own[0] == own[-1] else 0
        self.theirs = span[0] + np.flatnonzero(own == layer)
        main = within[0] + np.flatnonzero(base.layers[within[0] : within[1]] == 0)
        self.ours = main[_likeliest(base.codes[main], text.codes[self.theirs])]
        texts = {
            _BASE: Text(base.codes[self.ours], base.spellings),
            _OTHER: Text(text.codes[self.theirs], text.spellings),
        }
        table = collate_table(texts, pairs, judge.lexicon)
        self.apparatus = apparatus_of(table, texts, _BASE, judge)
        faced = table.positions(_BASE)[(table.columns != GAP).all(axis=1)]
        self.low, self.high = (int(faced.min()), int(faced.max()) + 1) if len(faced) else (0, 0)
        self.span = (int(self.ours[self.low]), int(self.ours[self.high - 1]) + 1) if len(faced) else (0, 0)
        """The part of the base for which it is a witness."""

    def reading(self, lemma: Lemma) -> Reading | None:
        if lemma.layer != "main" or not self.span[0] < lemma.end or not lemma.start < self.span[1]:
            return None
        start, end = self.ours.searchsorted(lemma[:2]).tolist()
        if start < self.low or end > self.high:
            return None
        entry = self.apparatus.entry(start, end, before=lemma.before, after=lemma.after)
        if (found := _readings(entry).get(_OTHER)) is None:
            return None
        first = int(self.theirs[min(found.start, len(self.theirs) - 1)])
        return found._replace(start=first, end=int(self.theirs[found.end - 1]) + 1 if found.graphs else first)

    def lemmata(self) -> Iterator[Lemma]:
        for entry in self.apparatus.entries(self.low, self.high) if self.high else ():
            if entry.start == entry.end and self.low < entry.start < self.high:
                point = int(self.ours[entry.start - 1]) + 1
                yield Lemma(point, point)
            elif self.low <= entry.start < entry.end <= self.high:
                yield Lemma(int(self.ours[entry.start]), int(self.ours[entry.end - 1]) + 1)


def _likeliest(ours: np.ndarray, theirs: np.ndarray) -> slice:
    """The stretch of a long text in which to look for a short passage: where most pairs of graphs are its."""
    size = 3 * len(theirs) + 40
    if len(ours) <= size:
        return slice(None)
    pairs = join_codes(ours[:-1], ours[1:])
    shared = np.flatnonzero(np.isin(pairs, join_codes(theirs[:-1], theirs[1:])))
    _, which, counts = np.unique(pairs[shared], return_inverse=True, return_counts=True)
    weights = np.zeros(len(ours) + 1)
    weights[shared + 1] = 1 / counts[which]
    total, width = weights.cumsum(), max(len(theirs), 1)
    start = max(int((total[width:] - total[:-width]).argmax()) - (size - width) // 2, 0)
    return slice(start, start + size)


class Collation:
    """The passage that is edited, from `start` to `end` of the base, with all the evidence for it."""

    def __init__(
        self,
        table: Table,
        apparatus: Apparatus,
        span: tuple[int, int],
        with_commentary: bool = True,
        parallels: Mapping[str, Parallel] | None = None,
    ) -> None:
        self.table, self.apparatus, self.base = table, apparatus, apparatus.text
        self.start, self.end = span
        self.with_commentary, self.parallels = with_commentary, parallels or {}
        self.texts = dict(zip(apparatus.places.names, apparatus.places.texts, strict=True))
        self._facing: dict[str, np.ndarray] = {}

    def holds(self, lemma: Lemma) -> bool:
        is_edited = self.with_commentary or lemma.layer != "note"
        return is_edited and self.start <= lemma.start <= lemma.end <= self.end

    def graph_at(self, at: int) -> Lemma:
        return Lemma(at, at + 1, LAYERS[self.base.layers[at]])

    def readings(self, lemma: Lemma) -> Readings:
        if (known := self._direct.get(lemma)) is None:
            if lemma.about:
                return {}
            sides = {"before": lemma.before, "after": lemma.after}
            entry = self.apparatus.entry(lemma.start, lemma.end, layer=lemma.layer, **sides)
            known = self._past_headings(lemma, _readings(entry))
        if lemma.about or not self.parallels:
            return known
        return known | {key: found for key, one in self.parallels.items() if (found := one.reading(lemma))}

    @cached_property
    def entries(self) -> dict[Lemma, Readings]:
        """The direct witnesses' entries, and elsewhere the indirect ones'. No two overlap."""
        lemmata = list(self._direct)
        taken = {cell for lemma in lemmata for cell in lemma.cells(self.base)} if self.parallels else set()
        for parallel in self.parallels.values():
            for lemma in filter(self.holds, parallel.lemmata()):
                if taken.isdisjoint(cells := lemma.cells(self.base)):
                    taken |= cells
                    lemmata.append(lemma)
        return {lemma: self.readings(lemma) for lemma in lemmata}

    @cached_property
    def _direct(self) -> dict[Lemma, Readings]:
        found: dict[Lemma, Readings] = {}
        for entry in self.apparatus.entries(self.start, self.end):
            layers = set(self.base.layers[entry.start : entry.end].tolist())
            whole = Lemma(
                entry.start, entry.end, entry.layer if layers <= {LAYERS.index(entry.layer)} else ""
            )
            lemma = whole._replace(start=max(whole.start, self.start), end=min(whole.end, self.end))
            if self.holds(lemma._replace(layer=entry.layer)):
                # Several additions at one point are one place, and an entry may run out of the passage.
                is_whole = lemma == whole and lemma not in found
                own = entry if is_whole else self.apparatus.entry(*lemma[:2], layer=lemma.layer)
                found[lemma] = _readings(own)
        for statement in self.statements:
            start, end = max(statement.start, self.start), min(statement.end, self.end)
            lemma = Lemma(start, end, statement.layer, about=statement.says.value)
            # What a witness has before or after the passage is not part of it.
            is_outside = lemma.is_point and start in (self.start, self.end) and 0 < start < len(self.base)
            if self.holds(lemma) and not (statement.is_of_layer or is_outside):
                found[lemma] = found.get(lemma, {}) | self._stated(statement)
        found = {lemma: self._past_headings(lemma, readings) for lemma, readings in found.items()}
        return {
            lemma: own for lemma, own in found.items() if any(one.kind is not None for one in own.values())
        }

    def _past_headings(self, lemma: Lemma, readings: Readings) -> Readings:
        """A witness that marks its section in another way does not omit the heading that the base prints."""
        titles = {name: self._titles[name].get(one.start) for name, one in readings.items() if not one.graphs}
        if not any(titles.values()):
            return readings
        before = self.base.marks.between(lemma.start - _LONGEST_HEADING, lemma.start + 1)
        start = max(
            (at for at, mark in before if "\n" in mark), default=max(lemma.start - _LONGEST_HEADING, 0)
        )
        line = self.base.wording(start, lemma.end)
        return {name: one for name, one in readings.items() if not is_heading(line, titles.get(name) or "")}

    @cached_property
    def _titles(self) -> dict[str, dict[int, str]]:
        return {name: {one.start: one.title for one in text.sections} for name, text in self.texts.items()}

    @cached_property
    def statements(self) -> list[Statement]:
        return self.apparatus.statements(self.start, self.end)

    def _stated(self, statement: Statement) -> Readings:
        stated = {}
        for name, (start, end) in statement.witnesses.items():
            is_absent = statement.kind == Kind.OMISSION
            graphs = () if is_absent else Lemma(start, end, statement.layer).graphs(self.texts[name])
            stated[name] = Reading(start, end, graphs, statement.kind)
        return stated

    def facing(self, name: str) -> np.ndarray:
        """For each graph of the base, its position in a direct witness, or GAP."""
        if name not in self._facing:
            self._facing[name] = self.table.positions(name)[self._columns]
        return self._facing[name]

    @cached_property
    def _columns(self) -> np.ndarray:
        return self.table.columns_of(self.apparatus.base)

    def spellings(self, graph: str) -> dict[str, Counter[str]]:
        """What each direct witness has wherever the base has this graph, in the whole work."""
        places, found = np.flatnonzero(self.base.codes == code_of(graph)), {}
        for name in self.apparatus.others:
            text, there = self.texts[name], self.facing(name)[places]
            counts = Counter(text.codes[there[there != GAP]].tolist())
            found[name] = Counter({spell(code, text.spellings): count for code, count in counts.items()})
        return found


def _readings(entry: Entry) -> Readings:
    return entry.readings | entry.agreeing
