"""A request that needs long work has a worker do it, and waits while another thread takes its place."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from django.db import connection
from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast, Length

from jobs.kinds import QUEUES
from jobs.models import Job, Worker
from jobs.services.allowance import TooManyJobs
from jobs.services.submitting import submit_unlisted

MOST_WAITING = 32
LONGEST_WAIT = 300
QUICK_RESULT = 800_000
"""In characters of JSON."""
SHORTEST_PAUSE, LONGEST_PAUSE = 0.1, 3


class _OfThread(threading.local):
    worked = 0.0
    may_hand_over = False


_thread = _OfThread()


@dataclass
class _Pool:
    """Of the web server's threads. Commands and workers have none, and do long work themselves."""

    add_threads: Callable[[int], None] | None = None
    waiting: int = 0
    lock: threading.Lock = field(default_factory=threading.Lock)

    @contextmanager
    def left(self) -> Iterator[None]:
        self._count(1)
        try:
            yield
        finally:
            self._count(-1)

    def _count(self, more: int) -> None:
        assert self.add_threads
        with self.lock:
            if self.waiting + more > MOST_WAITING:
                raise _busy()
            self.waiting += more
            self.add_threads(self.waiting)


pool = _Pool()


def seconds_used() -> float:
    """By this thread, and by workers on its behalf."""
    return time.thread_time() + _thread.worked


def is_served() -> bool:
    """A transaction may hold the write lock, which a worker would wait for."""
    return bool(pool.add_threads) and not connection.in_atomic_block


class HandedOver(Exception):
    pass


@contextmanager
def handing_over(is_allowed: bool) -> Iterator[None]:
    before, _thread.may_hand_over = _thread.may_hand_over, is_allowed
    try:
        yield
    finally:
        _thread.may_hand_over = before


def hand_over() -> None:
    """Have a worker answer this whole request, if one can. Call it before long work that changes nothing."""
    if _thread.may_hand_over and is_served() and _free_queue():
        raise HandedOver


def hand_over_if_large(jobs: QuerySet[Job]) -> None:
    """Call it before reading the result of one of these."""
    if _thread.may_hand_over and is_served():
        sizes = jobs.values_list(Length(Cast("result", TextField())), flat=True)
        if any(size and size > QUICK_RESULT for size in sizes):
            hand_over()


def have_done(kind: str, params: dict[str, Any], is_brief: bool = False) -> None:
    """Returns once the job has ended, well or not, or at once if no worker can do it."""
    if not is_served() or not (queue := _free_queue(is_brief)):
        return
    with pool.left():
        job, started = submit_unlisted(kind, params, queue), time.monotonic()
        rows = Job.objects.filter(pk=job.pk)
        while (now := rows.first()) and now.is_active and not now.lacks_worker:
            if (waited := time.monotonic() - started) > LONGEST_WAIT:
                raise _busy()
            # Each look costs the processor some milliseconds, so a long wait takes fewer.
            pause = min(SHORTEST_PAUSE + waited / 10, LONGEST_PAUSE)
            if now.state == Job.State.RUNNING:
                _thread.worked += pause
            time.sleep(pause)
        rows.delete()


def _free_queue(is_brief: bool = False) -> str | None:
    """The batch queue if one of its workers is idle. Otherwise the interactive one, whose jobs are short.

    Brief work prefers the latter, since on a busy host a batch worker gets little of the processor.
    """
    workers = list(Worker.alive())
    interactive = QUEUES[0] if any(QUEUES[0] in worker.lanes for worker in workers) else None
    if is_brief and interactive:
        return interactive
    busy = set(Job.objects.filter(state=Job.State.RUNNING).values_list("worker", flat=True))
    is_idle = any("batch" in worker.lanes and worker.name not in busy for worker in workers)
    # One that is between two parts only seems so.
    if is_idle and not Job.objects.waiting_parts().exists():
        return "batch"
    return interactive


def _busy() -> TooManyJobs:
    return TooManyJobs(
        "The site is busy preparing this and other large pages. Try again in a minute.", minutes=1
    )
