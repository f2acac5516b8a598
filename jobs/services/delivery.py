"""Carry a job's id to a worker. A message may be lost or come twice: the job's row decides."""

import logging
import math
import time
from typing import Any

from celery import current_app, shared_task
from django.conf import settings
from django.db.models.functions import Now

from jobs.kinds import KINDS
from jobs.models import Job, Worker
from jobs.services.attempt import claim, claim_part, do

log = logging.getLogger(__name__)

_idle_since = time.monotonic()


def patience() -> float:
    """In seconds: how long a message may take to reach a worker that is idle."""
    return settings.JIAOKAN_LEASE_SECONDS / 12


def has_had_no_message() -> bool:
    """Only the worker can tell. From outside, one that is reading needless copies would seem idle too."""
    return time.monotonic() - _idle_since > patience()


def model_lane(queue: str) -> str:
    return f"{queue}-model"


def lane_for(job: Job, live_lanes: set[str]) -> str:
    """Model work goes to the workers kept for it, usually those with a GPU, while there are any."""
    uses_model = job.kind in KINDS and KINDS[job.kind].uses_model
    return model_lane(job.queue) if uses_model and model_lane(job.queue) in live_lanes else job.queue


def send(job: Job) -> None:
    lane = lane_for(job, {lane for worker in Worker.alive() for lane in worker.lanes})
    Job.objects.filter(pk=job.pk).update(lane=lane, sent_at=Now())
    try:
        with current_app.connection_for_write(connect_timeout=1) as broker:
            broker.ensure_connection(max_retries=0)
            run_job.apply_async((str(job.pk),), queue=lane, connection=broker)  # type: ignore[call-arg]
    except Exception as error:  # Each broker has its own errors, and the sweep makes up for all of them.
        log.warning("The broker did not take a %s job, which will be sent again: %s", job.kind, error)


@shared_task(name="jiaokan.run_job", bind=True)
def run_job(task: Any, job_id: str) -> None:
    global _idle_since
    _idle_since = math.inf
    try:
        deliver(job_id, task.request.hostname)
    finally:
        _idle_since = time.monotonic()


def deliver(job_id: str, worker: str) -> None:
    """The id of a job that is under way asks for help with one of its parts."""
    if attempt := claim(job_id, worker):
        do(attempt)
    elif part := claim_part(job_id, worker):
        do(part)
        # To the back of the queue, so that no other job waits for more than one part.
        if part.job.whole and part.job.whole.parts.waiting_parts().exists():
            send(part.job.whole)
