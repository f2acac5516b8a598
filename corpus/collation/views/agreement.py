"""Which witnesses agree: a matrix, a tree, and the readings behind a cell."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
import scipy
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_safe

from common.errors import BadInput
from common.web.api import read_options
from corpus.collation.engine.apparatus.agreement import TELLING, Agreement, Tree
from corpus.collation.engine.apparatus.kinds import Kind
from corpus.collation.serializers import CellQuery
from corpus.collation.services.collated import Collated
from corpus.collation.services.wording import KIND_NAMES, OMISSION_OR_ADDITION
from corpus.collation.views.frame import collated_or_404, filters, not_yet, selection_of
from corpus.reading.services.places import locus

LISTED = 50
# The tree fits a circle of this radius, and the names stand just outside it.
RADIUS, LABELS = 170, 190
LEAST_LABELS = 16


@require_safe
def agreement(request: HttpRequest, work: str, witness: str) -> HttpResponse:
    collated, base = collated_or_404(request, work, witness)
    if waiting := not_yet(request, collated, witness):
        return waiting
    selection, cell = selection_of(request), read_options(CellQuery, request.GET)
    selection = selection if "kind" in request.GET else replace(selection, kinds=TELLING)
    found = Agreement(
        collated.apparatus(witness, selection.witnesses).places, selection.kinds, selection.layers
    )
    tree = found.tree()
    names = KIND_NAMES | {Kind.OMISSION: OMISSION_OR_ADDITION}
    context: dict[str, Any] = filters(request, collated, base, selection) | {
        "edition": base,
        "work": base.work,
        "view": "agreement",
        "legend": [
            (kind.key, names[kind], found.counts[kind], kind in selection.kinds)
            for kind in names
            if kind in found.counts
        ],
        "places": sum(found.counts.values()),
        "telling": len(found.rows),
        "names": found.names,
        "matrix": [(a, [_cell(found, a, b) for b in found.names]) for a in found.names],
        "branches": _drawn(tree) if tree else [],
    }
    if cell["a"] or cell["b"]:
        context |= _behind(collated, found, cell, request.GET.get("page"))
    return render(request, "collation/agreement.html", context)


def _cell(found: Agreement, a: str, b: str) -> dict[str, Any] | None:
    if a == b:
        return None
    shared, distance = len(found.shared(a, b)), found.distance(a, b)
    percent = None if distance is None else 100 * shared // (shared + len(found.differing(a, b)))
    return {"other": b, "shared": shared, "percent": percent, "shade": (percent or 0) // 20}


def _drawn(tree: Tree) -> list[dict[str, Any]]:
    lines = tree.lines()
    points = np.array([line[:2] for line in lines])
    points -= (points.min(axis=(0, 1)) + points.max(axis=(0, 1))) / 2
    points *= RADIUS / max(np.linalg.norm(points, axis=2).max(), 1e-9)
    # Witnesses that hardly differ end at one point, so dotted lines lead on to names on a circle.
    # The shortest such lines do not cross.
    leaves = [number for number, line in enumerate(lines) if line[2]]
    angles = np.linspace(0, math.tau, max(len(leaves), LEAST_LABELS), endpoint=False)
    spots = LABELS * np.column_stack([np.cos(angles), np.sin(angles)])
    chosen = scipy.optimize.linear_sum_assignment(np.linalg.norm(points[leaves, 1, None] - spots, axis=2))[1]
    drawn: list[dict[str, Any]] = [
        {"branch": "M{:.1f} {:.1f}L{:.1f} {:.1f}".format(*ends.ravel())} for ends in points
    ]
    for leaf, (x, y) in zip(leaves, spots[chosen], strict=True):
        end = [f"{value:.1f}" for value in points[leaf, 1]]
        drawn[leaf] |= {
            "leader": f"M{end[0]} {end[1]}L{x:.1f} {y:.1f}",
            "end": end,
            "label": (f"{x * 1.04:.1f}", f"{y * 1.06:.1f}"),
            "anchor": "middle" if abs(x) < 20 else "start" if x > 0 else "end",
            "name": lines[leaf][2],
        }
    return drawn


def _behind(collated: Collated, found: Agreement, cell: dict[str, Any], number: str | None) -> dict[str, Any]:
    """The readings of a cell, with the first of its two witnesses as the base."""
    a, b = cell["a"], cell["b"]
    if a == b or not {a, b} <= set(found.names):
        raise BadInput("Choose two of the witnesses in the matrix.")
    shared, differing = found.shared(a, b), found.differing(a, b)
    apparatus, edition = collated.apparatus(a, found.names), collated.editions[a]
    rows = apparatus.order[np.isin(apparatus.order, differing if cell["differ"] else shared)]
    page = Paginator(rows.tolist(), LISTED).get_page(number)
    url = reverse("collation-table", args=[edition.work_id, a])
    listed = []
    for entry in apparatus.entries_at(np.array(page.object_list, np.int64)):
        start = min(entry.start, edition.length - 1)
        span = start, max(entry.end, start + 1)
        listed.append((entry, locus(edition, *span), f"{url}?{edition.place_query(*span)}"))
    counts = {"shared": len(shared), "differing": len(differing)}
    return {"cell": cell | counts, "cell_text": edition.text, "page": page, "listed": listed}
