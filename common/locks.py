"""Taking turns, between processes and between hosts that share the data folder."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from filelock import BaseFileLock, FileLock, Timeout

from common.progress import N_, Progress
from common.reporter import Reporter


@contextmanager
def holding(lock: BaseFileLock, progress: Progress, waiting: str) -> Iterator[None]:
    """It reports while it waits, so that a waiting job can be cancelled."""
    while True:
        try:
            lock.acquire(timeout=1, poll_interval=0.005)
            break
        except Timeout:
            progress(0, 0, waiting)
    try:
        yield
    finally:
        lock.release()


@contextmanager
def committing_import(reporter: Reporter) -> Iterator[None]:
    """An import reads what is stored and then adds to it, which on PostgreSQL two could do at once.

    It may be nested, so that several are stored together.
    """
    lock = FileLock(settings.JIAOKAN_HOME / "imports.lock", is_singleton=True)
    with holding(lock, reporter.progress, N_("Waiting for another import")), reporter.commit():
        yield
