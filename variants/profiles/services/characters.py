"""All that the site knows of one character."""

from collections import defaultdict
from typing import Any

from django.db.models import F, Q

from common.web.api import read_options
from corpus.collation.models import Alignment
from corpus.dictionaries.models import Attestation, Headword
from corpus.dictionaries.services.lookup import dictionary_table, source_labels
from corpus.editions.models import Edition, visible
from corpus.engine.graphs import LACUNAE, is_graph
from corpus.engine.variants.taboos import taboos_on
from corpus.glosses.services.variants import variants_offered
from corpus.search.serializers import SearchQuerySerializer
from corpus.search.services.concordance import Concordance
from corpus.search.services.library import open_library

FORMS_COUNTED = 5
_OF_ALIGNMENT = {
    "work": "work_id",
    "title": "work__title",
    "is_sample": "work__is_sample",
    "base": "base__witness",
    "revision": "base__revision",
    "other": "other__witness",
}


def is_character(text: str) -> bool:
    return is_graph(text) and text not in LACUNAE


def describe_character(graph: str, user: Any, most_works: int | None = None) -> dict[str, Any]:
    """Each variant lists the works that attest it, or only so many."""
    labels, table = source_labels(), dictionary_table()
    attested = _attestations(graph, user)
    variants: list[dict[str, Any]] = [
        {
            "graph": other,
            "distinct": table.distinct(graph, other),
            "places": sum(row.places for row in attested[other]),
            "works": list(map(_attesting, attested[other][:most_works])),
            "work_count": len({row.work for row in attested[other]}),
            "is_cut": len(attested[other][:most_works]) < len(attested[other]),
            "links": [
                {
                    "source": link.source,
                    "name": labels.get(link.source, link.source),
                    "detail": link.detail,
                    "standard": link.standard if link.directed else None,
                }
                for link in links
            ],
        }
        for other, links in variants_offered(graph).items()
    ]
    variants.sort(key=lambda variant: (-variant["places"], -len(variant["links"]), variant["graph"]))
    in_use = [variant["graph"] for variant in variants if variant["places"]]
    standard = table.standard(graph)
    entries = Headword.objects.filter(graph=graph).values_list("dictionary_id", "entry")
    return {
        "graph": graph,
        "code_points": [f"U+{ord(point):04X}" for point in graph] if len(graph) <= 2 else [],
        "standard": standard.standard if standard else None,
        "entries": [{"dictionary": labels.get(key, key), "entry": entry} for key, entry in entries],
        "taboos": [{"graph": taboo.graph, "person": taboo.person} for taboo in taboos_on(graph)],
        "variants": variants,
        **_use_by_dynasty([graph, *in_use][:FORMS_COUNTED], user),
    }


def _attestations(graph: str, user: Any) -> dict[str, list[Any]]:
    """By variant, the works whose witnesses set it against the graph, most often first."""
    rows = Attestation.objects.filter(Q(first=graph) | Q(second=graph), visible(user, "alignment__work__"))
    named = rows.annotate(**{name: F(f"alignment__{field}") for name, field in _OF_ALIGNMENT.items()})
    found = defaultdict(list)
    fields = ("first", "second", "places", "example_at", *_OF_ALIGNMENT)
    for row in named.order_by("-places", "work", "pk").values_list(*fields, named=True):
        found[row.second if row.first == graph else row.first].append(row)
    return found


def _attesting(row: Any) -> dict[str, Any]:
    base, other = Edition(witness=row.base, revision=row.revision), Edition(witness=row.other)
    return {
        "work": row.work,
        "title": row.title,
        "is_sample": row.is_sample,
        "places": row.places,
        "example": Alignment(work_id=row.work, base=base, other=other).compare_url(row.example_at),
    }


def _use_by_dynasty(forms: list[str], user: Any) -> dict[str, Any]:
    library = open_library(user)
    use = []
    for form in forms:
        options = read_options(SearchQuerySerializer, {"q": form, "exact": True, "collection": ["editions"]})
        use.append({"graph": form, "dynasties": Concordance(options, library).tally.by_dynasty()})
    return {"use": use, "use_is_complete": not library.missing}
