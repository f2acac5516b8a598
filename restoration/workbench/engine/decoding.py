"""From probabilities of single graphs to readings of whole gaps."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from statistics import fmean

import numpy as np
import scipy

from common.progress import N_, Progress, silent
from restoration.inscriptions.engine.tokens import GAP, LOSS, Line, is_legible, unpunctuated
from restoration.restorers.engine.concordance import EDGE, Concordance
from restoration.restorers.engine.formula import FormulaModel, estimate
from restoration.restorers.engine.prediction import Predictor, Query
from restoration.restorers.engine.words import Reading

WHOLE = 96  # a text up to this length is shown whole, so that its gaps share one pass of the encoder
CONTEXT = 32  # of a longer one, this many tokens on each side of a gap
BATCH = 16  # runs
LONGEST_LOSS = 8
PRIOR = 0.8 ** np.arange(LONGEST_LOSS)  # how common each length of loss is taken to be
ALIGNED, COUNTED = 0.63, 0.36  # the weights of two kinds of evidence for a length, fitted on held-out losses
HOPELESS = 0.005  # a partial reading this much less likely than the best is dropped


@dataclass(frozen=True)
class Run:
    """Consecutive lost graphs in a line, to be read from the first of them or `backwards` from the last."""

    line: tuple[str, ...]
    start: int
    length: int
    backwards: bool = False

    def query(self, begun: Sequence[str]) -> Query:
        """Ask for the next graph, given those read so far in the order of reading."""
        lost = self.ordered([*begun, *[GAP] * (self.length - len(begun))])
        line = (*self.line[: self.start], *lost, *self.line[self.start + self.length :])
        at = self.start + (self.length - 1 - len(begun) if self.backwards else len(begun))
        if len(line) <= WHOLE:
            return line, at
        first, last = max(at - CONTEXT, 0), at + CONTEXT + 1
        return line[first:last], at - first

    def ordered(self, graphs: Sequence[str]) -> tuple[str, ...]:
        """From the order of the text to that of reading, or back."""
        return tuple(graphs[::-1] if self.backwards else graphs)

    @property
    def ways(self) -> list["Run"]:
        return [self, replace(self, backwards=True)] if self.length > 1 else [self]


def search(
    model: Predictor, runs: Sequence[Run], width: int, count: int, progress: Progress = silent
) -> list[list[Reading]]:
    """The likeliest readings of each run, read from both ends with half the beam for each.

    A reading has the mean of its two probabilities, so a name at one end cannot hide a formula at the other.
    """
    found = iter(beams(model, [way for run in runs for way in run.ways], max(width // 2, 1), count, progress))
    readings = []
    for run in runs:
        pooled: dict[tuple[str, ...], float] = defaultdict(float)
        for graphs, probability in (reading for _ in run.ways for reading in next(found)):
            pooled[graphs] += probability / len(run.ways)
        readings.append(sorted(pooled.items(), key=lambda reading: -reading[1])[:count])
    return readings


def beams(
    model: Predictor, runs: Sequence[Run], width: int, count: int, progress: Progress = silent
) -> list[list[Reading]]:
    """Beam search of each run from one end. All runs advance together, in one batch a step."""
    found: list[list[Reading]] = [[((), 1.0)] for _ in runs]
    done, total = 0, sum(run.length for run in runs)
    for step in range(max((run.length for run in runs), default=0)):
        active = [number for number, run in enumerate(runs) if run.length > step]
        for part in (active[at : at + BATCH] for at in range(0, len(active), BATCH)):
            progress(done, total, N_("Restoring"))
            rows = iter(model.predict([runs[n].query(begun) for n in part for begun, _ in found[n]]))
            for number in part:
                longer = []
                for begun, probability in found[number]:
                    for graph, chance in next(rows).best(max(count, width)):
                        longer.append(((*begun, graph), probability * chance))
                longer.sort(key=lambda reading: -reading[1])
                promising = [reading for reading in longer[:width] if reading[1] >= HOPELESS * longer[0][1]]
                found[number] = longer if runs[number].length == step + 1 else promising
            done += len(part)
    return [[(run.ordered(g), p) for g, p in beam] for run, beam in zip(runs, found, strict=True)]


def chained(model: Predictor, run: Run, graphs: Sequence[str]) -> float:
    """The probability of one reading, from one end. An unknown graph makes it 0."""
    graphs = run.ordered(graphs)
    predictions = model.predict([run.query(graphs[:known]) for known in range(len(graphs))])
    return math.prod(prediction.of(graph) for prediction, graph in zip(predictions, graphs, strict=True))


def likelihood(model: Predictor, run: Run, graphs: Sequence[str]) -> float:
    """The probability of one reading, as a search that dropped nothing would give it."""
    return fmean(chained(model, way, graphs) for way in run.ways)


def lengths(formula: FormulaModel, before: Line, after: Line) -> np.ndarray:
    """The probability that a loss is 1, 2, ... graphs long, which a masked model must be told."""
    aligned = formula.stretches.support(before, after, LONGEST_LOSS)
    counted = np.log(counted_lengths(formula.bare, before, after) + 1e-300)
    return scipy.special.softmax(np.log(PRIOR) + ALIGNED * aligned + COUNTED * counted)


def counted_lengths(bare: Concordance, before: Line, after: Line, width: int = 12) -> np.ndarray:
    """For each length, how well the text, carried on from the left by counts, leads into what follows."""
    left, right = unpunctuated(before)[-3:], unpunctuated(after)
    following = list(takewhile(is_legible, right[:3]))
    beam: list[tuple[list[str], float]] = [(left, 1.0)]
    # What the beam drops is carried on as a text of unknown graphs, of which nothing can be said.
    vague = _leads_into(bare, [LOSS], following, not right)
    weights = []
    for _ in range(LONGEST_LOSS):
        longer = []
        for begun, probability in beam:
            row = _next(bare, begun)
            for at in np.argsort(-row)[:width]:
                longer.append(([*begun, bare.inventory.graphs[at]], probability * float(row[at])))
        beam = sorted(longer, key=lambda reading: -reading[1])[:width]
        dropped = max(1 - sum(probability for _, probability in beam), 0.0)
        weights.append(dropped * vague + sum(p * _leads_into(bare, b, following, not right) for b, p in beam))
    return np.array(weights)


def _next(bare: Concordance, begun: list[str]) -> np.ndarray:
    return estimate(bare, bare.context([*begun, GAP], len(begun)), right=0)[0]


def _leads_into(bare: Concordance, begun: list[str], following: list[str], ends: bool) -> float:
    if ends:
        last = bare.graphs == bare.inventory.numbers.get(begun[-1], -1)
        final = bare.around[1] == EDGE
        return float((np.sum(last & final) + final.mean()) / (last.sum() + 1))
    probability = 1.0
    for known, graph in enumerate(following):
        if graph in bare.inventory.numbers:
            probability *= float(_next(bare, [*begun, *following[:known]])[bare.inventory.numbers[graph]])
    return probability
