"""A small network that weighs the evidence for each candidate. Using it needs no torch."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import scipy

from restoration.inscriptions.engine.glyphnet import GlyphNet
from restoration.inscriptions.engine.tokens import Line
from restoration.restorers.engine.prediction import Prediction, Query
from restoration.restorers.engine.ranker.features import Witnesses

Weights = Mapping[str, Any]


def logits(weights: Weights, of_candidates: Any, of_gaps: Any) -> tuple[Any, Any]:
    """Scores for the candidates, and for "none of them". It takes arrays of numpy or of torch alike."""
    of_candidates = (of_candidates - weights["candidate_mean"]) / weights["candidate_scale"]
    of_gaps = (of_gaps - weights["gap_mean"]) / weights["gap_scale"]
    setting = (of_gaps @ weights["gap"] + weights["gap_bias"])[:, None]
    first = (of_candidates @ weights["first"] + setting).clip(min=0)
    second = (first @ weights["second"] + weights["second_bias"]).clip(min=0)
    scores = second @ weights["last"] + of_candidates @ weights["direct"]
    return scores, setting[:, 0].clip(min=0) @ weights["none"]


class Ranker:
    def __init__(self, lines: Sequence[Line], net: GlyphNet, weights: Weights) -> None:
        self.witnesses, self.weights = Witnesses(lines, net), weights

    def predict(self, queries: Sequence[Query]) -> list[Prediction]:
        found = [self.witnesses.evidence(query) for query in queries]
        # A stored ranker knows only the evidence that there was when it was fitted.
        of_candidates = np.array([e.of_candidates for e in found])[..., : len(self.weights["first"])]
        of_gaps = np.array([e.of_gap for e in found])[..., : len(self.weights["gap"])]
        scores = logits(self.weights, of_candidates, of_gaps)
        known, predictions = self.witnesses.known, []
        for evidence, chances in zip(
            found, scipy.special.softmax(np.concatenate(scores, axis=1), axis=1), strict=True
        ):
            row = evidence.rest
            row[evidence.candidates] = 0
            row *= chances[-1] / (row.sum() + 1e-12)
            row[evidence.candidates] = chances[:-1]
            row /= row[: len(known) + len(evidence.strangers)].sum()
            strangers = {graph: float(row[at]) for graph, at in evidence.strangers.items()}
            predictions.append(Prediction(known, row[: len(known)], strangers))
        return predictions
