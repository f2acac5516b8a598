"""Some witnesses of a table, made ready to compare: what each has in each column, and what it lacks."""

from collections.abc import Iterator, Mapping, Sequence
from enum import IntEnum
from itertools import permutations

import numpy as np

from corpus.collation.engine.aligning.layers import layers_of
from corpus.collation.engine.table import Table
from corpus.engine.alignment.runs import GAP, ranges
from corpus.engine.text import LAYERS, Text

MAIN, NOTE, PARATEXT = map(LAYERS.index, ("main", "note", "paratext"))
# From this many graphs, a passage that is lacking, moved or in another layer is stated, and is not an entry.
PART = 40
# A lacuna of this length is stated too, if an entry for it would swallow the other witnesses' readings.
LONG_LACUNA = 8
# A witness lacks another's layer if it has less than this share of it.
LEAST_SHARE_OF_LAYER = 0.1
# Two witnesses that both have notes have different commentaries only if there are this many to judge by.
LEAST_NOTES = 5


class Lack(IntEnum):
    NONE = 0
    LAYER = 1
    PART = 2
    LOST = 3


def spans_of(mask: np.ndarray) -> np.ndarray:
    """A (start, end) row for each run of True."""
    return np.flatnonzero(np.diff(mask, prepend=False, append=False)).reshape(-1, 2)


def cells_of(spans: np.ndarray) -> np.ndarray:
    return ranges(spans[:, 0], spans[:, 1] - spans[:, 0])


def layers_to_compare(text: Text) -> np.ndarray:
    """A note that stands in the place of a taboo graph, such as 今上御名, is a reading of the main text."""
    layers = layers_of(text)
    notes = text.notes[text.notes[:, 1] > text.notes[:, 0]]
    lasts = notes[:, 1] - 1
    layers[cells_of(notes[layers[lasts] != text.layers[lasts]])] = MAIN
    return layers


