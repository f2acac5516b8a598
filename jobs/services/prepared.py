"""Files that take long to make, and can be made again. They are named for all that they rest on."""

import hashlib
import os
import time
import uuid
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO, Any

from django.conf import settings

from common.files.replacing import replace
from jobs.services.aside import have_done

FORMAT = 1
"""Raise it when the same inputs would give another file."""
MOST_BYTES = 2_000_000_000
ABANDONED_SECONDS = 3600


def _folder() -> Path:
    return settings.JIAOKAN_HOME / "cache" / "prepared"


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:24]


@dataclass(frozen=True)
class Prepared:
    subject: str
    """What it is about, and goes with."""
    key: tuple[object, ...]
    content: Callable[[], Iterable[str | bytes]]
    kind: str
    params: dict[str, Any]
    """Of the job that calls `make`."""
    is_brief: bool = False

    @cached_property
    def path(self) -> Path:
        return _folder() / f"{_digest(self.subject)}-{_digest((FORMAT, self.kind, self.key))}"

    def ask_for(self) -> bool:
        """Whether it is there, once a worker has had the chance to make it."""
        if not self.path.exists():
            have_done(self.kind, self.params, self.is_brief)
        with suppress(OSError):
            os.utime(self.path)
        return self.path.exists()

    def opened(self) -> IO[bytes]:
        """With no worker, it is made here."""
        if not self.ask_for():
            self.make()
        return self.path.open("rb")

    def make(self) -> None:
        if self.path.exists():
            return
        _folder().mkdir(parents=True, exist_ok=True)
        _make_room()
        draft = self.path.with_suffix(f".{uuid.uuid4().hex}")
        try:
            with draft.open("wb") as file:
                file.writelines(one.encode() if isinstance(one, str) else one for one in self.content())
                file.flush()
                os.fsync(file.fileno())
            if not self.path.exists():
                replace(draft, self.path)
        finally:
            draft.unlink(missing_ok=True)


def forget(subject: str) -> None:
    for path in _folder().glob(f"{_digest(subject)}-*"):
        _remove(path)


def _make_room() -> None:
    """Those that were asked for longest ago go first."""
    files, total = [], 0
    for path in _folder().iterdir():
        with suppress(OSError):
            files.append((path.stat().st_mtime, path.stat().st_size, path))
    for used, size, path in sorted(files, reverse=True):
        total += size
        if time.time() - used > ABANDONED_SECONDS if path.suffix else total > MOST_BYTES:
            _remove(path)


def _remove(path: Path) -> None:
    # Windows keeps a file that is being read.
    with suppress(OSError):
        path.unlink()
