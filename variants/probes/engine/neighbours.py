"""The graphs around a sample, as features for a model that has no encoder."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import scipy
from sklearn.feature_extraction import FeatureHasher

from corpus.engine.text import Text
from variants.probes.engine.keys import NEIGHBOURS
from variants.probes.engine.phrases import SPANS

FEATURES = 2**18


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
        Surroundings(text.graphs(at - NEIGHBOURS, at), text.graphs(at + 1, at + 1 + NEIGHBOURS))
        for at in map(int, positions)
    ]


def neighbour_features(around: Sequence[Surroundings]) -> "scipy.sparse.csr_matrix":
    """Hashed, so that every work has the same columns and a stored model needs no list of them."""
    return FeatureHasher(FEATURES, alternate_sign=False).transform(place.features() for place in around)
