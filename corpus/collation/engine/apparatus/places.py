"""The places at which witnesses differ. They are found between every two, so no base has a say in them."""

from collections.abc import Iterable, Mapping
from functools import reduce
from itertools import combinations

import numpy as np

from corpus.collation.engine.apparatus.grid import NOTE, Grid, Lack
from corpus.collation.engine.apparatus.kinds import AGREES, Judge, Verdict, Wording
from corpus.collation.engine.table import Table
from corpus.engine.alignment.runs import GAP
from corpus.engine.graphs import spell
from corpus.engine.tallies import join_codes, part_codes
from corpus.engine.text import Text

# Two differences this close are one, if a graph has gone from the one to the other.
NEAR = 2
_ABSENT, _WORDS, _LOST, _LAYER, _SPELLING = range(5)
_ANY_LAYER = -1
_ARRAYS = (
    "positions", "bounds", "starts", "ends", "lacks", "layers", "wordings", "is_place",
    "_found_at", "_pairs", "_pair_kinds",
)  # fmt: skip
_OF_EACH_WITNESS = ("own_layers", "lost")


class Places:
    """The table cut into stretches, some of which are places. Each graph of each witness is in one stretch.

    Arrays have a row for each stretch, and `starts`, `ends` and `lacks` a column for each witness.
    """

    def __init__(
        self, table: Table, texts: Mapping[str, Text], judge: Judge, witnesses: Iterable[str] | None = None
    ) -> None:
        self._of(tuple(sorted(set(table.names if witnesses is None else witnesses))), texts, judge)
        grid = Grid(table, texts, self.names)
        self.positions, self.own_layers = grid.positions, grid.own_layers
        self.bounds, within = self._cut(grid)
        """The first column of each stretch, and then the number of columns."""
        first = self.bounds[:-1]
        self.starts, self.ends = _spans(grid, self.bounds)
        self.lacks = grid.lacks[:, first].T
        self.layers = _highest(grid.layers * (grid.legible | ~grid.legible.any(axis=0)), first)
        self.lost = [text.lacunae() for text in self.texts]
        self._found_at = np.empty((0, 4), np.int32)
        """For each wording, a witness, the start and end of it there, and whether it is in a note."""
        self._pairs, self._pair_kinds = np.empty(0, np.uint64), np.empty(0, np.int8)
        """Of lemma and reading, if all have been judged beforehand."""
        self.wordings = np.zeros(self.starts.shape, np.uint32)
        """At a place, a number that is the same for the witnesses that read the same."""
        noted = np.logical_or.reduceat(grid.in_note & grid.legible, first, axis=1).T if len(first) else within
        self.is_place = within
        if within.any():
            self.wordings[within] = self._number_wordings(np.flatnonzero(within), noted)
            known = np.ma.masked_array(self.wordings, self.lacks != Lack.NONE)
            self.is_place = within & (known.min(axis=1) != known.max(axis=1)).filled(False)

    def _of(self, names: tuple[str, ...], texts: Mapping[str, Text], judge: Judge) -> None:
        self.names, self.texts, self.judge = names, [texts[name] for name in names], judge
        self._spellings = {code: graph for text in self.texts for code, graph in text.spellings.items()}
        self._wordings: dict[int, Wording] = {}
        self._verdicts: dict[tuple[int, int], Verdict] = {}

    def to_arrays(self) -> dict[str, np.ndarray]:
        """With every reading judged against every other, so that whoever loads them need not."""
        rows = np.flatnonzero(self.is_place)
        each = (np.unique(self._facing(base, rows)[1]) for base in range(len(self.names)))
        pairs = reduce(np.union1d, each)
        arrays = {name: getattr(self, name) for name in _ARRAYS}
        arrays |= {name: np.concatenate(getattr(self, name)) for name in _OF_EACH_WITNESS}
        return arrays | {"_pairs": pairs, "_pair_kinds": self._judged(pairs)}

    @classmethod
    def from_arrays(
        cls, arrays: Mapping[str, np.ndarray], texts: Mapping[str, Text], judge: Judge, names: Iterable[str]
    ) -> "Places":
        places = cls.__new__(cls)
        places._of(tuple(sorted(names)), texts, judge)
        ends = np.cumsum([len(text) for text in places.texts])[:-1]
        vars(places).update({name: arrays[name] for name in _ARRAYS})
        vars(places).update({name: np.split(arrays[name], ends) for name in _OF_EACH_WITNESS})
        return places

    def __len__(self) -> int:
        return int(self.is_place.sum())

    def wording(self, number: int) -> Wording:
        if (wording := self._wordings.get(number)) is None:
            witness, start, end, note = self._found_at[number].tolist()
            graphs, lost = self.texts[witness].graphs(start, end), self.lost[witness][start:end]
            wording = self._wordings[number] = Wording(tuple(graphs), lost.tobytes(), bool(note))
        return wording

    def are_lost(self, numbers: np.ndarray) -> np.ndarray:
        """Whether each of some wordings is nothing but the signs of lost graphs."""
        found = np.zeros(len(numbers), bool)
        witnesses, starts, ends, _ = self._found_at[numbers].T
        for witness, lost in enumerate(self.lost):
            own, signs = (witnesses == witness) & (ends > starts), np.flatnonzero(lost)
            found[own] = (
                signs.searchsorted(ends[own]) - signs.searchsorted(starts[own]) == (ends - starts)[own]
            )
        return found

    def verdict(self, lemma: int, reading: int) -> Verdict:
        """Of two numbers from `wordings`."""
        if (verdict := self._verdicts.get((lemma, reading))) is None:
            verdict = self.judge.wordings(self.wording(lemma), self.wording(reading))
            self._verdicts[lemma, reading] = verdict
        return verdict

    def kinds(self, base: int, rows: np.ndarray) -> np.ndarray:
        """At some places, each witness's Kind against the base; AGREES also where either lacks the place."""
        differs, pairs = self._facing(base, rows)
        pairs, which = np.unique(pairs, return_inverse=True)
        kinds = np.full(differs.shape, AGREES, np.int8)
        kinds[differs] = self._judged(pairs)[which]
        return kinds

    def _facing(self, base: int, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Where a witness differs from the base, and there the two wordings."""
        own, lacks = self.wordings[rows], self.lacks[rows] != Lack.NONE
        lemmata = np.broadcast_to(own[:, [base]], own.shape)
        differs = (own != lemmata) & ~lacks & ~lacks[:, [base]]
        return differs, join_codes(lemmata[differs], own[differs])

    def _judged(self, pairs: np.ndarray) -> np.ndarray:
        if len(self._pairs):
            return self._pair_kinds[self._pairs.searchsorted(pairs)]
        judged = (self.verdict(*part_codes(pair)).kind for pair in pairs.tolist())
        return np.array([AGREES if kind is None else kind for kind in judged], np.int8)

    def _number_wordings(self, rows: np.ndarray, noted: np.ndarray) -> np.ndarray:
        numbers: dict[tuple[bytes, bytes, bool], int] = {}
        found_at: list[tuple[int, int, int, bool]] = []
        found = np.empty((len(rows), len(self.names)), np.uint32)
        for witness, (text, lost) in enumerate(zip(self.texts, self.lost, strict=True)):
            starts, ends, notes = (array[rows, witness] for array in (self.starts, self.ends, noted))
            # Most readings are one graph, and few of those are distinct.
            keys = -1 - np.arange(len(rows))
            keys[starts == ends] = 0
            one = np.flatnonzero(ends - starts == 1)
            keys[one] = 4 * text.codes[starts[one]].astype(np.int64) + 2 * lost[starts[one]] + notes[one]
            _, firsts, which = np.unique(keys, return_index=True, return_inverse=True)
            own = []
            for start, end, note in zip(*(a[firsts].tolist() for a in (starts, ends, notes)), strict=True):
                key = text.codes[start:end].tobytes(), lost[start:end].tobytes(), note
                if key not in numbers:
                    numbers[key] = len(found_at)
                    found_at.append((witness, start, end, note))
                own.append(numbers[key])
            found[:, witness] = np.array(own)[which]
        self._found_at = np.array(found_at, np.int32)
        return found

    def _cut(self, grid: Grid) -> tuple[np.ndarray, np.ndarray]:
        count = grid.present.shape[1]
        extant = grid.lacks == Lack.NONE
        varies = ~grid.uniform | (extant & ~grid.present).any(axis=0)
        varies |= grid.in_note.any(axis=0) & (grid.present & ~grid.in_note).any(axis=0)
        columns = np.flatnonzero(varies & (extant.sum(axis=0) > 1))
        pairs = combinations(range(len(self.names)), 2)
        spans = np.concatenate([grid.transposed, *(self._between(grid, a, b, columns) for a, b in pairs)])
        within, joined = (_covered(spans[:, 0] + skip, spans[:, 1], count) for skip in (0, 1))

        cuts = np.ones(count + 1, bool)
        inner = cuts[1:-1]
        inner[:] = within[1:] | within[:-1] | (grid.uniform[1:] != grid.uniform[:-1])
        for values in (grid.present, grid.layers):
            inner |= (values[:, 1:] != values[:, :-1]).any(axis=0)
        inner &= ~joined[1:]
        # A stretch is unbroken in each witness, and a witness lacks all of it or none.
        inner |= (grid.lacks[:, 1:] != grid.lacks[:, :-1]).any(axis=0)
        for positions in grid.positions:
            present = np.flatnonzero(positions != GAP)
            cuts[present[1:][np.diff(positions[present]) != 1]] = True
        bounds = np.flatnonzero(cuts)
        return bounds, within[bounds[:-1]]

    def _between(self, grid: Grid, a: int, b: int, columns: np.ndarray) -> np.ndarray:
        """A (start, end) row of columns for each difference between two witnesses."""
        at = np.ix_(np.array([a, b]), columns)
        present, lost, codes, noted = grid.present[at], grid.lost[at], grid.codes[at], grid.in_note[at]
        differs = ((codes[0] != codes[1]) | (noted[0] != noted[1])) & ~lost.all(axis=0)
        differs &= ~grid.lacks[at].any(axis=0)
        columns = columns[differs]
        if not len(columns):
            return np.empty((0, 2), np.int64)
        present, lost, codes, noted = (array[:, differs] for array in (present, lost, codes, noted))
        at = np.ix_(np.array([a, b]), columns)
        sorts = np.select(
            [lost.any(axis=0), ~present.all(axis=0), noted[0] != noted[1]], [_LOST, _ABSENT, _LAYER], _WORDS
        )
        layers = np.where(noted.any(axis=0), NOTE, grid.layers[at].max(axis=0))
        layers[(sorts == _LAYER) | (lost & noted).any(axis=0)] = _ANY_LAYER
        apart = (np.diff(grid.before[at], axis=1) - present[:, :-1]).max(axis=0)
        apart[(layers[1:] != layers[:-1]) & (np.minimum(layers[1:], layers[:-1]) != _ANY_LAYER)] = NEAR + 1

        # Only a graph that has another difference near it need be judged now.
        near = np.append(apart <= NEAR, False) | np.append(False, apart <= NEAR)
        facing = np.flatnonzero(near & (sorts == _WORDS))
        pairs, which = np.unique(join_codes(codes[0, facing], codes[1, facing]), return_inverse=True)
        spelt = np.fromiter((self._is_one_word(*part_codes(pair)) for pair in pairs.tolist()), bool)
        sorts[facing[spelt[which]]] = _SPELLING
        sorts = _with_gaps_assigned(sorts, apart == 0)

        joins = (apart == 0) & (sorts[1:] == sorts[:-1]) & (sorts[1:] != _SPELLING)
        firsts = np.flatnonzero(np.append(True, ~joins))
        ends = np.append(firsts[1:], len(columns))
        worded = sorts[firsts] == _WORDS
        for piece in np.flatnonzero(worded[:-1] & worded[1:] & (apart[firsts[1:] - 1] <= NEAR)).tolist():
            low, middle, high = firsts[piece], ends[piece], ends[piece + 1]
            joins[middle - 1] = _is_rewording(codes[:, low:middle], codes[:, middle:high], apart[middle - 1])
        firsts = np.flatnonzero(np.append(True, ~joins))
        return np.column_stack([columns[firsts], columns[np.append(firsts[1:], len(columns)) - 1] + 1])

    def _is_one_word(self, a: int, b: int) -> bool:
        return self.judge.is_one_word(spell(a, self._spellings), spell(b, self._spellings))


def _with_gaps_assigned(sorts: np.ndarray, adjoins: np.ndarray) -> np.ndarray:
    """A gap belongs to a lacuna beside it, or to a change of layer around it. Otherwise it is a reading."""
    firsts = np.flatnonzero(np.append(True, ~adjoins | (sorts[1:] != sorts[:-1])))
    own, touches = sorts[firsts], adjoins[firsts[1:] - 1]
    left = np.append(_WORDS, np.where(touches, own[:-1], _WORDS))
    right = np.append(np.where(touches, own[1:], _WORDS), _WORDS)
    beside = [own != _ABSENT, (left == _LOST) | (right == _LOST), (left == _LAYER) & (right == _LAYER)]
    return np.repeat(np.select(beside, [own, _LOST, _LAYER], _WORDS), np.diff(firsts, append=len(sorts)))


def _is_rewording(first: np.ndarray, second: np.ndarray, apart: int) -> bool:
    """Whether the graphs that agree between two differences do so by chance: 水爲之 and 出之於水."""
    (a, b), (c, d) = ([[code for code in row if code] for row in codes.tolist()] for codes in (first, second))
    if set(a).intersection(d) or set(b).intersection(c):
        return True
    return apart == 1 and (len(a) - len(b)) * (len(c) - len(d)) < 0


def _covered(starts: np.ndarray, ends: np.ndarray, count: int) -> np.ndarray:
    steps = np.bincount(starts, minlength=count + 1) - np.bincount(ends, minlength=count + 1)
    return steps[:-1].cumsum() > 0


def _highest(values: np.ndarray, first: np.ndarray) -> np.ndarray:
    return np.maximum.reduceat(values.max(axis=0), first) if len(first) else np.empty(0, values.dtype)


def _spans(grid: Grid, bounds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where a witness has nothing, its empty span stands after the last graph that it had."""
    starts = np.zeros((len(bounds) - 1, len(grid.positions)), np.int32)
    counts = np.diff(grid.before[:, bounds], axis=1).T
    for witness, positions in enumerate(grid.positions):
        if len(own := positions[positions != GAP]):
            before = grid.before[witness, bounds[:-1]]
            follows = (counts[:, witness] == 0) & (before > 0)
            starts[:, witness] = own[before - follows] + follows
    return starts, starts + counts