class Grid:
    """Every array has a row for each witness, and the table's columns."""

    def __init__(self, table: Table, texts: Mapping[str, Text], names: Sequence[str]) -> None:
        positions = np.array([table.positions(name) for name in names])
        self.positions = positions.compress((positions != GAP).any(axis=0), axis=1)
        self.present = self.positions != GAP
        self.own_layers = [layers_to_compare(texts[name]) for name in names]
        """By position in each witness, and not by column."""
        self.layers = self._spread(self.own_layers, np.int8)
        self.transposed = np.array(
            [span for witness in range(len(names)) for span in self._straighten(witness)], np.int64
        ).reshape(-1, 2)
        """Columns within which a witness has its graphs in another order. They now stand in its own."""
        self.codes = self._spread([texts[name].codes for name in names], np.uint32)
        self.lost = self._spread([texts[name].lacunae() for name in names], bool)
        self.legible = self.present & ~self.lost
        self.before = np.pad(self.present.cumsum(axis=1, dtype=np.int32), ((0, 0), (1, 0)))
        """How many graphs a witness has before each column, and then in all."""
        self.uniform = ~(self.present & (self.codes != self.codes.max(axis=0, initial=0))).any(axis=0)
        self.in_note = self._notes_to_compare()
        self.lacks = np.zeros(self.present.shape, np.int8)
        self._find_parts(MAIN)
        for layer in (NOTE, PARATEXT):
            self._find_layer(layer)
            self._find_parts(layer)
        self._find_long_lacunae()

    def _spread(self, values: Sequence[np.ndarray], dtype: type) -> np.ndarray:
        # GAP takes the zero at the end.
        each = zip(values, self.positions, strict=True)
        return np.array([np.append(own, np.zeros(1, own.dtype)).take(at) for own, at in each], dtype)

    def _straighten(self, witness: int) -> Iterator[tuple[int, int]]:
        columns = np.flatnonzero(self.present[witness])
        own = self.positions[witness, columns]
        for first, end in _transpositions(own):
            low, high = columns[first], columns[end - 1] + 1
            # A note that stands a little earlier or later has moved: the main text is in order.
            if np.ptp(self.layers[:, low:high][self.present[:, low:high]]) == 0:
                self.positions[witness, columns[first:end]] = np.sort(own[first:end])
                yield low, high

    def _notes_to_compare(self) -> np.ndarray:
        """A long passage that only some set as a note counts as one in all, so that it can be collated."""
        in_note = self.layers == NOTE
        is_mixed = (in_note & self.legible).any(axis=0) & (~in_note & self.legible).any(axis=0)
        if np.count_nonzero(is_mixed) < PART:
            return in_note
        shared = np.flatnonzero(self.legible.sum(axis=0, dtype=np.int16) > 1)
        spans = spans_of(is_mixed[shared])
        columns = shared[cells_of(spans[spans[:, 1] - spans[:, 0] >= PART])]
        in_note[:, columns] = self.present[:, columns]
        return in_note

    def _find_parts(self, layer: int) -> None:
        has = self.legible & (self.layers == layer)
        if not has.any():
            return
        before = np.pad(has.cumsum(axis=1, dtype=np.int32), ((0, 0), (1, 0)))
        for lacks, legible, lost in zip(self.lacks, self.legible, self.lost, strict=True):
            spans = spans_of(~legible & (lacks == Lack.NONE))
            most = (before[:, spans[:, 1]] - before[:, spans[:, 0]]).max(axis=0)
            for low, high in spans[most >= PART].tolist():
                # Text takes its notes with it. A long note takes no text beside it, unless more text follows.
                own = has[:, low:high].any(axis=0)
                chosen = own | lost[low:high] | (layer == MAIN or len(spans_of(~own)) > 2)
                lacks[low:high][chosen] = Lack.LOST if lost[low:high].any() else Lack.PART

    def _find_layer(self, layer: int) -> None:
        has = self.legible & (self.layers == layer)
        columns = np.flatnonzero(has.any(axis=0))
        has, legible = has[:, columns], self.legible[:, columns]
        present, open_ = self.present[:, columns], self.lacks[:, columns] == Lack.NONE
        lacks_of = np.zeros((len(has), len(has)), bool)
        for witness, other in permutations(range(len(has)), 2):
            wanted = has[other] & open_[witness]
            passages = np.count_nonzero(np.diff(columns[wanted], prepend=-2) > 1)
            if present[witness, wanted].sum() < LEAST_SHARE_OF_LAYER * wanted.sum():
                lacks_of[witness, other] = passages >= LEAST_NOTES or not has[witness].any()
        for witness, lacked in enumerate(lacks_of):
            shared = (legible & ~(has & lacked[:, None])).any(axis=0)
            self.lacks[witness, columns[open_[witness] & ~present[witness] & ~shared]] = Lack.LAYER

    def _find_long_lacunae(self) -> None:
        found = []
        for witness, (lacks, legible, lost) in enumerate(
            zip(self.lacks, self.legible, self.lost, strict=True)
        ):
            spans = spans_of(~legible & (lacks == Lack.NONE))
            for low, high in spans[spans[:, 1] - spans[:, 0] >= LONG_LACUNA].tolist():
                others = self.legible[:, low:high]
                codes = self.codes[:, low:high] * others
                if lost[low:high].any() and (others & (codes != codes.max(axis=0))).any():
                    found.append((witness, low, high))
        for witness, low, high in found:
            self.lacks[witness, low:high] = Lack.LOST


def _transpositions(positions: np.ndarray) -> Iterator[tuple[int, int]]:
    """The shortest stretches of a witness's positions that run on unbroken once they are sorted."""
    bounds = [*np.flatnonzero(np.diff(positions, prepend=-2) != 1).tolist(), len(positions)]
    starts = [*positions[bounds[:-1]].tolist(), len(positions)]
    run, reached = 0, 0
    while run < len(bounds) - 1:
        low, high = starts[run], starts[run] + bounds[run + 1] - bounds[run]
        after, onward = run + 1, high
        for last in range(run + 1, len(bounds) - 1):
            if (size := bounds[last + 1] - bounds[run]) >= PART:
                break
            end = starts[last] + bounds[last + 1] - bounds[last]
            low, high = min(low, starts[last]), max(high, end)
            is_whole = high - low == size and low != starts[run] and high != end
            if is_whole and (low == reached or high == starts[last + 1]):
                yield bounds[run], bounds[last + 1]
                after, onward = last + 1, high
                break
        run, reached = after, onward
