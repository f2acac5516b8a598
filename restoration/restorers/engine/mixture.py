"""Several models as one, with weights fitted so that its probabilities come true as often as they say."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import scipy

from restoration.restorers.engine.prediction import Inventory, Prediction, Predictor, Query

CANDIDATES = 64
FLOOR = 1e-5
CAUTION = 2.0  # pulls the weights towards the plain mean, which matters when few lines are held out


@dataclass
class Opinions:
    """What the members say of one gap. `features` has a row for each candidate, and a last for the rest."""

    inventory: Inventory
    strangers: list[str]
    mean: np.ndarray
    candidates: np.ndarray
    features: np.ndarray


class Mixture:
    """A candidate's score is a weighted sum of the logs of the members' probabilities and of their mean.

    So one model can veto what another proposes, and agreement counts for more than either alone.
    """

    def __init__(self, members: Sequence[Predictor], weights: Sequence[float] | None = None) -> None:
        self.members = members
        self.weights = np.array(weights or [1.0] + [0.0] * (len(members) + 1))
        self._union = lru_cache(1)(_union)

    def predict(self, queries: Sequence[Query]) -> list[Prediction]:
        predictions = []
        for said in self._opinions(queries):
            chances, row = scipy.special.softmax(said.features @ self.weights), said.mean
            row[said.candidates] = 0
            row *= chances[-1] / (row.sum() + 1e-30)
            row[said.candidates] = chances[:-1]
            row /= row.sum()
            known = len(said.inventory)
            strangers = dict(zip(said.strangers, row[known:].tolist(), strict=True))
            predictions.append(Prediction(said.inventory, row[:known], strangers))
        return predictions

    def fitted(self, exercises: Iterable[Sequence[tuple[Query, str]]]) -> "Mixture":
        """The weights under which the answers are likeliest. No member may have seen these lines."""
        tables, answers = [], []
        for cases in exercises:
            for said, (_, answer) in zip(self._opinions([q for q, _ in cases]), cases, strict=True):
                graphs = said.inventory.graphs + said.strangers
                named = [graphs[at] for at in said.candidates]
                tables.append(said.features)
                answers.append(named.index(answer) if answer in named else len(named))
        if not answers:
            return self
        features, right = np.array(tables), (np.arange(len(answers)), np.array(answers))

        def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
            chances, drift = scipy.special.softmax(features @ weights, axis=1), weights - self.weights
            slope = np.einsum("nc,ncf->f", chances, features) - features[right].sum(0)
            return CAUTION * drift @ drift - np.log(chances[right]).sum(), slope + 2 * CAUTION * drift

        return Mixture(
            self.members, scipy.optimize.minimize(loss, self.weights, jac=True, method="L-BFGS-B").x.tolist()
        )

    def _opinions(self, queries: Sequence[Query]) -> list[Opinions]:
        answers = [member.predict(queries) for member in self.members] if queries else []
        return [self._compared(predictions) for predictions in zip(*answers, strict=True)]

    def _compared(self, predictions: Sequence[Prediction]) -> Opinions:
        inventory, columns = self._union(tuple(prediction.inventory for prediction in predictions))
        strangers = sorted({g for each in predictions for g in each.strangers if g not in inventory.numbers})
        numbers = {graph: len(inventory) + at for at, graph in enumerate(strangers)}
        rows = np.zeros((len(predictions), len(inventory) + len(strangers)))
        for row, own, prediction in zip(rows, columns, predictions, strict=True):
            row[own] = prediction.row
            for graph, chance in prediction.strangers.items():
                row[numbers[graph] if graph in numbers else inventory.numbers[graph]] = chance
        mean = rows.mean(0)
        count = min(CANDIDATES, len(inventory))
        candidates = np.argpartition(-mean, count - 1)[:count]
        chances = np.vstack([mean[candidates], rows[:, candidates]]).T
        chances = np.vstack([chances, np.maximum(1 - chances.sum(0), 0)])
        features = np.column_stack([np.log(chances + FLOOR), np.arange(count + 1) == count])
        return Opinions(inventory, strangers, mean, candidates, features)


def _union(inventories: tuple[Inventory, ...]) -> tuple[Inventory, list[np.ndarray]]:
    union = Inventory(sorted({graph for inventory in inventories for graph in inventory.graphs}))
    return union, [np.array([union.numbers[graph] for graph in each.graphs]) for each in inventories]
