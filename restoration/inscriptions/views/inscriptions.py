from collections import Counter
from dataclasses import asdict
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_safe

from common.access import staff_required
from common.errors import BadInput
from common.exports import csv_response
from common.web.forms import posted
from restoration.inscriptions.engine import notation, periods
from restoration.inscriptions.engine.finding import CAST, READ, Wording
from restoration.inscriptions.engine.phrases import MOST_GRAPHS
from restoration.inscriptions.engine.revising import DESCRIPTION
from restoration.inscriptions.filters import InscriptionFilter
from restoration.inscriptions.forms import CorrectionForm, InscriptionUploadForm
from restoration.inscriptions.models import BIRD, Inscription, SupersededImage
from restoration.inscriptions.services import finding, revisions
from restoration.inscriptions.services.revisions import Place
from restoration.inscriptions.tasks import submit_import

EXCERPT = 60  # signs
COLUMNS = ["catalogue", "number", "name", "dynasty", "period", "text", "source", "date", *DESCRIPTION[1:]]
PROPOSED = ["model_labelled_name", "proposed_type", "proposed_maker", "proposal"]
LAYERS = {CAST: notation.as_cast, READ: notation.as_read}


@require_safe
def inscription_list(request: HttpRequest) -> Any:
    found = (asked := InscriptionFilter(request.GET, Inscription.objects.all())).chosen()
    if request.GET.get("format") == "csv":
        return csv_response("inscriptions.csv", [*COLUMNS, *PROPOSED], map(_row, found.iterator()))
    page = Paginator(found, 40).get_page(request.GET.get("page"))
    copies, rows, shown = finding.copies_of(page), [], set()
    for row in page:
        # The copies of a text are listed under the first of them.
        twins = copies.get(row.pk, [])
        first = next((twin for twin in twins if twin.pk in shown), None)
        rows.append(
            {"it": row, "copies": twins, "copy_of": first, "excerpt": _excerpt(request, row, asked.wording)}
        )
        shown |= set() if first else {row.pk}
    places = {row.pk: at for at, row in enumerate(page)}
    rows.sort(key=lambda row: places[(row["copy_of"] or row["it"]).pk])
    types = Counter(Inscription.objects.values_list("counted_type", flat=True))
    context = {
        "page": page,
        "rows": rows,
        "any_inscriptions": bool(types),
        "types": [name for name, _ in types.most_common() if name],
        "any_readings": any(row.spaced_either for row in page),
        "any_proposed": any(row.known_name or row.vessel.derived_name for row in page),
        "all_sample": bool(page) and all(row.is_sample for row in page),
        "from_bird": any(row.source == BIRD for row in page),
        "is_formula": any(getattr(row, "closeness", 0) >= finding.WORDED for row in page)
        and 2 <= sum(map(len, asked.wording.stretches)) <= MOST_GRAPHS,
        "in_other_forms": finding.IN_OTHER_FORMS,
        "dynasties": periods.DYNASTIES,
        "phases": periods.PHASES,
    }
    return render(request, "restoration/inscriptions.html", context)


def _row(it: Inscription) -> list[str]:
    """What no person gave stands apart, so that the table reads back with no change."""
    proposed = [getattr(it.vessel, name) * (name in it.vessel.origins) for name in ("vessel_type", "maker")]
    origin = it.vessel.origins.get("vessel_type") or it.vessel.origins.get("maker", "")
    return [*(getattr(it, name) for name in COLUMNS), it.known_name, *proposed, origin]


@require_http_methods(["GET", "HEAD", "POST"])
def inscription_detail(request: HttpRequest, slug: str) -> HttpResponseBase:
    inscription = get_object_or_404(Inscription, slug=slug)
    if request.method == "POST":
        return _correct(request, inscription)
    form = CorrectionForm(initial=asdict(inscription.particulars) | {"revision": inscription.revision})
    return _page(request, inscription, form)


