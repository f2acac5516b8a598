"""One row of the atlas: its works, what the tables say of it, and its places in both witnesses."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from django.http import Http404
from django.urls import reverse

from corpus.collation.engine.apparatus.kinds import Evidence
from corpus.collation.services.wording import explained, source_names
from corpus.editions.models import Edition
from corpus.editions.services.display import passage_html
from corpus.engine.graphs import encode, split
from corpus.reading.services.places import locus
from variants.substitutions.engine.changes import LONGEST_WORD
from variants.substitutions.engine.survey import Places, Tallies
from variants.substitutions.models import Survey
from variants.substitutions.services.listing import Listing
from variants.substitutions.services.surveying import Pairing, table_judge

CONTEXT = 10


class InWork(NamedTuple):
    pairing: Pairing
    places: int
    uses: int
    """Of the source, if it is one graph, in the text that was compared."""


class Substitution(Sequence[dict[str, Any]]):
    """Its places in the listing's works, from the work that has most. Only those asked for are read."""

    def __init__(self, listing: Listing, source: str, target: str, sheet: tuple[str, str]) -> None:
        atlas, self.words = listing.atlas, (split(source), split(target))
        row = atlas.find(listing.sheets.index(sheet), *self.words) if sheet in listing.sheets else None
        rows = atlas.rows(replace(listing.choice, graphs=self.words[0], least=1))
        if row is None or row not in rows.ids:
            raise Http404
        [self.row] = listing.described(rows.only(rows.ids == row))
        self.in_works = [
            InWork(listing.surveyed[survey], *figures) for survey, *figures in atlas.entries(row)
        ]
        self.chosen = [one for one in self.in_works if listing.work in ("", one.pairing.work)]

    def from_the_tables(self) -> list[str]:
        """Each thing that a dictionary or the lexicon says of its graphs, with the source."""
        pairs = zip(*self.words, strict=False) if len(self.words[0]) == len(self.words[1]) else ()
        found: list[Evidence] = [
            one for a, b in pairs if a != b for one in table_judge().graphs(a, b).evidence
        ]
        return explained(found, source_names())

    def __len__(self) -> int:
        return sum(one.places for one in self.chosen)

    def __getitem__(self, index: Any) -> Any:
        if not isinstance(index, slice):
            return self[index : index + 1][0]
        start, end, _ = index.indices(len(self))
        found = []
        for one in self.chosen:
            if start < one.places and end > 0:
                found += self.places_in(one.pairing, slice(max(start, 0), end))
            start, end = start - one.places, end - one.places
        return found

    def places_in(self, pairing: Pairing, part: slice = slice(None)) -> list[dict[str, Any]]:
        stored = Survey.objects.filter(pk=pairing.alignment, digest=pairing.digest)
        if not (survey := stored.select_related("alignment__base__work", "alignment__other__work").first()):
            return []
        tallies = Tallies.from_bytes(survey.packed_tallies)
        wanted = np.hstack([np.pad(encode(word), (0, LONGEST_WORD - len(word))) for word in self.words])
        is_wanted = np.repeat((tallies.words == wanted).all(axis=1), tallies.figures[:, 0])
        editions = (survey.alignment.base, survey.alignment.other)[:: -1 if survey.is_reversed else 1]
        page = reverse("compare", args=[pairing.work, pairing.source, pairing.target])
        return [
            {
                "work": pairing.work,
                "title": pairing.title,
                "is_sample": pairing.is_sample,
                "from": _reading(editions[0], start, start + len(self.words[0])),
                "to": _reading(editions[1], other_start, other_start + len(self.words[1])),
                "page": f"{page}?{editions[0].place_query(start, start + len(self.words[0]))}",
            }
            for start, other_start in Places.from_bytes(survey.packed_places).starts[is_wanted][part].tolist()
        ]


def _reading(edition: Edition, start: int, end: int) -> dict[str, Any]:
    text = edition.text
    return {
        "witness": edition.witness,
        "start": start,
        "left": text.wording(start - CONTEXT, start),
        "text": text.wording(start, end),
        "right": text.wording(end, end + CONTEXT),
        "locus": locus(edition, start, end),
        "page": edition.passage_url(start, end),
        "html": lambda: passage_html(text, start - CONTEXT, end + CONTEXT, start, end),
        "is_kanripo": edition.is_kanripo,
    }
