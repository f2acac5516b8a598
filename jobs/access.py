"""Who may do what: anyone reads, staff change the corpus, and a private job is its submitter's."""

import secrets
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponseBase
from rest_framework.permissions import SAFE_METHODS, BasePermission

from jobs.models import Job


class StaffOrReadOnly(BasePermission):
    def has_permission(self, request: Any, view: Any) -> bool:
        return request.method in SAFE_METHODS or request.user.is_staff


def staff_required(view: Callable[..., HttpResponseBase]) -> Callable[..., HttpResponseBase]:
    @wraps(view)
    def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if not request.user.is_authenticated:
            return redirect_to_login(request.get_full_path() if request.method == "GET" else "/")
        if not request.user.is_staff:
            raise PermissionDenied
        return view(request, *args, **kwargs)

    return guarded


def visitor_key(request: HttpRequest) -> str:
    """Names a visitor with no account. It survives signing in, which the session's own key does not."""
    return request.session.setdefault("visitor", secrets.token_hex(16))


def submitted_by(request: HttpRequest) -> QuerySet[Job]:
    mine = Q(pk__in=[])
    if request.user.is_authenticated:
        mine |= Q(owner=request.user)
    if visitor := request.session.get("visitor"):
        mine |= Q(visitor=visitor)
    return Job.objects.filter(mine)


def listed_for(request: HttpRequest) -> QuerySet[Job]:
    """Not even staff see other people's private jobs listed."""
    return submitted_by(request) | Job.objects.filter(private=False)


def may_manage(request: HttpRequest, job: Job) -> bool:
    """To cancel, retry or delete. The link alone lets one read a job, since links are passed on."""
    return request.user.is_staff or (job.private and submitted_by(request).filter(pk=job.pk).exists())
