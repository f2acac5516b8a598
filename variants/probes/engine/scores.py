"""Accuracy against always guessing the commonest form, and the verdict that follows from it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
import scipy

ALPHA = 0.05
MEANINGFUL, POSITION, NONE = "meaningful", "position", "none"


@dataclass(frozen=True)
class Score:
    samples: int
    accuracy: float
    baseline: float
    """What guessing would get: as a rule, the share of the commonest form."""
    p_value: float
    """One-sided exact binomial test of the accuracy against the baseline."""
    low: float
    high: float
    """The accuracy's 95% Clopper-Pearson interval."""

    @classmethod
    def of(cls, predicted: np.ndarray, forms: np.ndarray) -> "Score":
        return cls.counted(int((predicted == forms).sum()), len(forms), np.bincount(forms).max() / len(forms))

    @classmethod
    def counted(cls, right: int, total: int, baseline: float) -> "Score":
        low = scipy.stats.beta.ppf(ALPHA / 2, right, total - right + 1) if right else 0
        high = scipy.stats.beta.ppf(1 - ALPHA / 2, right + 1, total - right) if right < total else 1
        p_value = float(scipy.stats.binom.sf(right - 1, total, baseline)) if total else 1.0
        return cls(total, right / max(total, 1), float(baseline), p_value, float(low), float(high))

    @property
    def right(self) -> int:
        return round(self.accuracy * self.samples)

    def passes(self, family: int = 1) -> bool:
        """Significant after Bonferroni's correction for a family of this many tests."""
        return self.p_value < ALPHA / family


def verdict(scores: Mapping[str, Score], family: int) -> str:
    """The paper's test on random folds must pass, and place in the book must not explain it.

    The further conditions can only withhold "meaningful", so they need no correction of their own.
    """
    random, position = scores["random"], scores["position"]
    # Runs alone prove no change of scribe: a chronicle has runs of one reign's name.
    placed = position.passes() and not scores["switches"].passes()
    if random.passes(family) and scores["contiguous"].passes() and not placed:
        return MEANINGFUL
    if position.passes(family) or (random.passes(family) and placed):
        return POSITION
    return NONE


@dataclass(frozen=True)
class DynastyTest:
    same_passed: int
    same: int
    different_passed: int
    different: int
    chi_squared: float
    p_value: float
    reliable: bool
    """Whether every expected count reaches five, as the test assumes."""


def dynasty_test(pairs: Iterable[tuple[str, str, bool]]) -> DynastyTest | None:
    """Whether transfer succeeds more often within a dynasty, from (dynasty, dynasty, succeeded) of each pair.

    It has Yates's correction, like the paper's. None when a row or a column of the table is empty.
    """
    table = np.zeros((2, 2), int)
    for first, second, passed in pairs:
        if first and second:
            table[int(first == second), int(passed)] += 1
    if not (table.sum(0).all() and table.sum(1).all()):
        return None
    test = scipy.stats.chi2_contingency(table)
    different, same = table.tolist()
    reliable = bool(test.expected_freq.min() >= 5)
    return DynastyTest(
        same[1], sum(same), different[1], sum(different), float(test.statistic), float(test.pvalue), reliable
    )