@require_safe
def earlier_revision(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    inscription = get_object_or_404(Inscription, slug=slug)
    if not 1 <= number <= inscription.revision:
        raise Http404
    if number == inscription.revision:
        return redirect(inscription)
    return _page(request, inscription, number=number)


@staff_required
def _correct(request: HttpRequest, inscription: Inscription) -> HttpResponse:
    if (form := CorrectionForm(request.POST)).is_valid():
        try:
            corrected = revisions.correct(inscription, user=request.user, **form.changes())
        except BadInput as error:
            form.add_error(None, error.translated(_))
        else:
            messages.success(request, _("Saved as revision {number}.").format(number=corrected.revision))
            return redirect(corrected)
    return _page(request, inscription, form)


def _page(
    request: HttpRequest, newest: Inscription, form: CorrectionForm | None = None, number: int = 0
) -> HttpResponse:
    inscription = newest.as_of(number or newest.revision)
    linked = _whole_number(request, "rev") or 1
    start, end = _whole_number(request, "at"), _whole_number(request, "to")
    if start is None or end is None or end <= start:
        place = Place(0, 0, "")
    else:
        place = Place(start, end, "") if number else revisions.follow(newest, linked, start, end)
    namesakes = Inscription.objects.filter(catalogue=newest.catalogue, number=newest.number)
    undeciphered = list(dict.fromkeys(s.text for s in inscription.signs if s.text.startswith("[UNK")))
    if form:
        form.suggest(newest.vessel)
    context = {
        "inscription": inscription,
        "vessel": inscription.vessel,
        "copies": finding.copies_of([newest]).get(newest.pk),
        "has_layers": any(sign.reading or sign.repeated for sign in inscription.signs),
        "is_superseded": inscription is not newest,
        "signs": _marked(request, inscription, set(range(place.start, place.end)[: inscription.length])),
        "changed_since": place.was and {"revision": linked, "graphs": place.was},
        "undeciphered": undeciphered,
        "earlier_images": request.user.is_staff and SupersededImage.objects.filter(graph__in=undeciphered),
        "namesakes": namesakes.exclude(pk=newest.pk) if newest.number else [],
        "from_bird": inscription.source == BIRD,
        "form": form,
    }
    return render(
        request, "restoration/inscription.html", context, status=400 if form and form.errors else 200
    )


def _whole_number(request: HttpRequest, name: str) -> int | None:
    given = request.GET.get(name, "")
    return int(given) if given.isdecimal() and len(given) < 7 else None


@staff_required
def upload(request: HttpRequest) -> HttpResponse:
    form = InscriptionUploadForm(**posted(request))
    if form.is_valid():
        return redirect(submit_import(request, "import_inscriptions", **form.cleaned_data))
    return render(request, "restoration/upload.html", {"form": form, "is_net": False})


def _marked(request: HttpRequest, inscription: Inscription, positions: set[int]) -> list[dict[str, Any]]:
    """As cast, as read, or both."""
    signs, position = [], 0
    shown = LAYERS.get(request.GET.get("show", ""), lambda sign: [sign])
    for sign in inscription.signs:
        signs += [vars(it) | {"marked": sign.counts and position in positions} for it in shown(sign)]
        position += sign.counts
    return signs


def _excerpt(request: HttpRequest, inscription: Inscription, wording: Wording) -> dict[str, Any]:
    """The text around its first match, with every match marked. Among damaged ones, around its first gap."""
    positions = wording.positions(inscription.signs) if wording else set()
    positions |= {at for at, graph in enumerate(inscription.graphs) if graph == request.GET.get("graph")}
    signs = _marked(request, inscription, positions)
    kinds = ("gap", "loss") if not positions and request.GET.get("damage") == "damaged" else ()
    sought = (at for at, sign in enumerate(signs) if sign["marked"] or sign["kind"] in kinds)
    start = max(min(next(sought, 0) - EXCERPT // 3, len(signs) - EXCERPT), 0)
    return {
        "signs": signs[start : start + EXCERPT],
        "before": start > 0,
        "after": start + EXCERPT < len(signs),
    }
