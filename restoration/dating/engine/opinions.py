"""Our dater: four opinions, weighed by how they did on inscriptions that they had not seen."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import scipy
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.linear_model import Ridge

from restoration.dating.engine.examples import GRID, PERIODS, Examples, phrases
from restoration.inscriptions.engine.tokens import Line

FOLDS = 10
ENOUGH = 3000  # unseen inscriptions, to weigh four opinions
STEPS = np.arange(len(PERIODS))
# Usage changes slowly, so a phrase of one period also speaks, more faintly, for those beside it.
NEARNESS = np.exp(-np.abs(STEPS[:, None] - STEPS) / 0.7)


class Opinions:
    """The odds of single graphs and of pairs; the vote of the nearest inscriptions; a linear model.

    `counts` has a column for each phrase, and `sizes` says how many graphs each phrase has.
    """

    def __init__(self, counts: Any, allowed: np.ndarray, sizes: np.ndarray) -> None:
        self.sizes, self.targets = sizes, allowed / allowed.sum(1, keepdims=True)
        self.weighting = TfidfTransformer(sublinear_tf=True).fit(counts)
        self.rows = self.weighting.transform(counts)
        self.linear = Ridge(alpha=0.3, tol=1e-2).fit(self.rows, self.targets)
        holds = counts.sign()
        self.attested = scipy.sparse.diags_array((holds.sum(0) > 0).astype(float))
        lengths = holds @ (sizes == 1)
        # A phrase says more of a short text's period than of a long one's.
        weights = (lengths / 20) ** -0.5
        spread = self.targets @ NEARNESS * weights[:, None]
        prior = lengths @ spread / (lengths @ weights)
        self.odds = np.log((holds.T @ spread + prior) / ((holds.T @ weights + 1)[:, None] * prior))

    def known(self, counts: Any) -> Any:
        """Without the phrases that none of these examples has."""
        return counts @ self.attested

    def likeness(self, counts: Any) -> np.ndarray:
        return (self.weighting.transform(self.known(counts)) @ self.rows.T).toarray()

    def features(self, counts: Any) -> np.ndarray:
        """For each line and period: each opinion of the period, of its dynasty and of its phase."""
        counts, opinions = self.known(counts), []
        for size in (1, 2):
            holds = counts.sign() @ scipy.sparse.diags_array((self.sizes == size).astype(float))
            opinions.append(0.6 * (holds @ self.odds) / (holds.sum(1)[:, None] + 1) ** 0.7)
        votes = self.likeness(counts) ** 3
        opinions.append(np.log(votes @ self.targets / (votes.sum(1, keepdims=True) + 1e-5) + 0.02))
        opinions.append(3 * self.linear.predict(self.weighting.transform(counts)))
        columns = []
        for opinion in opinions:
            grid = opinion.reshape(-1, *GRID)
            columns += [opinion, np.repeat(grid.sum(2), GRID[1], 1), np.tile(grid.sum(1), GRID[0])]
        own = np.broadcast_to(np.eye(len(PERIODS)), (counts.shape[0], len(PERIODS), len(PERIODS)))
        length = np.log((counts @ (self.sizes == 1)) / 30)
        return np.concatenate([np.stack(columns, 2), own, own * length[:, None, None]], 2)


class Panel:
    def __init__(self, examples: Examples) -> None:
        self.examples, self.vectoriser = examples, CountVectorizer(analyzer=phrases, dtype=float)
        self.counts = scipy.sparse.csr_array(self.vectoriser.fit_transform(examples.lines))
        self.phrases = self.vectoriser.get_feature_names_out()
        self.sizes = np.array([phrase.count(" ") + 1 for phrase in self.phrases])
        self.opinions = self.taught(np.arange(len(examples)))
        self.weights = self._weights()

    def taught(self, numbers: np.ndarray) -> Opinions:
        """The opinions that follow from only some of the examples."""
        return Opinions(self.counts[numbers], self.examples.allowed[numbers], self.sizes)

    def count(self, lines: Sequence[Line]) -> Any:
        return scipy.sparse.csr_array(self.vectoriser.transform(lines))

    def chances(self, lines: Sequence[Line], opinions: Opinions | None = None) -> np.ndarray:
        return scipy.special.softmax(
            (opinions or self.opinions).features(self.count(lines)) @ self.weights, axis=1
        )

    def _weights(self) -> np.ndarray:
        tables, answers = list[np.ndarray](), []
        for taught, unseen in self.examples.folds(FOLDS):
            if sum(map(len, tables)) < ENOUGH:
                tables.append(self.taught(taught).features(self.counts[unseen]))
                answers.append(self.examples.allowed[unseen])
        features, allowed = np.concatenate(tables), np.concatenate(answers)
        flat = features.reshape(-1, features.shape[2])

        def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
            chances = scipy.special.softmax((flat @ weights).reshape(allowed.shape), axis=1)
            right = (chances * allowed).sum(1, keepdims=True) + 1e-30
            slope = (chances - chances * allowed / right).ravel() @ flat
            return weights @ weights / 2 - np.log(right).sum(), slope + weights

        return scipy.optimize.minimize(loss, np.zeros(flat.shape[1]), jac=True, method="L-BFGS-B").x
