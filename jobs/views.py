from collections.abc import Callable
from functools import wraps
from typing import Any
from urllib.parse import urlsplit
from uuid import UUID

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from jobs.kinds import KINDS
from jobs.models import Job
from jobs.services import allowance, submitting
from jobs.services.access import listed_for, may_manage, submitted_by
from jobs.services.aside import hand_over_if_large


@require_safe
def job_list(request: HttpRequest) -> HttpResponse:
    jobs = submitted_by(request) if request.GET.get("mine") else listed_for(request)
    jobs = jobs.filter(whole=None)
    if state := request.GET.get("state"):
        jobs = jobs.filter(state=state)
    page = Paginator(jobs.light(), 50).get_page(request.GET.get("page"))
    context = {"page": page, "states": Job.State.choices, "any_active": any(job.is_active for job in page)}
    return render(request, "jobs/list.html", context)


@require_safe
def job_detail(request: HttpRequest, pk: UUID) -> HttpResponse:
    job = get_object_or_404(Job.objects.light(), pk=pk)
    if job.get_absolute_url() != request.path and job.state == Job.State.DONE:
        return redirect(job)
    return _progress(request, job)


def _progress(request: HttpRequest, job: Job) -> HttpResponse:
    return render(request, "jobs/detail.html", {"job": job, "kind": KINDS.get(job.kind)})


def result_page(*kinds: str) -> Callable[[Callable[..., HttpResponse]], Callable[..., HttpResponse]]:
    """For `view(request, job, ...)`, which shows a finished job. Until then the page shows its progress."""

    def decorate(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
        @wraps(view)
        def page(request: HttpRequest, pk: UUID, **route: Any) -> HttpResponse:
            hand_over_if_large(jobs := Job.objects.filter(pk=pk, kind__in=kinds))
            job = get_object_or_404(jobs.defer("checkpoint"))
            return view(request, job, **route) if job.state == Job.State.DONE else _progress(request, job)

        return page

    return decorate


@require_safe
def job_panel(request: HttpRequest, pk: UUID) -> HttpResponse:
    job, watching = (
        get_object_or_404(Job.objects.light(), pk=pk),
        urlsplit(request.headers.get("HX-Current-URL", "")).path,
    )
    if job.state == Job.State.DONE and watching.startswith(job.get_absolute_url()):
        # The result's page has styles and scripts of its own, which a swap would not load.
        return HttpResponseClientRefresh()
    return render(request, "jobs/panel.html", {"job": job, "polled": True})


def _managed(request: HttpRequest, pk: UUID) -> Job:
    job = get_object_or_404(Job.objects.light(), pk=pk)
    if not may_manage(request, job):
        raise PermissionDenied
    return job


@require_POST
def cancel(request: HttpRequest, pk: UUID) -> HttpResponse:
    submitting.cancel(job := _managed(request, pk))
    return redirect(job)


@require_POST
def retry(request: HttpRequest, pk: UUID) -> HttpResponse:
    job = _managed(request, pk)
    allowance.spend(request)
    submitting.retry(job)
    return redirect(job)


@require_POST
def delete(request: HttpRequest, pk: UUID) -> HttpResponse:
    _managed(request, pk).delete()
    messages.success(request, _("The job was deleted, with its input and its result."))
    return redirect("jobs")
