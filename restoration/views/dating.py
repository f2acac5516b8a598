from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from jobs.forms import submitted
from jobs.models import Job
from restoration.forms import DatingForm
from restoration.tasks import submit_dating


@require_http_methods(["GET", "HEAD", "POST"])
def date(request: HttpRequest) -> HttpResponse:
    form = DatingForm(initial={"text": request.GET.get("text", "")})
    if request.method == "POST" and (
        job := submitted(form := DatingForm(request.POST), submit_dating, request)
    ):
        return redirect(job)
    return render(request, "restoration/date.html", {"form": form}, status=400 if form.is_bound else 200)


@require_safe
def dating(request: HttpRequest, pk: UUID) -> HttpResponse:
    job = get_object_or_404(Job, pk=pk, kind="date")
    return render(request, "restoration/dated.html", {"job": job, "dating": job.result})
