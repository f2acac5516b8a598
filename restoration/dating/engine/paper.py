"""The four classifiers of Hua, Nguyen and Ge (2025): Yin or Zhou, then the dynasty, then its phase."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import scipy
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import LinearSVC

from restoration.dating.engine.examples import GRID, Examples, phrases
from restoration.inscriptions.engine.tokens import Line

MAKERS = {
    "logistic": lambda: LogisticRegression(C=100, class_weight="balanced", max_iter=1000),
    "bayes": lambda: MultinomialNB(alpha=0.01),
    "svm": lambda: LinearSVC(class_weight="balanced", random_state=0),
    "forest": lambda: RandomForestClassifier(class_weight="balanced", random_state=0),
}
SHARPNESS = 4.0  # an SVM gives margins, not probabilities


class Hierarchy:
    def __init__(self, examples: Examples, classifier: str) -> None:
        self.vectoriser = TfidfVectorizer(analyzer=phrases, sublinear_tf=True)
        rows = self.vectoriser.fit_transform(examples.lines)
        dynasties, phases = examples.dynasties, examples.phases
        zhou = dynasties > 0
        self.house = Choice(classifier, rows, zhou.astype(int), 2)
        self.dynasty = Choice(classifier, rows[zhou], dynasties[zhou] - 1, GRID[0] - 1)
        within = [(dynasties == dynasty) & (phases >= 0) for dynasty in range(GRID[0])]
        self.phases = [Choice(classifier, rows[own], phases[own], GRID[1]) for own in within]

    def chances(self, lines: Sequence[Line]) -> np.ndarray:
        rows = self.vectoriser.transform(lines)
        house = self.house.chances(rows)
        dynasties = np.hstack([house[:, :1], house[:, 1:] * self.dynasty.chances(rows)])
        return np.hstack([dynasties[:, [at]] * phase.chances(rows) for at, phase in enumerate(self.phases)])


class Choice:
    """One node of the hierarchy. With fewer than two labels to learn from, it gives their frequencies."""

    def __init__(self, classifier: str, rows: Any, labels: np.ndarray, count: int) -> None:
        seen = np.bincount(labels, minlength=count) + 1e-9
        self.prior = seen / seen.sum()
        self.model = MAKERS[classifier]().fit(rows, labels) if len(set(labels)) > 1 else None

    def chances(self, rows: Any) -> np.ndarray:
        if self.model is None:
            return np.tile(self.prior, (rows.shape[0], 1))
        chances = np.zeros((rows.shape[0], len(self.prior)))
        if isinstance(self.model, LinearSVC):
            margins = self.model.decision_function(rows)
            margins = np.column_stack([-margins, margins]) if margins.ndim == 1 else margins
            chances[:, self.model.classes_] = scipy.special.softmax(SHARPNESS * margins, axis=1)
        else:
            chances[:, self.model.classes_] = self.model.predict_proba(rows)
        return chances
