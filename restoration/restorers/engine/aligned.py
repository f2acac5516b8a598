"""Align the words on either side of a gap with every place in the inscriptions."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import scipy

from restoration.inscriptions.engine.tokens import GAP, PUNCTUATION, Line
from restoration.restorers.engine.concordance import ANY, BLANK, CUT, EDGE, Concordance
from restoration.restorers.engine.ranker.closest import Lines

DEPTH = 6  # neighbours aligned on each side
AGREEING, DIFFERING, SLIPPED = 0.65, 0.5, 0.35  # what each step leaves of the worth of the graphs beyond it
KINDRED = 0.6  # the most that a graph is worth in place of a neighbour that is used as it is
RARE = 2  # graphs seen no oftener than this are mostly names, and show how an unseen one is used
BOTH_SIDES = 0.7  # a further reward for the weaker side
SHARPNESS = 4.0  # how far the best stretch of a length outweighs many that are less alike


class Aligner:
    """An alignment may add or drop a graph, and 丁亥 half agrees with 庚午, which keeps the same company."""

    def __init__(self, view: Concordance) -> None:
        self.view, self.stream = view, view.stream.astype(np.intp)
        # Each of these has a last row for a graph that no line has.
        self.rarity = np.append(np.log(len(self.stream) / (view.frequency + 3.0)) / 4, 1).astype(np.float32)
        self.company = _company(self.stream, view.frequency)
        self._likeness = lru_cache(2048)(self._likeness_to)
        self._side = lru_cache(8)(self._align)

    def sides(self, context: dict[int, int]) -> tuple[np.ndarray, np.ndarray]:
        """For each place of a graph, how well the left context leads up to it, and the right on from it."""
        left, right = (
            self._side(tuple(context[side * distance] for distance in range(DEPTH, 0, -1)), side)
            for side in (-1, 1)
        )
        return left, right

    def _align(self, codes: tuple[int, ...], side: int) -> np.ndarray:
        """Dynamic programming from the farthest neighbour inwards, at every place at once."""
        scores = np.zeros(len(self.stream), dtype=np.float32)
        near, far = (slice(None, -1), slice(1, None))[::side]
        for code in codes:
            if code == ANY:
                scores[near] = scores[far]
            elif code != CUT:
                row = code if code >= 0 else len(self.rarity) - 1
                like = self._likeness(row).take(self.stream)
                facing = like * self.rarity[row]
                facing[near] += (DIFFERING + (AGREEING - DIFFERING) * like[near]) * scores[far]
                scores[near] = np.maximum(scores[near], facing[far])
                scores = np.maximum(facing, SLIPPED * scores)
        return scores[self.view.places + side]

    def _likeness_to(self, row: int) -> np.ndarray:
        own = np.zeros(self.company.shape[1], dtype=np.float32)
        cells = slice(*self.company.indptr[row : row + 2])
        own[self.company.indices[cells]] = self.company.data[cells]
        like = self.company @ own * (0 if row == EDGE else KINDRED)
        like[[EDGE, BLANK]] = 0
        like[row] = 1
        return like


class Stretches:
    """What stands between the two sides of a loss, where other inscriptions have both."""

    def __init__(self, lines: Sequence[Line], punctuated: Concordance, bare: Concordance) -> None:
        self.lines, self.punctuated, self.bare = Lines(lines, str), Aligner(punctuated), Aligner(bare)

    def support(self, before: Line, after: Line, longest: int) -> np.ndarray:
        """How well the two sides align around stretches of 1, 2, ... graphs, punctuation not counted."""
        line, bare = (*before, GAP, *after), self.bare.view
        aligner = self.bare if PUNCTUATION.isdisjoint(line) else self.punctuated
        left, right = aligner.sides(aligner.view.context(line, len(before)))
        likeness = self.lines.likeness(line)[bare.owners]
        support = []
        for more in range(longest):
            first, last = slice(max(len(left) - more, 0)), slice(more, None)
            # Beside a gap, a damaged inscription would be a close parallel to itself.
            sound = (bare.around[-1][first] != BLANK) & (bare.around[1][last] != BLANK)
            sound &= bare.places[last] - bare.places[first] == more
            scores = (joined(left[first], right[last]) * (1 + likeness[first]))[sound]
            support.append(scipy.special.logsumexp(SHARPNESS * np.append(scores, 0)) / SHARPNESS)
        return np.array(support)


def joined(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    return left + right + BOTH_SIDES * np.minimum(left, right)


def _company(stream: np.ndarray, frequency: np.ndarray) -> "scipy.sparse.csr_array":
    """Each token's neighbours to the left and right, as a row that is shorter than 1 where they are few."""
    size, rare = len(frequency), frequency[stream] <= RARE
    neighbours, unseen = np.where(rare, BLANK, stream), np.where(rare, size, EDGE)
    rows = np.concatenate([stream[1:], stream[:-1], unseen[1:], unseen[:-1]])
    columns = np.tile(np.concatenate([neighbours[:-1], neighbours[1:] + size]), 2)
    company = scipy.sparse.csr_array((np.ones(len(rows)), (rows, columns)), shape=(size + 1, 2 * size))
    spread = np.bincount(company.indices, minlength=2 * size)
    company.data = np.sqrt(company.data) * np.log((size + 2) / (spread[company.indices] + 1))
    return scipy.sparse.csr_array(
        company / np.sqrt((company * company).sum(1) + 20)[:, None], dtype=np.float32
    )
