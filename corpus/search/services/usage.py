"""How terms are used: compared over time and across categories, and with what they keep company."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any
from urllib.parse import urlencode

import numpy as np
import scipy
from django.urls import reverse

from common.errors import BadInput
from common.web.api import read_options
from corpus.engine.graphs import spell
from corpus.search.engine.census import Census, numbered
from corpus.search.engine.collocates import Reference, Words, collocates
from corpus.search.engine.matching import Matcher
from corpus.search.engine.query import parse
from corpus.search.serializers import SIDES, SearchQuerySerializer
from corpus.search.services.concordance import Concordance
from corpus.search.services.facets import FACETS, Scope
from corpus.search.services.finding import standard_forms
from corpus.search.services.library import Library
from jobs.services.aside import hand_over

MAX_TERMS = 6
LEAST_TO_WARN = 2
"""One place is always from one work, and its interval says enough."""
COMPARISON_COLUMNS = (
    "by", "value", "term", "places", "places_searched", "per_million", "low", "high", "count",
    "mostly_from", "url",
)  # fmt: skip
COLLOCATE_COLUMNS = ("side", "graph", "places", "expected", "log_likelihood", "url")
_NARROWING = ("q", "exact", "near", "within", "exclude", "off", "spelling", "set", *FACETS)


def search_url(options: Mapping[str, Any], **changes: Any) -> str:
    """The search page with the same hits as these options."""
    asked = {name: options[name] for name in _NARROWING if options.get(name)}
    if options.get("near") or options.get("exclude"):
        asked["within"] = options["within"]
    else:
        asked.pop("within", None)
    return f"{reverse('search')}?{urlencode(asked | changes, doseq=True)}"


def terms_of(options: Mapping[str, Any]) -> list[str]:
    terms = list(dict.fromkeys(options["term"]))
    if not 1 <= len(terms) <= MAX_TERMS:
        raise BadInput("Give from one to {limit} terms to compare.", limit=MAX_TERMS)
    for term in terms:
        if signs := parse(term).ignored:
            raise BadInput("“{signs}” is not an operator. Write | for “or”.", signs=signs)
    return terms


def compare(options: Mapping[str, Any], library: Library) -> dict[str, Any]:
    """`options` are those that `ComparisonQuerySerializer` validates."""
    usual, matcher = read_options(SearchQuerySerializer, {}), Matcher(library.index, hand_over)
    scope, terms, others = Scope(library, options), [], []
    for term in terms_of(options):
        found = Concordance({**usual, **options, "q": term}, library, matcher)
        terms.append((found.query.text, found.census))
        others.append(
            [
                [form["typed"], form["found"]]
                for form in found.variants()
                if form["is_another_word"] and form["on"]
            ]
        )
    sizes = library.counterparts().sizes
    sizes = sizes[scope.cells[sizes.labels]]

    def rows(facet: str) -> list[dict[str, Any]]:
        field = library.fields.get(facet)
        values, of_cell = (field.values, field.of_cell.ravel()) if field else ([""], scope.cells * 0)
        searched = sizes.labelled(of_cell[sizes.labels]).by_label(len(values))[1]
        rates = [_rates(library, census, of_cell, searched) for *_, census in terms]
        listed = []
        for n in np.flatnonzero(searched).tolist() if field else [0]:
            base = search_url(options, **({facet: values[n]} if field else {}))
            own = [
                {
                    "term": text,
                    **rate[n],
                    "url": f"{base}{'' if base.endswith('?') else '&'}{urlencode({'q': text})}",
                }
                for (text, *_), rate in zip(terms, rates, strict=True)
            ]
            listed.append({"value": values[n], "places_searched": int(searched[n]), "terms": own})
        return listed

    [whole] = rows("")
    return {
        "terms": [rate | {"other_words": own} for rate, own in zip(whole["terms"], others, strict=True)],
        "places_searched": whole["places_searched"],
        "unindexed": library.unindexed,
        "by_dynasty": rows("dynasty"),
        "by_category": rows("category"),
    }


def _rates(library: Library, census: Census, of_cell: Any, searched: Any) -> list[dict[str, Any]]:
    """A term's rate under each value of a facet."""
    values, works = of_cell[census.labels], library.fields["work"]
    hits, places = census.labelled(values).by_label(len(searched))
    scale = 1e6 / np.maximum(searched, 1)
    low = np.where(places > 0, scipy.special.gammaincinv(np.maximum(places, 1), 0.025), 0) * scale
    high = scipy.special.gammaincinv(places + 1, 0.975) * scale
    pairs, numbers = numbered(values * len(works.values) + works.of_cell.ravel()[census.labels])
    own, (value, work) = census.labelled(numbers).by_label(len(pairs))[1], np.divmod(pairs, len(works.values))
    leading = {
        int(value[n]): {
            "work": (name := works.values[work[n]]),
            "title": library.titles[name],
            "places": int(own[n]),
        }
        for n in np.flatnonzero((2 * own > places[value]) & (own >= LEAST_TO_WARN))
    }
    return [
        {
            "count": int(hits[n]),
            "places": int(places[n]),
            "per_million": float(places[n] * scale[n]),
            "interval": [float(low[n]), float(high[n])],
            "mostly_from": leading.get(n),
        }
        for n in range(len(searched))
    ]


