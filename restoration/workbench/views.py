import hashlib
import json
from collections.abc import Callable
from functools import wraps
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_http_methods, require_POST, require_safe
from django_htmx.http import HttpResponseClientRedirect, HttpResponseClientRefresh

from common.errors import BadInput
from common.exports import file_response
from common.tei import MEDIA_TYPE
from common.web.forms import posted
from common.web.views import confirmation
from jobs.forms import submitted
from jobs.models import Job
from jobs.services import allowance
from jobs.services.access import may_manage, submitted_by
from jobs.views import result_page
from restoration.inscriptions.models import Inscription
from restoration.restorers.services import serving
from restoration.workbench.engine import exports
from restoration.workbench.engine.epidoc import as_epidoc
from restoration.workbench.forms import AcceptanceForm, DraftForm, FileForm, RestorationForm
from restoration.workbench.services import drafts
from restoration.workbench.services.drafts import KINDS
from restoration.workbench.tasks import submit_file, submit_restoration

View = Callable[..., HttpResponse]
form_page = require_http_methods(["GET", "HEAD", "POST"])


def _of_a_draft(view: View) -> View:
    """For `view(request, job, number, address)`, whether or not the job has finished."""

    @wraps(view)
    def page(request: HttpRequest, pk: UUID, number: int | None = None) -> HttpResponse:
        job = get_object_or_404(Job.objects.light(), pk=pk, kind__in=KINDS)
        if number is None and job.kind == "restore_file":
            raise Http404
        address = reverse("restoration", args=[pk] if number is None else [pk, number])
        return view(request, job, 1 if number is None else number, address)

    return page


@form_page
def restore(request: HttpRequest) -> HttpResponse:
    form, file_form = RestorationForm(initial=_initial(request)), FileForm()
    job = None
    if request.method == "POST" and "encoding" in request.POST:
        job = submitted(file_form := FileForm(request.POST, request.FILES), submit_file, request)
    elif request.method == "POST":
        job = submitted(form := RestorationForm(request.POST), submit_restoration, request)
    if job:
        return redirect(job)
    context = {
        "form": form,
        "file_form": file_form,
        "recent": submitted_by(request).filter(kind__in=KINDS).defer("params", "result", "checkpoint")[:8],
        "serving": serving.chosen(),
        "first_inscription": Inscription.objects.order_by("is_sample").first(),
    }
    return render(request, "restoration/restore.html", context, status=400 if request.POST else 200)


@require_safe
@result_page(*KINDS)
def restoration(request: HttpRequest, job: Job, number: int | None = None) -> HttpResponse:
    results = _results(job, number)
    if form := request.GET.get("format"):
        return _export(request, job, number, form)
    result = results[0]
    context = {"job": job, "result": result, "delete_url": reverse("delete-restoration", args=[job.pk])}
    if job.kind == "restore_file" and number is None:
        rows = [(result, list(exports.pieces(result))) for result in results]
        return render(request, "restoration/file.html", context | {"rows": rows})
    is_mine = drafts.may_change(request, job)
    history = drafts.history(job, number or 1) if is_mine else []
    context |= {
        "number": number,
        "pieces": list(exports.pieces(result)),
        "bracketed": exports.bracketed(result),
        "remarks": [sign for sign in result["signs"] if sign.keys() - {"kind", "text"}],
        "seen": _digest(result["text"]),
        "draft": drafts.draft_of(job, number or 1),
        "is_mine": is_mine,
        "history": history,
        "to_undo": drafts.to_undo(history),
    }
    return render(request, "restoration/restoration.html", context)


