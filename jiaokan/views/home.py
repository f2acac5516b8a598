"""The home page."""

from typing import Any

from django.db.models import Count, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from common.access import staff_required
from corpus.editions.models import Edition, Work
from corpus.history.stamps import until_changed
from jiaokan.fonts.views import served_fonts
from jiaokan.services import starter
from jiaokan.views.examples import examples
from restoration.inscriptions.models import Inscription


@until_changed(16, key=lambda user: user.pk)
def _size(user: Any) -> dict[str, int]:
    editions = Edition.objects.visible_to(user)
    return editions.aggregate(works=Count("work", distinct=True), witnesses=Count("pk"), graphs=Sum("length"))


def _only_sample_inscriptions() -> bool:
    """One that somebody corrected stays beside the real ones, and is marked by itself."""
    return Inscription.objects.exists() and not Inscription.objects.filter(is_sample=False).exists()


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    context = {
        "job": starter.latest_job(),
        "corpus": _size(request.user),
        "inscriptions": Inscription.objects.count(),
        "examples": examples(request.user),
        "lacks_fonts": request.user.is_staff and not served_fonts(),
        "has_sample": Work.objects.filter(is_sample=True).exists() or _only_sample_inscriptions(),
    }
    return render(request, "site/home.html", context)


@staff_required
@require_POST
def load_starter(request: HttpRequest) -> HttpResponse:
    starter.submit_if_needed(request)
    return redirect("home")
