"""The trials of a run as the paper's two tables and two curves: the mean and spread over the folds."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from statistics import mean, stdev
from typing import Any

from tagging.experiments import Trial
from tagging.recipes import CURVES, EXPERIMENTS, TASKS, Task, published

Scores = Mapping[str, Sequence[float | None]]
"""By the key of each trial."""


def _cell(scores: Scores, task: Task, experiment: int, percent: int, folds: int) -> dict[str, Any]:
    trials = [
        scores.get(Trial(task, experiment, percent, fold + 1).key, (None, None)) for fold in range(folds)
    ]
    cell = {}
    for name, column in zip(("held_out", "test"), zip(*trials, strict=True), strict=True):
        cell[name] = None if None in column else round(mean(column), 4)
        cell[f"{name}_sd"] = None if None in column else round(stdev(column), 4)
    return cell


def summarise(scores: Scores, folds: int, percents: Sequence[int]) -> dict[str, Any]:
    """With no scores, it gives the published figures alone."""
    return {
        task: {
            "table": [
                {
                    "experiment": number,
                    "features": asdict(recipe),
                    "published": published(task, number),
                    **_cell(scores, task, number, 100, folds),
                }
                for number, recipe in EXPERIMENTS[task].items()
            ],
            "curve": [
                {"experiment": number, "share": percent / 100, **_cell(scores, task, number, percent, folds)}
                for number in CURVES[task]
                for percent in (*percents, 100)
            ],
        }
        for task in TASKS
    }