@require_POST
@_of_a_draft
def accept(request: HttpRequest, job: Job, number: int, address: str) -> HttpResponse:
    """Someone who has only the link accepts the reading in a copy of their own."""
    draft, form = drafts.draft_of(job, number), AcceptanceForm(request.POST)
    if not form.is_valid():
        raise BadInput("Name a gap, and give a reading of at most {limit} characters.", limit=200)
    gap, reading = str(form.cleaned_data["gap"]), form.cleaned_data["reading"]
    by_script = "HX-Request" in request.headers
    try:
        allowance.spend(request)
        if form.cleaned_data["seen"] not in ("", _digest(draft["text"])):
            raise BadInput(
                "The text has been edited meanwhile, so that gap may be another now. Choose again."
            )
        if drafts.may_change(request, job):
            drafts.accept(request, job, number, gap, reading)
            job.refresh_from_db()
            if by_script and job.is_active:
                # The page stays where it is, and the panel loads it again when the gaps have been ranked.
                return render(request, "jobs/panel.html", {"job": job})
        else:
            copy = submit_restoration(request, **drafts.with_reading(draft, gap, reading))
            messages.info(
                request, _("This is your own copy. The restoration that you came from is unchanged.")
            )
            return (HttpResponseClientRedirect if by_script else redirect)(copy.get_absolute_url())
    except BadInput as error:
        if by_script:
            return render(request, "restoration/refusal.html", {"cause": error.translated(_)})
        messages.error(request, error.translated(_))
        return redirect(address)
    return HttpResponseClientRefresh() if by_script else redirect(f"{address}#gap-{gap}")


@form_page
@_of_a_draft
def edit(request: HttpRequest, job: Job, number: int, address: str) -> HttpResponse:
    """Someone who has only the link edits a copy."""
    form = DraftForm(drafts.draft_of(job, number), **posted(request))
    is_mine = drafts.may_change(request, job)
    if form.is_valid():
        try:
            if not is_mine:
                return redirect(submit_restoration(request, **form.draft()))
            drafts.edit(request, job, number, form.draft())
            return redirect(address)
        except BadInput as error:
            form.add_error(None, error.translated(_))
    context = {"form": form, "is_mine": is_mine, "address": address}
    return render(request, "restoration/edit.html", context, status=400 if form.is_bound else 200)


@require_POST
@_of_a_draft
def undo(request: HttpRequest, job: Job, number: int, address: str) -> HttpResponse:
    if not drafts.may_change(request, job):
        raise PermissionDenied
    if entry := request.POST.get("entry"):
        drafts.go_back(request, job, number, entry)
    else:
        drafts.undo(request, job, number)
    return redirect(address)


@form_page
def delete(request: HttpRequest, pk: UUID) -> HttpResponse:
    job = get_object_or_404(Job.objects.light(), pk=pk, kind__in=KINDS)
    if not may_manage(request, job):
        raise PermissionDenied
    copies = drafts.copies(request, job)
    if request.method == "POST":
        Job.objects.light().filter(pk__in=[each.pk for each in (job, *copies)]).delete()
        messages.success(request, _("The restoration was deleted, with its text and its history."))
        return redirect("restore")
    losses = [_("Its text, the readings accepted in it, and its result. Its link will lead nowhere.")]
    if count := drafts.count_changes(job):
        changes = ngettext("Its history, of {count} change.", "Its history, of {count} changes.", count)
        losses.append(changes.format(count=count))
    for copy in copies:
        said = {"job": copy, "time": f"{copy.created_at:%Y-%m-%d %H:%M}"}
        losses.append(_("Your copy of the same text from {time} UTC, “{job}”.").format(**said))
    question = _("Delete the restoration “{name}”?").format(name=job.subject)
    return confirmation(request, question, losses, _("Delete this restoration"), job.get_absolute_url())


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def _initial(request: HttpRequest) -> dict[str, str]:
    if slug := request.GET.get("inscription"):
        inscription = get_object_or_404(Inscription, slug=slug)
        return {"text": inscription.text, "dynasty": inscription.dynasty, "label": str(inscription)}
    return {name: request.GET.get(name, "") for name in ("text", "dynasty")}


def _results(job: Job, number: int | None) -> list[dict[str, Any]]:
    result: Any = job.result
    results = result["results"] if job.kind == "restore_file" else [result]
    if number is not None and not 1 <= number <= len(results):
        raise Http404
    return results if number is None else [results[number - 1]]


def _export(request: HttpRequest, job: Job, number: int | None, form: str) -> HttpResponse:
    name, results = f"restoration-{job.pk.hex[:8]}", _results(job, number)
    if form == "text":
        return file_response(f"{name}.txt", exports.as_text(results), "text/plain")
    if form == "epidoc":
        epidoc = as_epidoc(results, request.build_absolute_uri(request.path))
        return file_response(f"{name}.xml", epidoc, MEDIA_TYPE)
    if form == "json":
        whole = results[0] if number else job.result
        return file_response(f"{name}.json", json.dumps(whole, ensure_ascii=False), "application/json")
    raise Http404
