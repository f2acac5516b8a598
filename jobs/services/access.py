"""A private job is its submitter's."""

import secrets
from typing import Any

from django.contrib.auth.signals import user_logged_in
from django.db.models import Q
from django.dispatch import receiver
from django.http import HttpRequest

from jobs.models import Job, Jobs


def visitor_key(request: HttpRequest) -> str:
    """Names a visitor with no account. It survives signing in, which the session's own key does not."""
    return request.session.setdefault("visitor", secrets.token_hex(16))


def submitted_by(request: HttpRequest) -> Jobs:
    mine = Q(pk__in=[])
    if request.user.is_authenticated:
        mine |= Q(owner=request.user)
    if visitor := request.session.get("visitor"):
        mine |= Q(visitor=visitor)
    return Job.objects.filter(mine)


def listed_for(request: HttpRequest) -> Jobs:
    """Not even staff see other people's private jobs listed."""
    return submitted_by(request) | Job.objects.filter(private=False)


def may_manage(request: HttpRequest, job: Job) -> bool:
    """To cancel, retry or delete. The link alone lets one read a job, since links are passed on."""
    return request.user.is_staff or (job.private and submitted_by(request).filter(pk=job.pk).exists())


@receiver(user_logged_in)
def _adopt(request: HttpRequest, user: Any, **signal: Any) -> None:
    """What a visitor submitted becomes the account's, and so is listed wherever they sign in."""
    if visitor := request.session.get("visitor"):
        Job.objects.filter(visitor=visitor, owner=None).update(owner=user)
