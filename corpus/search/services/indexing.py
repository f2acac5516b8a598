"""Keeping the index level with the database, which is always the truth."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import OperationalError
from filelock import Timeout

from common.files.arrays import let_go
from common.locks import holding
from common.outages import outage
from common.progress import N_, Progress, silent
from common.reporter import Relay, Reporter
from corpus.engine.text import Text
from corpus.search.engine.store import Entry, Loader, Registers, Store
from corpus.search.services.catalogue import catalogue
from corpus.search.services.collections import COLLECTIONS
from corpus.search.services.places import witnesses_of
from jobs.services.parts import Part, in_parts
from jobs.services.submitting import submit

logger = logging.getLogger(__name__)

QUICK_GRAPHS = 500_000
"""So much is indexed in a fraction of a second, so a request does it instead of waiting for a job."""
UNWRITABLE = N_("The search index cannot be written. The server's log has the details.")


@lru_cache(maxsize=1)
def _store_at(folder: Path) -> Store:
    return Store(folder)


def store() -> Store:
    return _store_at(settings.JIAOKAN_HOME / "index")


def update_index(progress: Progress = silent, rebuild: bool = False, hasty: bool = False) -> dict[str, int]:
    """Index what is new and drop what is gone, or with `rebuild` write everything afresh.

    A `hasty` update does no more than makes everything searchable.
    """
    with holding(store().lock(), progress, N_("Waiting for another update of the search index")):
        # Asked only now: whoever held the lock may have been indexing a later state of the database.
        for of_places in (False, True):
            _update(Relay(progress), of_places, rebuild, hasty)
    index = store().open()
    return {
        "documents": len(index.entries),
        "graphs": int(index.sizes.sum()),
        "segments": len(index.segments),
    }


def _update(reporter: Reporter, of_places: bool, rebuild: bool, hasty: bool) -> None:
    parts, wanted, load = _half(of_places)

    def have_written(batches: list[list[Entry]]) -> Iterator[str]:
        asked = [
            Part({"of_places": of_places, "batch": one}, sum(map(wanted.__getitem__, one))) for one in batches
        ]
        for number, name in enumerate(in_parts(reporter, "write_segment", asked, parts.stage)):
            # What was written for an earlier attempt may have been swept away since.
            yield name if not name or parts.has(name) else parts.write(batches[number], load)

    parts.update(wanted, load, rebuild, have_written, hasty)


def write_segment(of_places: bool, batch: Iterable[Sequence[Any]]) -> str:
    """For an update that holds the lock. A text that has changed meanwhile is left for the next."""
    parts, wanted, load = _half(of_places)
    name = parts.write([entry for entry in map(tuple, batch) if entry in wanted], load)
    if of_places:
        # Or a worker that counts a library's places would come to hold all its text.
        for segment in store().open().segments:
            let_go(segment.stream)
    return name


def _half(of_places: bool) -> tuple[Store | Registers, Mapping[Entry, int], Loader]:
    """The segments or the register of places, with what it should hold."""
    return (store().registers, *_wanted_places()) if of_places else (store(), _wanted(), _load)


def catch_up() -> str:
    """Update the index now if that is quick, or else leave it to a job. It returns what hinders both."""
    try:
        with store().lock().acquire(blocking=False):
            is_indexed = _update_if_quick(store(), _wanted(), _load)
            if is_indexed and _update_if_quick(store().registers, *_wanted_places()):
                return ""
        submit("update_index")
    except Timeout:
        pass  # someone is at it already; if they miss anything, the next search comes back here
    except (OSError, OperationalError) as error:
        # What is indexed can still be searched.
        logger.error("The search index cannot be updated: %s", error)
        return outage(error) or UNWRITABLE
    return ""


def follow_changes(progress: Progress = silent, **signal: Any) -> None:
    """New text is indexed before its import ends. Long merges and removals are left to a job."""
    if _wanted().keys() - store().open().entries:
        update_index(progress, hasty=True)
        if not any(parts.plan(wanted) for parts, wanted, _ in map(_half, (False, True))):
            return
    catch_up()


def _update_if_quick(parts: Store | Registers, wanted: Mapping[Entry, int], load: Any) -> bool:
    if is_quick := sum(wanted[entry] for batch in parts.plan(wanted) for entry in batch) <= QUICK_GRAPHS:
        parts.update(wanted, load)
    return is_quick


def _wanted() -> dict[Entry, int]:
    return {entry: document.length for entry, document in catalogue().documents.items()}


def _load(collection: str, keys: Sequence[int]) -> Iterable[tuple[int, str, Text]]:
    return COLLECTIONS[collection].texts(keys)


def _wanted_places() -> tuple[dict[Entry, int], Any]:
    """The length of each work, and how to load it."""
    wanted = catalogue().together
    lengths = {entry: sum(one.length for one in own.documents) for entry, own in wanted.items()}
    return lengths, partial(witnesses_of, store().open(), wanted)