def comparison_rows(compared: Mapping[str, Any], site: str = "") -> Iterator[list[Any]]:
    """In COMPARISON_COLUMNS."""
    for facet in ("dynasty", "category"):
        for row in compared[f"by_{facet}"]:
            for rate in row["terms"]:
                rates = (round(value, 3) for value in (rate["per_million"], *rate["interval"]))
                leading = rate["mostly_from"]["work"] if rate["mostly_from"] else ""
                counts = (rate["places"], row["places_searched"], *rates, rate["count"])
                yield [facet, row["value"], rate["term"], *counts, leading, site + rate["url"]]


def collocates_of(concordance: Concordance, limit: int) -> dict[str, Any]:
    """The likeliest on each side, within the `span` of the search's options."""
    library, options, listed = concordance.library, concordance.options, concordance.listed
    words = standard_forms(library.index, options["exact"])
    reference = _reference(library, concordance.scope.cells.tobytes(), words)
    sides: dict[str, list[dict[str, Any]]] = {side: [] for side in SIDES}
    for side in SIDES if len(reference.codes) else ():
        found = collocates(listed.hits, listed.order, listed.census.groups, side, options["span"], reference)
        base = search_url(options, side=side, span=options["span"], sort=side)
        for code, *figures in found[:limit]:
            graph = spell(code, library.index.spellings)
            row = (graph, *figures, f"{base}&{urlencode({'beside': graph})}")
            sides[side].append(dict(zip(COLLOCATE_COLUMNS[1:], row, strict=True)))
    counts = {"count": concordance.count, "places": concordance.places, "unindexed": library.unindexed}
    return {"query": concordance.query.text, "span": options["span"], **counts, **sides}


@lru_cache(maxsize=8)
def _reference(library: Library, cells: bytes, words: Words) -> Reference:
    """Each cell counts for the share of it that no earlier witness has, so that a work counts once."""
    sizes, graphs = library.counterparts().sizes, library.index.cell_sizes.ravel()
    sizes = sizes[np.frombuffer(cells, bool)[sizes.labels]]
    first = sizes[sizes.leading]
    shares = np.bincount(first.labels, first.weights, len(graphs)) / np.maximum(graphs, 1)
    return Reference(*library.counterparts().frequencies(shares), words)


def collocate_rows(found: Mapping[str, Any], site: str = "") -> Iterator[list[Any]]:
    """In COLLOCATE_COLUMNS."""
    for side in SIDES:
        for one in found[side]:
            figures = (round(one[name], 2) for name in ("expected", "log_likelihood"))
            yield [side, one["graph"], one["places"], *figures, site + one["url"]]
