from typing import Any

import numpy as np
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe

from corpus.collation import ribbons
from corpus.collation.comparison import Comparison
from corpus.collation.places import Place, citation, find_place, locus
from corpus.collation.spreads import KIND_NAMES, Spread, paragraphs
from corpus.graphs import LACUNAE
from corpus.models import Edition

LINKED_GRAPHS = 30
SEARCHED_GRAPHS = 200
DISPLAY = {"view": "apparatus", "setting": "vertical", "variants": "hide"}


def _edition(work: str, witness: str) -> Edition:
    return get_object_or_404(Edition.objects.select_related("work"), work=work, witness=witness)


def _comparison(work: str, witness: str, other: str) -> Comparison:
    for comparison in Comparison.all_from(_edition(work, witness)):
        if comparison.other.witness == other:
            return comparison
    raise Http404


def _display(request: HttpRequest, *names: str) -> str:
    """The start of a query that carries these choices of display over to another view."""
    return "".join(f"{name}={DISPLAY[name]}&" for name in names if request.GET.get(name) == DISPLAY[name])


def _reading(request: HttpRequest, edition: Edition, place: Place) -> dict[str, Any]:
    """What the reader's frame needs, with one witness or two."""
    start, end = place.passage or place.shown
    position = f"at={start}&to={end}#here" if place.passage else f"juan={place.part.key}"
    address = request.build_absolute_uri(f"{request.path}?{position}")
    graphs = edition.text.graphs(start, min(end, start + SEARCHED_GRAPHS)) if place.passage else []
    return {
        "edition": edition,
        "work": edition.work,
        "place": place,
        "position": _display(request, "setting", "variants") + position,
        "has_pages": bool(edition.text.pages.at(end - 1)),
        "citation": f"{citation(edition, start, end)} {address}",
        "quoted": "".join(graphs),
        "linked_graphs": [graph for graph in dict.fromkeys(graphs) if graph not in LACUNAE][:LINKED_GRAPHS],
        "comparisons": Comparison.all_from(edition),
        "vertical": request.GET.get("setting") == "vertical",
    }


@require_safe
def read(request: HttpRequest, work: str, witness: str) -> HttpResponse:
    edition = _edition(work, witness)
    place = find_place(edition, request.GET.dict())
    context = _reading(request, edition, place) | {"paragraphs": paragraphs(edition, place)}
    return render(request, "collation/read.html", context)


@require_safe
def compare(request: HttpRequest, work: str, witness: str, other: str) -> HttpResponse:
    comparison = _comparison(work, witness, other)
    if not comparison.alignment.aligned:
        return redirect(comparison.map_url())
    place = find_place(comparison.base, request.GET.dict())
    apparatus, variants = request.GET.get("view") == "apparatus", request.GET.get("variants") != "hide"
    spread = Spread(comparison, place, apparatus=apparatus, variants=variants)
    context: dict[str, Any] = _reading(request, comparison.base, place) | {
        "comparison": comparison,
        "spread": spread,
        "variants": variants,
        "swapped_url": f"{comparison.swapped().get_absolute_url()}?{_display(request, *DISPLAY)}",
    }
    if found := spread.other_passage:
        context["other_citation"] = citation(comparison.other, *found)
        context["swapped_url"] += f"at={found[0]}&to={found[1]}#here"
    elif found := comparison.segments.runs.span_in_b(*place.shown):
        context["swapped_url"] += f"at={found[0]}#here"
    return render(request, "collation/compare.html", context)


@require_safe
def collation_map(request: HttpRequest, work: str, witness: str, other: str) -> HttpResponse:
    comparison = _comparison(work, witness, other)
    base, segments = comparison.base, comparison.segments
    runs = segments.runs
    bands = ribbons.bands(segments, np.arange(ribbons.BANDS) * base.length // ribbons.BANDS)
    page = Paginator(runs.block_spans[runs.moved].tolist(), 50).get_page(request.GET.get("page"))
    context = {
        "comparison": comparison,
        "alignment": comparison.alignment,
        "work": base.work,
        "counts": [(kind.key, name, segments.counts[kind.key]) for kind, name in KIND_NAMES.items()],
        "bars": [(band, locus(base, band.start, band.end)) for band in bands],
        "ribbons": [(r, locus(base, r.start, r.end)) for r in ribbons.ribbons(runs)],
        "base_ticks": ribbons.ticks(base.text),
        "other_ticks": ribbons.ticks(comparison.other.text),
        "juan": [
            (base.text.juan.at(band.start) or "1", band)
            for band in ribbons.bands(segments, np.append(0, base.text.juan.starts))
        ],
        "page": page,
        "moves": [
            (start, end, end - start, locus(base, start, end), locus(comparison.other, *there))
            for start, end, *there in page
        ],
    }
    return render(request, "collation/map.html", context)


def tei_response(comparison: Comparison) -> StreamingHttpResponse:
    name = f"{comparison.base.work_id}-{comparison.base.witness}-{comparison.other.witness}.xml"
    return StreamingHttpResponse(
        comparison.tei(),
        content_type="application/tei+xml; charset=utf-8",
        headers={"Content-Disposition": str(content_disposition_header(True, name))},
    )


@require_safe
def tei(request: HttpRequest, work: str, witness: str, other: str) -> StreamingHttpResponse:
    return tei_response(_comparison(work, witness, other))
