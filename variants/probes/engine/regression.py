"""L2 logistic regression, cross-validated or kept as plain arrays."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold
from threadpoolctl import ThreadpoolController

FOLDS = 10
Features = Any
"""A dense array, or a sparse matrix of rows."""
Folds = Iterable[tuple[np.ndarray, np.ndarray]]
# These problems are too small to share out: on a busy machine, threads would mostly wait for one another.
_in_one_thread = ThreadpoolController().wrap(limits=1)


@dataclass(frozen=True)
class Linear:
    columns: np.ndarray
    """The features that occurred in training."""
    weights: np.ndarray
    bias: np.ndarray

    def logits(self, features: Features) -> np.ndarray:
        return features[:, self.columns] @ self.weights + self.bias


@_in_one_thread
def fit(features: Features, forms: np.ndarray, kinds: int, c: float = 1.0) -> Linear:
    """There is a logit for each of `kinds` forms; one that was not in training is all but ruled out."""
    columns = np.unique(features.indices) if scipy.sparse.issparse(features) else np.arange(features.shape[1])
    weights, bias = np.zeros((len(columns), kinds), np.float32), np.full(kinds, -30, np.float32)
    seen = np.unique(forms)
    bias[seen] = 0
    if len(seen) > 1 and len(columns):
        model = LogisticRegression(C=c, max_iter=1000).fit(features[:, columns], forms)
        scored = seen[-len(model.coef_) :]  # With two classes, scikit-learn scores only the second.
        weights[:, scored], bias[scored] = model.coef_.T, model.intercept_
    return Linear(columns, weights, bias)


def folds(samples: int, seed: int | None) -> list[tuple[np.ndarray, np.ndarray]]:
    """Random folds or, with no seed, contiguous stretches of the book."""
    splitter = KFold(min(FOLDS, samples), shuffle=seed is not None, random_state=seed)
    return list(splitter.split(np.arange(samples)))


@_in_one_thread
def cross_validate(features: Features, forms: np.ndarray, kinds: int, splits: Folds) -> np.ndarray:
    """Each sample's probabilities, from a regression that was not trained on its fold."""
    if scipy.sparse.issparse(features):
        features = features[:, np.unique(features.indices)]
    elif len(features) < features.shape[1]:
        # The L2 penalty ignores rotations, so the samples' own span gives the same fit in fewer columns.
        features = np.transpose(np.linalg.qr(features.T, mode="r"))
    probabilities = np.empty((len(forms), kinds))
    for train, test in splits:
        probabilities[test] = scipy.special.softmax(
            fit(features[train], forms[train], kinds).logits(features[test]), axis=1
        )
    return probabilities


def by_position(forms: np.ndarray, splits: Folds, nearest: int = 5) -> np.ndarray:
    """Guess each form from the samples next to it in the book, with no look at the text."""
    guesses = np.empty_like(forms)
    for train, test in splits:
        for sample in test:
            place = int(train.searchsorted(sample))
            near = train[max(place - nearest, 0) : place + nearest]
            guesses[sample] = np.bincount(forms[near[np.abs(near - sample).argsort()[:nearest]]]).argmax()
    return guesses
