"""Choose the candidates for a gap, and describe the evidence for each as numbers."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
import scipy

from restoration.inscriptions.engine.glyphnet import GlyphNet
from restoration.inscriptions.engine.spelling import loose
from restoration.inscriptions.engine.tokens import GAP, PUNCTUATION, Line, is_reading, unpunctuated
from restoration.restorers.engine.aligned import Aligner, joined
from restoration.restorers.engine.concordance import ANY, EDGE, UNSEEN, Concordance
from restoration.restorers.engine.formula import estimate, has_punctuation
from restoration.restorers.engine.prediction import Inventory, Query
from restoration.restorers.engine.ranker.closest import Lines, Places, best_of, shares

CANDIDATES = 48
STRANGERS = 12  # spare places in the inventory, for graphs that only the text itself has
CONTEXTS = [(1, 0), (0, 1), (2, 0), (0, 2), (1, 1), (3, 0), (0, 3), (2, 1), (1, 2), (2, 2)]
NEAR = (-4, -3, -2, -1, 1, 2, 3, 4)


@dataclass
class Evidence:
    candidates: np.ndarray  # numbers in the inventory
    of_candidates: np.ndarray  # a row for each
    of_gap: np.ndarray
    strangers: dict[str, int]
    rest: np.ndarray  # how to share out what is left for the other graphs


class Witnesses:
    """The lines as they are written, and again without punctuation and with their variants folded."""

    def __init__(self, lines: Sequence[Line], net: GlyphNet) -> None:
        self.known = Inventory.of(lines)
        spare = max(STRANGERS, CANDIDATES - len(self.known))
        self.inventory = inventory = Inventory([*self.known.graphs, *map(str, range(spare))])
        self.fold = cache(lambda token: loose(net.anchor(token)))
        self.written = Concordance(lines, inventory)
        self.bare = Concordance(lines, inventory, punctuated=False)
        self.folded = Concordance(lines, inventory, punctuated=False, fold=self.fold)
        self.places = {view: Places(view) for view in (self.written, self.bare, self.folded)}
        self.aligners = {view: Aligner(view) for view in (self.written, self.bare)}
        self.keys = np.unique([self.fold(graph) for graph in inventory.graphs], return_inverse=True)[1]
        self.key_totals = np.bincount(self.keys, self.written.totals)[self.keys]
        ones = np.ones(len(self.bare.graphs), dtype=np.float32)
        shape = len(inventory), len(lines)
        self.holds = scipy.sparse.csr_array((ones, (self.bare.graphs, self.bare.owners)), shape=shape).sign()
        self.spread = self.holds.sum(1)
        self.variety = [self._variety(self.written, distance) for distance in (-1, 1)]
        self.lines = Lines(lines, self.fold)
        self._of_line = lru_cache(16)(self._of_whole_line)

    def evidence(self, query: Query) -> Evidence:
        line, position = tuple(query[0]), query[1]
        likeness, company, present, strangers = self._of_line(line)
        views = [self.written if has_punctuation(line) else self.bare, self.folded]
        contexts = [view.context(line, position) for view in views]
        estimates = [estimate(view, context) for view, context in zip(views, contexts, strict=True)]
        nearest = [self.places[v].closest(c, likeness) for v, c in zip(views, contexts, strict=True)]
        votes = [
            view.count(places, shares(scores, sharpness))
            for view, (places, scores) in zip(views, nearest, strict=True)
            for sharpness in (1.0, 3.0)
        ]
        echoes = self._echoes(line, position, strangers)
        rest = (estimates[0][0] * estimates[1][0]) ** 0.25
        promise = estimates[0][0] + estimates[1][0] + votes[0] + votes[2] + 0.02 * company
        promise += 0.004 * (present > 0) + 0.1 * echoes[:4].sum(0)
        promise[len(self.known) + len(strangers) :] = -1
        chosen = np.argsort(-promise)[:CANDIDATES]

        own = np.bincount(self.keys, present)[self.keys[chosen]] - present[chosen]
        counted = [self.written.totals, self.key_totals, self.spread, *self.variety, present]
        columns = [np.log1p(values[chosen]) for values in counted] + [np.minimum(own, 2)]
        columns += [np.log(company[chosen] + 1e-3), *np.minimum(echoes[:, chosen], 2)]
        columns += [np.log(vote[chosen] + 1e-4) for vote in votes]
        of_gap = [has_punctuation(line), np.log(len(line)), likeness.max(), line.count(GAP) / len(line)]
        nothing = np.zeros(len(self.inventory), dtype=np.float32)
        for view, context, (chances, counts), (places, scores) in zip(
            views, contexts, estimates, nearest, strict=True
        ):
            columns += [np.log(chances[chosen] + 1e-7), chances[chosen]]
            columns += [np.log(np.bincount(self.keys, chances)[self.keys[chosen]] + 1e-7)]
            seen = np.array([counts.get(shape, nothing) for shape in CONTEXTS])
            columns += list(np.log1p(seen[:, chosen]))
            columns += self._best_place(view, context, places, scores, likeness, chosen)
            of_gap += [*np.log1p(seen.sum(1)), *np.log1p(np.count_nonzero(seen[:5], axis=1))]
            of_gap += [scores[0], chances.max()]
        for distance in (-2, -1, 1, 2):
            code, at = contexts[0][distance], position + distance
            mark = 0 <= at < len(line) and line[at] in PUNCTUATION
            of_gap += [code == ANY, code == UNSEEN, code == EDGE, mark]
        # New evidence goes last, since stored weights read as many columns as they were fitted on.
        aligned, of_alignment = self._aligned(views[0], contexts[0], likeness, chosen)
        columns += aligned
        of_gap += of_alignment
        return Evidence(
            chosen, np.array(columns, dtype=np.float32).T, np.array(of_gap, np.float32), strangers, rest
        )

    def _of_whole_line(
        self, line: tuple[str, ...]
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray, dict[str, int]]:
        """Its likeness to each line; how far like lines hold each graph; how often it holds each itself."""
        likeness = self.lines.likeness(line)
        weights = likeness**3
        new = dict.fromkeys(token for token in line if is_reading(token) and token not in self.known.numbers)
        strangers = dict(zip(new, range(len(self.known), len(self.inventory)), strict=False))
        numbers = [
            n for token in line if (n := self.known.numbers.get(token, strangers.get(token))) is not None
        ]
        present = np.bincount(np.array(numbers, dtype=int), minlength=len(self.inventory))
        return likeness, self.holds @ (weights / (weights.sum() + 1e-6)), present, strangers

    def _echoes(self, line: Line, position: int, strangers: dict[str, int]) -> np.ndarray:
        """Inscriptions repeat themselves: the graphs that have the gap's neighbours elsewhere in this one."""
        graphs = ["^", "^", *unpunctuated(line), "$", "$"]
        gap = 2 + len(unpunctuated(line[:position]))
        echoes = np.zeros((10, len(self.inventory)), dtype=np.float32)
        numbers = np.array([self.known.numbers.get(graph, strangers.get(graph, -1)) for graph in graphs])
        at, written = np.flatnonzero(numbers >= 0), np.array(graphs)
        far_left, left, right, far_right = (
            (written[at + d] == graphs[gap + d]) & (graphs[gap + d] != GAP) for d in (-2, -1, 1, 2)
        )
        away = np.abs(at - gap)
        signs = [left, right, left & far_left, right & far_right, far_left | far_right]
        signs += [away == 1, away == 2, away <= 6, at < gap, at < 5]
        np.add.at(echoes.T, numbers[at], np.array(signs, dtype=np.float32).T)
        return echoes

    def _best_place(
        self,
        view: Concordance,
        context: dict[int, int],
        places: np.ndarray,
        scores: np.ndarray,
        likeness: np.ndarray,
        chosen: np.ndarray,
    ) -> list[np.ndarray]:
        """For each candidate, how good its best place is, and which neighbours agree there."""
        rank = self._first(view, places)[chosen]
        found, best = rank >= 0, places[rank]
        agreeing = [found & (view.around[distance][best] == context[distance]) for distance in NEAR]
        return [found * scores[rank], found * likeness[view.owners[best]], rank == 0, *agreeing]

    def _aligned(
        self, view: Concordance, context: dict[int, int], likeness: np.ndarray, chosen: np.ndarray
    ) -> tuple[list[np.ndarray], list[float]]:
        """What the aligned formulae say of each candidate, by both sides and by each, and of the gap."""
        left, right = self.aligners[view].sides(context)
        places, scores = best_of(joined(left, right) * (1 + likeness[view.owners]))
        votes = [view.count(places, shares(scores, sharpness)) for sharpness in (1.2, 2.5)]
        rank = self._first(view, places)[chosen]
        columns = [np.log(vote[chosen] + 1e-4) for vote in votes]
        columns += [(rank >= 0) * values[rank] for values in (scores, left[places], right[places])]
        for side in (left, right):
            best = np.zeros(len(self.inventory), dtype=np.float32)
            np.maximum.at(best, view.graphs, side)
            columns += [np.log(view.count(slice(None), shares(side, 4))[chosen] + 1e-5), best[chosen]]
        return columns, [scores[0], left.max(), right.max(), votes[0] @ (view.totals <= 2), votes[0].max()]

    def _first(self, view: Concordance, places: np.ndarray) -> np.ndarray:
        """For each graph, the first of these places that holds it, or -1."""
        first = np.full(len(self.inventory), -1)
        first[view.graphs[places][::-1]] = np.arange(len(places))[::-1]
        return first

    def _variety(self, view: Concordance, distance: int) -> np.ndarray:
        """How many different neighbours each graph has on one side."""
        pairs = np.unique(view.graphs.astype(np.int64) * len(view.codes) + view.around[distance])
        return np.bincount(pairs // len(view.codes), minlength=len(self.inventory))
