"""The places in other inscriptions whose surroundings are most like a gap's."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np
import scipy

from restoration.inscriptions.engine.tokens import Line, is_legible, unpunctuated
from restoration.restorers.engine.concordance import REACH, Concordance

KEPT = 200
DECAY = 0.72  # of a neighbour's weight, with each step away from the gap
SLIPPED = 0.35  # the weight of a neighbour that stands one place off, as after an added graph


class Places:
    """Unlike an n-gram, a likeness survives a different name or date in the middle of a formula."""

    def __init__(self, concordance: Concordance) -> None:
        self.concordance = concordance
        order = np.argsort(concordance.stream, kind="stable")
        self.postings = np.split(order, np.cumsum(concordance.frequency)[:-1])
        self.rarity = np.log(len(concordance.stream) / (concordance.frequency + 3.0)) / 4

    def closest(self, context: dict[int, int], likeness: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The best places with their scores, best first. `likeness` is that of each whole line."""
        size = len(self.concordance.stream)
        scores = np.zeros(size + 2 * REACH + 2, dtype=np.float32)
        for distance, code in context.items():
            if code >= 0 and (code or abs(distance) <= 2):
                weight = self.rarity[code] * DECAY ** (abs(distance) - 1)
                at = self.postings[code] + (REACH + 1 - distance)
                scores[at] += weight
                if code and self.rarity[code] > 0.8:
                    scores[at + (-1 if distance > 0 else 1)] += SLIPPED * weight
                    if abs(distance) > 1:
                        scores[at + (1 if distance > 0 else -1)] += SLIPPED * weight
        scores = scores[self.concordance.places + REACH + 1]
        return best_of(scores * (1 + likeness[self.concordance.owners]))


def best_of(scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where the highest scores are, and what they are, best first."""
    best = np.argpartition(-scores, KEPT)[:KEPT] if len(scores) > KEPT else np.arange(len(scores))
    best = best[np.argsort(-scores[best], kind="stable")]
    return best, scores[best]


def shares(scores: np.ndarray, sharpness: float) -> np.ndarray:
    """One vote, divided among places by their scores."""
    weights = np.exp((scores - scores.max()) * sharpness)
    return weights / weights.sum()


class Lines:
    """The cosine between whole lines, as tf-idf of graphs and pairs of graphs."""

    def __init__(self, lines: Sequence[Line], fold: Callable[[str], str]) -> None:
        self.fold = fold
        terms = [self._terms(line) for line in lines]
        frequency = Counter(term for line in terms for term in line)
        self.columns = {term: column for column, term in enumerate(frequency)}
        self.rarity = np.log((len(lines) + 1) / np.array(list(frequency.values()), dtype=np.float32))
        columns = np.array([self.columns[term] for line in terms for term in line], dtype=int)
        rows = np.repeat(np.arange(len(lines)), [len(line) for line in terms])
        norms = np.sqrt(np.bincount(rows, self.rarity[columns] ** 2, len(lines)))
        weights = self.rarity[columns] / norms[rows]
        self.matrix = scipy.sparse.csc_array((weights, (rows, columns)), shape=(len(lines), len(frequency)))

    def likeness(self, line: Line) -> np.ndarray:
        terms = self._terms(line)
        known = [self.columns[term] for term in terms if term in self.columns]
        weights = self.rarity[known]
        norm = np.sqrt(np.sum(weights**2) + (len(terms) - len(known)) * self.rarity.max() ** 2) + 1e-6
        return (self.matrix[:, known] @ weights / norm).astype(np.float32)

    def _terms(self, line: Line) -> list[str]:
        graphs = [self.fold(token) if is_legible(token) else "" for token in unpunctuated(line)]
        return sorted({*graphs, *(a + b for a, b in pairwise(graphs) if a and b)} - {""})
