"""Recover what the queues lose. Every worker sweeps from a thread, so no queue can hold it up."""

from collections.abc import Collection
from itertools import islice

from django.conf import settings
from django.db.models import Q
from django.db.models.functions import Now

from common.progress import N_
from jobs.kinds import KINDS
from jobs.models import Job, Worker, from_now
from jobs.services.delivery import lane_for, patience, send

MAX_ATTEMPTS = 4
MOST_RESENT = 100
"""In one sweep, which must end before the worker is taken for dead."""
KILLS_WORKER = N_(
    "Its worker died or lost the database {attempts} times while running it, perhaps for lack of memory."
)


def sweep(empty_lanes: Collection[str] = ()) -> None:
    """`empty_lanes` are those that the broker has lately had no message in."""
    _expire_leases()
    _end_orphans()
    _resend(empty_lanes)
    _expire_results()
    Worker.objects.filter(seen_at__lt=from_now(-24 * 3600)).delete()


def _expire_leases() -> None:
    expired = Job.objects.filter(state=Job.State.RUNNING, lease_until__lt=Now())
    if not expired.exists():
        return
    expired.filter(cancel_requested=True).update(state=Job.State.CANCELLED, token=None, finished_at=Now())
    expired.filter(attempts__gte=MAX_ATTEMPTS).update(
        state=Job.State.FAILED,
        token=None,
        finished_at=Now(),
        error_template=KILLS_WORKER,
        error_values={"attempts": MAX_ATTEMPTS},
    )
    expired.filter(attempts__lt=MAX_ATTEMPTS).update(state=Job.State.QUEUED, token=None, sent_at=None)


def _end_orphans() -> None:
    orphans = Job.objects.filter(state=Job.State.QUEUED, whole__isnull=False).exclude(
        whole__state__in=Job.ACTIVE
    )
    if orphans.exists():
        orphans.update(state=Job.State.CANCELLED, finished_at=Now())


def _resend(empty_lanes: Collection[str]) -> None:
    """A job that waits while its lane is empty has lost its message. A backlog has not."""
    live_lanes = {lane for worker in Worker.alive() for lane in worker.lanes}
    overdue = Q(sent_at=None) | Q(sent_at__lt=from_now(-patience()))
    wanting = Q(state=Job.State.QUEUED, whole=None) | Q(pk__in=Job.objects.waiting_parts().values("whole"))
    # Only model work can come to want another lane.
    of_models = Q(kind__in=[name for name, kind in KINDS.items() if kind.uses_model])
    in_doubt = Q(sent_at=None) | Q(lane__in=empty_lanes) | of_models
    waiting = Job.objects.filter(overdue, wanting, in_doubt).only("kind", "queue", "lane", "sent_at")
    lanes = ((job, lane_for(job, live_lanes)) for job in waiting.order_by("created_at"))
    lost = (job for job, lane in lanes if job.sent_at is None or lane != job.lane or lane in empty_lanes)
    for job in islice(lost, MOST_RESENT):
        send(job)


def _expire_results() -> None:
    if days := settings.JIAOKAN_VISITOR_DAYS:
        left_behind = Job.objects.filter(owner=None, private=True).exclude(visitor="")
        left_behind.filter(finished_at__lt=from_now(-days * 24 * 3600)).delete()
