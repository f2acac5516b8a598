"""暦 or 歴, leaving one work out: the paper's probe beside the normaliser's model."""

from collections.abc import Sequence

import numpy as np

from benchmarks.probes_samples import CALENDAR, combinations
from variants.probes.chooser import NEIGHBOUR_C, held_out, where_it_acts
from variants.probes.loading import corpus_reader
from variants.probes.material import Material
from variants.probes.neighbours import neighbour_features
from variants.probes.options import DEFAULT_THRESHOLD
from variants.probes.regression import cross_validate, fit


def compare_approaches(materials: Sequence[Material], works: Sequence[str], layers: list[int]) -> np.ndarray:
    """Print each approach's accuracy, as a mean over works, and return the chooser's for each work."""
    forms = np.concatenate([material.forms for material in materials])
    work_of = np.repeat(works, [len(material.forms) for material in materials])
    splits = [(np.flatnonzero(work_of != w), np.flatnonzero(work_of == w)) for w in sorted(set(works))]

    def show(name: str, guesses: np.ndarray) -> np.ndarray:
        by_work = np.array([(guesses == forms)[test].mean() for _, test in splits])
        overall = np.mean(guesses == forms)
        print(f"  {name:30} mean {by_work.mean():.1%}  least {by_work.min():.1%}  all samples {overall:.1%}")
        return by_work

    majority, by_neighbours = np.empty_like(forms), np.empty_like(forms)
    around = neighbour_features([place for material in materials for place in material.around])
    for train, test in splits:
        majority[test] = np.bincount(forms[test]).argmax()
        by_neighbours[test] = fit(around[train], forms[train], 2, NEIGHBOUR_C).logits(around[test]).argmax(1)
    show("the work's commonest form", majority)
    show("neighbours alone", by_neighbours)
    last = np.vstack([material.vectors[layers[-1]] for material in materials])
    show("the paper's probe, last layer", cross_validate(last, forms, 2, splits).argmax(1))
    probabilities = np.vstack(held_out(materials, works, layers))
    by_work = show("three layers and neighbours", probabilities.argmax(1))
    for threshold in (0.8, DEFAULT_THRESHOLD, 0.95):
        acts, right = where_it_acts(probabilities, forms, threshold)
        print(f"    at {threshold}: acts on {acts / len(forms):.1%}, right in {right / max(acts, 1):.1%}")
    return by_work


def main() -> None:
    reader, found = corpus_reader(), [one for one in combinations() if one.targets == CALENDAR]
    materials, works = [one.material(reader) for one in found], [one.work for one in found]
    print(f"{len(set(works))} works, {sum(len(material.forms) for material in materials)} samples")
    by_work = compare_approaches(materials, works, reader.spread_layers)
    print(", ".join(f"{work} {share:.1%}" for work, share in zip(sorted(set(works)), by_work, strict=True)))


if __name__ == "__main__":
    main()
