"""The graphs around a sample, as features and as evidence that a reader can check."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.feature_extraction import FeatureHasher

from corpus.text import Text

REACH = 8
FEATURES = 2**18
SPANS = ((1, 0), (0, 1), (2, 0), (0, 2), (1, 1))
"""How many graphs before and after the sample make up each of its phrases."""


class Surroundings(NamedTuple):
    before: list[str]
    after: list[str]

    def phrases(self) -> list[tuple[str, str]]:
        return [
            ("".join(self.before[len(self.before) - left :]), "".join(self.after[:right]))
            for left, right in SPANS
            if left <= len(self.before) and right <= len(self.after)
        ]

    def features(self) -> dict[str, float]:
        return {
            **dict.fromkeys(self.before + self.after, 0.25),
            **{f"{graph}?_": 0.5 for graph in self.before[-2:-1]},
            **{f"_?{graph}": 0.5 for graph in self.after[1:2]},
            **{f"{left}_{right}": 1.0 for left, right in self.phrases()},
        }


def surroundings(text: Text, positions: Sequence[int] | np.ndarray) -> list[Surroundings]:
    return [
        Surroundings(text.graphs(at - REACH, at), text.graphs(at + 1, at + 1 + REACH))
        for at in map(int, positions)
    ]


def neighbour_features(around: Sequence[Surroundings]) -> sparse.csr_matrix:
    """Hashed, so that every work has the same columns and a stored model needs no list of them."""
    return FeatureHasher(FEATURES, alternate_sign=False).transform(place.features() for place in around)


def favouring_phrases(around: Sequence[Surroundings], forms: np.ndarray, most: int = 8) -> list[dict]:
    """For each form, the phrases that most favour it, with the count of every form in each.

    They are ranked by how many standard deviations the form's count lies above its share of all samples.
    """
    shares = np.bincount(forms) / len(forms)
    seen: dict[tuple[str, str], Counter[int]] = defaultdict(Counter)
    for place, form in zip(around, forms.tolist(), strict=True):
        for phrase in place.phrases():
            seen[phrase][form] += 1
    chosen: list[dict] = []
    for form, share in enumerate(shares):
        excess = {
            phrase: (counts[form] - share * counts.total()) / np.sqrt(counts.total() * share * (1 - share))
            for phrase, counts in seen.items()
            if counts[form] >= 3 and share < 1
        }
        kept: list[tuple[str, str]] = []
        for left, right in sorted(excess, key=lambda phrase: (-excess[phrase], len("".join(phrase)))):
            repeats = any(left.endswith(before) and right.startswith(after) for before, after in kept)
            if excess[left, right] >= 1.5 and not repeats and len(kept) < most:
                kept.append((left, right))
        chosen += [
            {"form": form, "before": left, "after": right, "counts": _counts(seen[left, right], len(shares))}
            for left, right in kept
        ]
    return chosen


def _counts(counter: Counter[int], forms: int) -> list[int]:
    return [counter[form] for form in range(forms)]
