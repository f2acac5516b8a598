"""What has happened to an inscription, going back, and deleting it."""

from itertools import pairwise

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_http_methods

from common.access import staff_required
from common.errors import BadInput
from common.web.views import confirmation
from corpus.history.services import log_page
from restoration.inscriptions.engine.revising import compared, renamed
from restoration.inscriptions.forms import EarlierImageForm, ReasonForm
from restoration.inscriptions.models import Inscription
from restoration.inscriptions.services import images, revisions


@require_http_methods(["GET", "HEAD", "POST"])
def history(request: HttpRequest, slug: str) -> HttpResponseBase:
    inscription = get_object_or_404(Inscription, slug=slug)
    if request.method == "POST":
        return (_show_image if "image" in request.POST else _go_back)(request, inscription)
    every = inscription.revisions()
    steps = [
        (old, new, list(compared(old.text, new.text)), renamed(old.particulars, new.particulars))
        for old, new in pairwise([every[0], *every])
    ]
    context = {
        "inscription": inscription,
        "page": log_page(request, inscription.subject),
        "steps": steps[::-1],
    }
    return render(request, "restoration/inscription_history.html", context)


@staff_required
def _go_back(request: HttpRequest, inscription: Inscription) -> HttpResponse:
    if not (form := ReasonForm(request.POST)).is_valid():
        raise BadInput("Name a revision, and say why.")
    inscription = revisions.go_back(
        inscription, form.cleaned_data["revision"], form.cleaned_data["why"], request.user
    )
    messages.success(request, _("Saved as revision {number}.").format(number=inscription.revision))
    return redirect(inscription)


@staff_required
def _show_image(request: HttpRequest, inscription: Inscription) -> HttpResponse:
    if not (form := EarlierImageForm(request.POST)).is_valid():
        raise BadInput("That image is not among the earlier ones. Look at the inscription again.")
    images.go_back(form.cleaned_data["image"])
    messages.success(request, _("That image is shown again, and the other is kept."))
    return redirect(inscription)


@staff_required
@require_http_methods(["GET", "HEAD", "POST"])
def delete(request: HttpRequest, slug: str) -> HttpResponse:
    inscription = get_object_or_404(Inscription, slug=slug)
    if request.method == "POST":
        revisions.delete(inscription)
        messages.success(request, _("{name} was deleted.").format(name=inscription))
        return redirect("inscriptions")
    losses = [_("Its transcription, date and history. Links to it will lead nowhere.")]
    if count := inscription.revision - 1:
        earlier = ngettext(
            "{count} earlier revision, and every correction.",
            "{count} earlier revisions, and every correction.",
            count,
        )
        losses.append(earlier.format(count=count))
    question = _("Delete {name}?").format(name=inscription)
    return confirmation(
        request, question, losses, _("Delete this inscription"), inscription.get_absolute_url()
    )
