"""The model that the normaliser uses to choose a form, trained on one work or on several."""

import io
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import scipy

from common.errors import BadInput
from variants.probes.engine.material import Material, Passages
from variants.probes.engine.neighbours import neighbour_features
from variants.probes.engine.regression import Linear, fit, folds

FORMAT = 1
# Chosen on works that write 暦 and 歴 but have too few samples to make a profile.
ENCODER_C, NEIGHBOUR_C, NEIGHBOUR_SHARE = 0.02, 3.0, 0.25
_ARRAYS = ("columns", "weights", "bias")


@dataclass(frozen=True, eq=False)
class Chooser:
    """The weighted mean of two regressions: on several layers side by side, and on neighbouring graphs."""

    layers: list[int]
    on_layers: Linear
    on_neighbours: Linear

    @classmethod
    def train(cls, materials: Sequence[Material], layers: list[int]) -> "Chooser":
        forms, kinds = np.concatenate([material.forms for material in materials]), materials[0].kinds
        vectors = np.vstack([_side_by_side(material, layers) for material in materials])
        mean, scale = vectors.mean(0), (vectors.std(0) + 1e-3) * np.sqrt(len(layers))
        scaled = fit((vectors - mean) / scale, forms, kinds, ENCODER_C)
        weights = scaled.weights / scale[:, None]
        neighbours = neighbour_features([place for material in materials for place in material.around])
        on_layers = Linear(scaled.columns, weights, scaled.bias - mean @ weights)
        return cls(layers, on_layers, fit(neighbours, forms, kinds, NEIGHBOUR_C))

    def probabilities(self, passages: Passages) -> np.ndarray:
        by_layers = self.on_layers.logits(_side_by_side(passages, self.layers))
        by_neighbours = self.on_neighbours.logits(neighbour_features(passages.around))
        return scipy.special.softmax(
            (1 - NEIGHBOUR_SHARE) * by_layers + NEIGHBOUR_SHARE * by_neighbours, axis=1
        )

    def to_bytes(self) -> bytes:
        parts = {"layers": self.on_layers, "neighbours": self.on_neighbours}
        arrays = {f"{part}_{name}": getattr(model, name) for part, model in parts.items() for name in _ARRAYS}
        buffer = io.BytesIO()
        np.savez_compressed(buffer, allow_pickle=False, format=FORMAT, layers=self.layers, **arrays)
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Chooser":
        arrays = np.load(io.BytesIO(data))
        if arrays["format"] != FORMAT:
            raise BadInput("This convention was stored by another version of Jiaokan. Run the probes again.")
        models = (
            Linear(*(arrays[f"{part}_{name}"] for name in _ARRAYS)) for part in ("layers", "neighbours")
        )
        return cls(arrays["layers"].tolist(), *models)


def _side_by_side(passages: Passages, layers: list[int]) -> np.ndarray:
    return np.hstack([passages.vectors[layer] for layer in layers])


def _part(material: Material, rows: np.ndarray) -> Material:
    around = [material.around[row] for row in rows]
    vectors = {layer: values[rows] for layer, values in material.vectors.items()}
    return Material(
        around, vectors, material.chosen[rows], material.forms[rows], material.kinds, material.read_as
    )


def held_out(materials: Sequence[Material], works: Sequence[str], layers: list[int]) -> list[np.ndarray]:
    """Each material's probabilities from a chooser that saw nothing of its work.

    Where there is only one work, each tenth of the book is left out in turn instead.
    """
    if len(set(works)) > 1:
        without = {
            work: Chooser.train(
                [m for m, other in zip(materials, works, strict=True) if other != work], layers
            )
            for work in set(works)
        }
        return [
            without[work].probabilities(material) for material, work in zip(materials, works, strict=True)
        ]
    return [
        np.vstack(
            [
                Chooser.train([_part(material, train)], layers).probabilities(_part(material, test))
                for train, test in folds(len(material.forms), None)
            ]
        )
        for material in materials
    ]


def where_it_acts(probabilities: np.ndarray, forms: np.ndarray, threshold: float) -> tuple[int, int]:
    """At how many samples the chooser is this sure, and at how many of those it agrees with the scribe."""
    acts = probabilities.max(1) >= threshold
    return int(acts.sum()), int((probabilities.argmax(1) == forms)[acts].sum())
