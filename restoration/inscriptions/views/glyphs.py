from collections import Counter
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from common.access import staff_required
from common.web.forms import posted
from restoration.inscriptions.engine import periods
from restoration.inscriptions.engine.collection import Collection
from restoration.inscriptions.engine.drawing import draw, relations
from restoration.inscriptions.filters import ClusterFilter
from restoration.inscriptions.forms import NetUploadForm
from restoration.inscriptions.models import BIRD, ERAS, GlyphCluster, Inscription
from restoration.inscriptions.services import loading
from restoration.inscriptions.tasks import submit_import

EXAMPLES = 3


@require_safe
def cluster_list(request: HttpRequest) -> HttpResponse:
    found = ClusterFilter(request.GET, GlyphCluster.objects.all()).chosen()
    page = Paginator(found, 60).get_page(request.GET.get("page"))
    context = {
        "page": page,
        "rows": [(cluster, cluster.forms_in(request.GET.get("era", ""))) for cluster in page],
        "eras": ERAS,
        "any_clusters": GlyphCluster.objects.exists(),
        "any_sample": any(cluster.is_sample for cluster in page),
        "from_bird": any(BIRD in cluster.sources for cluster in page),
    }
    return render(request, "restoration/clusters.html", context)


@require_safe
def cluster_detail(request: HttpRequest, anchor: str) -> HttpResponse:
    collection = loading.collection()
    era = request.GET.get("era", "") if request.GET.get("era") in periods.ERAS else ""
    # An import can make an anchor a mere form of another, and links to it should go on working.
    if (found := collection.net.anchor(anchor)) != anchor:
        return redirect(reverse("glyph-cluster", args=[found], query={"era": era} if era else None))
    cluster = get_object_or_404(GlyphCluster, pk=anchor)
    drawing = draw(anchor, cluster.edges_in(era))
    dynasties = [dynasty for dynasty, its_era in periods.ERA_OF_DYNASTY.items() if era in ("", its_era)]
    undated = Inscription.objects.filter(dynasty="").values_list("slug", "date")
    across = {slug: periods.dynasties_across(date) for slug, date in undated}
    context = {
        "cluster": cluster,
        "era": era,
        "eras": ERAS,
        "drawing": drawing,
        "relations": relations(cluster.edges_in(era)),
        "dynasties": dynasties,
        "forms": [
            _attested(collection, node["graph"], anchor, era, dynasties, across) for node in drawing["nodes"]
        ],
        "is_sample": cluster.is_sample or collection.is_sample,
        "from_bird": BIRD in cluster.sources,
    }
    return render(request, "restoration/cluster.html", context)


@staff_required
def upload(request: HttpRequest) -> HttpResponse:
    form = NetUploadForm(**posted(request))
    if form.is_valid():
        return redirect(submit_import(request, "import_glyph_net", **form.cleaned_data))
    return render(request, "restoration/upload.html", {"form": form, "is_net": True})


def _attested(
    collection: Collection,
    graph: str,
    anchor: str,
    era: str,
    dynasties: list[str],
    across: dict[str, tuple[str, ...]],
) -> dict[str, Any]:
    """Each count of inscriptions comes with the address of the list that has just those."""
    places = collection.places.get(graph, [])
    dated = {entry.slug: {entry.dynasty, *across.get(entry.slug, ())} for entry, _ in places}
    dated = {slug: own for slug, own in dated.items() if not era or not own.isdisjoint(dynasties)}
    places = [place for place in places if place[0].slug in dated]
    counts = Counter(dynasty for own in dated.values() for dynasty in own)
    spread = places[:: max(len(places) // EXAMPLES, 1)][:EXAMPLES]

    def listed(**more: str) -> str:
        # A corrected sample inscription is listed, but is no evidence beside real ones.
        real = {} if collection.is_sample else {"is_sample": "false"}
        return reverse("inscriptions", query={"graph": graph, **more, **real})

    return {
        "graph": graph,
        "counts": [
            *((counts[dynasty], listed(dynasty=dynasty)) for dynasty in dynasties),
            (len(dated), listed(era=era) if era else listed()),
        ],
        "occurrences": len(places),
        "examples": [entry.excerpt(at, at + 1) for entry, at in spread],
        "other_clusters": [other for other in collection.net.anchors(graph) if other != anchor],
    }
