"""Normalise a text with the site's dictionaries and with what its probes have learnt.

`works` are those that whoever asks may see.
"""

from functools import partial
from itertools import combinations
from typing import IO, Any

import numpy as np
from django.db.models import QuerySet

from common.errors import BadInput
from common.files.decoding import typed_or_uploaded
from common.progress import N_
from common.reporter import Reporter
from corpus.dictionaries.models import Dictionary
from corpus.dictionaries.services.lookup import dictionary_table
from corpus.editions.models import Edition, Work
from corpus.engine.graphs import GRAPH
from corpus.engine.text import Text
from variants.normaliser.engine.deciding import Rule, normalise
from variants.normaliser.engine.result import Normalised
from variants.probes.engine.standard_forms import standard_forms
from variants.probes.models import NO_CONVENTION, POOLED, Distinction
from variants.probes.services.conventions import meaningful_in

VISITOR_LIMIT = 50_000
STAFF_LIMIT = 1_000_000
COMMAND_LIMIT = 10_000_000
"""These count characters, punctuation included."""


def text_to_normalise(text: str, file: IO[bytes] | None, encoding: str, limit: int) -> str:
    if not GRAPH.search(text := typed_or_uploaded(text, file, encoding, limit)):
        raise BadInput("There is no Chinese text to normalise.")
    return text


def works_with_conventions(works: QuerySet[Work]) -> QuerySet[Work]:
    return works.filter(distinctions__offered=True).distinct()


def check_settings(works: QuerySet[Work], convention: str, threshold: float) -> None:
    if not 0.5 <= threshold <= 1:
        raise BadInput("The threshold must lie between 0.5 and 1.")
    if (
        convention not in (POOLED, NO_CONVENTION)
        and not works_with_conventions(works).filter(pk=convention).exists()
    ):
        raise BadInput(
            "No convention has been learnt from {work}. Probe it first, or choose the pooled one.",
            work=convention,
        ).about("convention")


def edition_range(edition: Edition, juan: str = "") -> tuple[int, int]:
    if not juan:
        return 0, edition.length
    labels = [label.lstrip("0") for label in edition.text.juan.labels]
    if juan.lstrip("0") not in labels:
        raise BadInput("{edition} has no juan {juan}.", edition=edition, juan=juan).about("juan")
    return edition.text.juan_range(labels.index(juan.lstrip("0")))


def find_edition(works: QuerySet[Work], work: str, witness: str) -> Edition:
    if not (edition := Edition.objects.filter(work__in=works, work=work, witness=witness).first()):
        raise BadInput("There is no witness {witness} of {work}.", work=work, witness=witness)
    return edition


def normalise_edition(
    reporter: Reporter, works: QuerySet[Work], work: str, witness: str, juan: str, **settings: Any
) -> Normalised:
    edition = find_edition(works, work, witness)
    start, end = edition_range(edition, juan)
    result = normalise_text(reporter, works, edition.text.punctuated(start, end), **settings)
    result.method["edition"] = {
        "work": work,
        "witness": witness,
        "juan": juan,
        "start": start,
        "revision": edition.revision,
        "digest": edition.digest,
        "is_sample": edition.work.is_sample,
        "credit": edition.credit,
    }
    return result


def normalise_text(
    reporter: Reporter, works: QuerySet[Work], text: str, convention: str, threshold: float
) -> Normalised:
    check_settings(works, convention, threshold)
    reporter.progress(0, 1, N_("Normalising"))
    table, used = dictionary_table(), list[Distinction]()
    learnt = Distinction.objects.filter(offered=True, work=None if convention == POOLED else convention)
    rules = [
        Rule(
            convention, row.sources, standard_forms(row.targets, table), partial(_choose, reporter, row, used)
        )
        for row in learnt
        if convention != NO_CONVENTION
    ]
    result = normalise(text, table, rules, _kept_apart(works), threshold)
    result.method = {
        "convention": convention,
        "threshold": threshold,
        "dictionaries": dict(Dictionary.objects.values_list("key", "digest")),
        "distinctions": [
            {
                "targets": row.targets,
                "works": sorted({score["work"] for score in row.held_out}),
                "out_of_date": row.out_of_date,
                **row.method,
            }
            for row in used
        ],
    }
    return result


def _kept_apart(works: QuerySet[Work]) -> dict[frozenset[str], str]:
    """Each pair of forms that some work uses in different senses, with one such work."""
    return {
        frozenset(pair): work for targets, work in meaningful_in(works) for pair in combinations(targets, 2)
    }


def _choose(
    reporter: Reporter, distinction: Distinction, used: list[Distinction], text: Text, positions: list[int]
) -> np.ndarray:
    # A text that needs only the table never waits for the encoder or for scikit-learn.
    from variants.probes.engine.chooser import Chooser
    from variants.probes.services.encoder import private_reader

    reporter.progress(0, 1, N_("Loading the encoder"))
    method, chooser = distinction.method, Chooser.from_bytes(bytes(distinction.chooser))
    reader = private_reader(method["encoder"])
    if reader.embedder.fingerprint != method["weights"]:
        raise BadInput("The encoder {name} has changed. Run the probes again.", name=method["encoder"])
    used.append(distinction)
    return chooser.probabilities(
        reader.passages(
            text, positions, method["context"], chooser.layers, method["read_as"], reporter.progress
        )
    )
