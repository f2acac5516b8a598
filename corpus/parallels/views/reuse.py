from functools import partial
from typing import Any

from django.core.paginator import Paginator
from django.db.models import Count, OuterRef, QuerySet, Subquery, Sum
from django.http import HttpRequest, HttpResponse, QueryDict, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import urlencode
from django.utils.translation import gettext
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from common.access import check_may_edit, editor_required
from common.charts import Point, Scatter, Series, Strip, Strips
from common.errors import BadInput
from common.exports import csv_response
from common.web.api import read_options
from common.web.views import confirmation
from corpus.editions.finder import offer
from corpus.editions.models import Edition, Work
from corpus.parallels.filters import SharedPassageFilter
from corpus.parallels.models import ReuseMap, SharedPassage
from corpus.parallels.serializers import ReuseOrderSerializer
from corpus.parallels.services.reuse import CSV_COLUMNS, DEFAULT_MIN_GRAPHS, MIN_GRAPHS, MOST_KEPT, csv_rows
from corpus.parallels.tasks import submit_reuse

STRIPS, POINTS, PASSAGES = 20, 600, 20


@require_safe
def reuse_list(request: HttpRequest) -> HttpResponse:
    return _list(request, request.GET)


def _list(request: HttpRequest, asked: QueryDict, error: str = "") -> HttpResponse:
    maps = ReuseMap.objects.visible_to(request.user).select_related("source__work", "target")
    works = Work.objects.visible_to(request.user)
    work = works.filter(pk=asked.get("work")).first()
    context = {
        "page": Paginator(maps, 50).get_page(request.GET.get("page")),
        "any_works": works.exists(),
        "witnesses": work.editions.all() if work else [],
        "asked": asked,
        "error": error,
        "min_graphs": {"default": DEFAULT_MIN_GRAPHS, "low": MIN_GRAPHS[0], "high": MIN_GRAPHS[-1]},
    }
    return render(request, "parallels/reuse_list.html", context, status=400 if error else 200)


@require_POST
@editor_required
def start(request: HttpRequest) -> HttpResponse:
    try:
        return redirect(submit_reuse(request, **read_options(ReuseOrderSerializer, request.POST)))
    except BadInput as error:
        return _list(request, request.POST, error.translated(gettext))


def _map_or_404(request: HttpRequest, pk: int) -> ReuseMap:
    readable = ReuseMap.objects.visible_to(request.user)
    return get_object_or_404(readable.select_related("source__work", "target"), pk=pk)


@editor_required
@require_http_methods(["GET", "HEAD", "POST"])
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    check_may_edit(request.user, reuse_map := _map_or_404(request, pk))
    if request.method != "POST":
        question = gettext("Delete this map of {title}?").format(title=reuse_map.source.work.title)
        loss = gettext("Its address and its passages ({count:,}). A new map can be made.").format(
            count=reuse_map.passages.count()
        )
        return confirmation(
            request, question, [loss], gettext("Delete this map"), reuse_map.get_absolute_url()
        )
    reuse_map.delete()
    return redirect("reuse-maps")


@require_safe
def reuse_detail(request: HttpRequest, pk: int) -> HttpResponse:
    reuse_map = _map_or_404(request, pk)
    passages = SharedPassageFilter(request.GET, reuse_map.passages.all()).chosen()
    totals = reuse_map.passages.values("edition").annotate(count=Count("id"), graphs=Sum("matched"))
    editions = Edition.objects.select_related("work").in_bulk([row["edition"] for row in totals])
    # In the charts its closest witness speaks for each work, or every passage would be drawn twice.
    works: dict[str, dict[str, Any]] = {}
    for row in sorted(totals, key=lambda row: (-row["graphs"], row["edition"])):
        edition = editions[row["edition"]]
        own = works.setdefault(edition.work_id, {"edition": edition, "count": 0, "witnesses": {}})
        own["count"] += row["count"]
        own["witnesses"][edition.witness] = row["count"]
    chosen = works.get(reuse_map.target_id or request.GET.get("work", ""))
    drawn = [row["edition"] for row in ([chosen] if chosen else list(works.values())[:STRIPS])]
    context = {
        "map": reuse_map,
        "works": works.values(),
        "chosen": chosen,
        "most_kept": MOST_KEPT,
        "strips": _strips(reuse_map, drawn),
        "plot": chosen and _plot(reuse_map, chosen["edition"]),
        "page": Paginator(passages.select_related("edition__work"), PASSAGES).get_page(
            request.GET.get("page")
        ),
    }
    return render(request, "parallels/reuse.html", context)


@require_safe
def reuse_works(request: HttpRequest, pk: int) -> HttpResponse:
    """The works in a map, from that with most passages."""
    passages = _map_or_404(request, pk).passages.order_by()
    # Not by a join, for which SQLite reads all the map's passages again for each work.
    witnesses = Edition.objects.filter(work=OuterRef(OuterRef("pk")))
    own = passages.filter(edition__in=witnesses).values("reuse_map").annotate(count=Count("id"))
    works = Work.objects.filter(pk__in=passages.values("edition__work"))
    return offer(request, works.annotate(places=Subquery(own.values("count"))).order_by("-places", "id"))


@require_safe
def reuse_csv(request: HttpRequest, pk: int) -> StreamingHttpResponse:
    reuse_map = _map_or_404(request, pk)
    passages: QuerySet[SharedPassage] = SharedPassageFilter(request.GET, reuse_map.passages.all()).chosen()
    rows = csv_rows(reuse_map, passages, site=request.build_absolute_uri("/").rstrip("/"))
    return csv_response(f"reuse-{reuse_map}.csv", CSV_COLUMNS, rows)


def _passages_url(edition: Edition, at: int) -> str:
    return f"?{urlencode({'work': edition.work_id, 'witness': edition.witness, 'at': str(at)})}#passages"


def _strips(reuse_map: ReuseMap, editions: list[Edition]) -> Strips:
    starts: dict[int, list[int]] = {edition.pk: [] for edition in editions}
    for edition, at in reuse_map.passages.filter(edition__in=editions).values_list("edition", "source_start"):
        starts[edition].append(at)
    strips = [
        Strip(
            f"{edition.work.dynasty} {edition.work.title} {edition.witness}",
            starts[edition.pk],
            partial(_passages_url, edition),
        )
        for edition in editions
    ]
    source = reuse_map.source.as_of(reuse_map.source_revision)
    juan = list(source.text.juan.between(0, source.length))
    title = gettext("Where the shared passages fall in {title}, by juan").format(title=source.work.title)
    return Strips(title, strips, source.length, juan)


def _plot(reuse_map: ReuseMap, edition: Edition) -> Scatter:
    """A chapter that both works have shows as a diagonal line."""
    longest = reuse_map.passages.filter(edition=edition).order_by("-matched", "id")[:POINTS]
    points = [
        Point(at, there, f"{source_page} / {page}", _passages_url(edition, at))
        for at, there, source_page, page in longest.values_list(
            "source_start", "start", "source_page", "page"
        )
    ]
    return Scatter(
        gettext("Where each passage begins in the two works, in graphs (at most the {limit} longest)").format(
            limit=POINTS
        ),
        [Series(edition.witness, points)],
        x_label=reuse_map.source.work.title,
        y_label=edition.work.title,
        x_format="count",
        y_format="count",
    )
