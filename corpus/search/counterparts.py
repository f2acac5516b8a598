"""Where a place in one witness falls in the others: every alignment, in the index's own coordinates."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from corpus.collation.runs import Runs
from corpus.search.index import Index
from corpus.search.segment import Ints, Mask, slot_of

NOWHERE = -1


class _Table:
    """Leads from each document to at most one other."""

    def __init__(self, parts: list[Ints]) -> None:
        nothing = np.zeros((3, 1), np.int64)
        self.starts, self.ends, self.shifts = np.concatenate([nothing, *parts], axis=1)

    def follow(self, places: Ints) -> Ints:
        run = slot_of(self.starts, places)
        return np.where(places < self.ends[run], places + self.shifts[run], NOWHERE)


class Counterparts:
    def __init__(self, index: Index, alignments: Iterable[tuple[int, int, Runs]]) -> None:
        """Each alignment comes after the document numbers of its base and of its other witness."""
        to_base: dict[int, list[Ints]] = defaultdict(list)
        from_base: dict[int, list[Ints]] = defaultdict(list)
        for base, other, runs in alignments:
            for parts, here, there, own in (
                (from_base, base, other, runs),
                (to_base, other, base, runs.mirrored()),
            ):
                starts = own.a + index.starts[here]
                parts[here].append(
                    np.array([starts, starts + own.length, own.b + index.starts[there] - starts])
                )
        self._to_base, self._from_base = _tables(to_base), _tables(from_base)

    def of(self, places: Ints) -> list[Ints]:
        """Arrays that give, for each place, its counterpart in one other witness, or NOWHERE."""
        return [table.follow(places) for table in self._to_base + self._from_base]

    def folded(self, places: Ints) -> Mask:
        """Which of these places face another of them in their work's base witness."""
        folded = np.zeros(len(places), dtype=bool)
        if self._to_base and len(places):
            in_order = np.sort(places, kind="stable")  # quick, as they come in long ascending runs
            for table in self._to_base:
                facing = table.follow(places)
                some = np.flatnonzero(facing != NOWHERE)
                facing = facing[some]
                folded[some] |= in_order.take(in_order.searchsorted(facing), mode="clip") == facing
        return folded


def _tables(parts: dict[int, list[Ints]]) -> list[_Table]:
    by_document = [parts[number] for number in sorted(parts)]
    most = max(map(len, by_document), default=0)
    return [_Table([own[turn] for own in by_document if turn < len(own)]) for turn in range(most)]
