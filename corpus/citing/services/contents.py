"""A witness's contents. They are kept in the cache folder, under the digests that they rest on."""

import hashlib
import json
import threading
import uuid
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import Any

from cachetools import LRUCache, cached
from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from corpus.citing.engine.divisions import Contents, Division, label
from corpus.citing.engine.lending import adds_to, lend, merge
from corpus.citing.engine.own import own_divisions
from corpus.collation.models import Alignment, Collation
from corpus.collation.services.collated import Collated
from corpus.editions.models import Edition
from jobs.services.aside import have_done

VERSION = 2
"""Of the way in which divisions are found. Raising it has them all found again."""
CACHED_DIVISIONS = 60_000
QUICK_GRAPHS = 500_000


def contents_of(edition: Edition) -> Contents:
    """An earlier revision is in no table, so it has only its own divisions."""
    if edition.is_superseded:
        return own_contents(edition)
    witnesses = list(Edition.objects.filter(work=edition.work_id).defer("report"))
    _have_found([(edition, witnesses)], keys := _table_keys([edition.work_id] * (len(witnesses) > 1)))
    return _with_lent(edition, witnesses, keys)


def contents_of_work(witnesses: list[Edition]) -> dict[Edition, Contents]:
    """Given all of a work's witnesses. First comes the one whose divisions are most its own."""
    keys = _table_keys(edition.work_id for edition in witnesses[1:])
    _have_found([(edition, witnesses) for edition in witnesses], keys)
    return {edition: _with_lent(edition, witnesses, keys) for edition in _ranked(witnesses)}


def sections_at(places: Sequence[tuple[int, int]]) -> list[str]:
    """For the search: a few queries for a page of hits, and no text is read once its contents are kept."""
    wanted = {key for key, _ in places}
    works = defaultdict(list)
    of_hits = Edition.objects.filter(pk__in=wanted).values("work")
    for edition in Edition.objects.filter(work__in=of_hits).defer("report"):
        works[edition.work_id].append(edition)
    keys = _table_keys(work for work, witnesses in works.items() if len(witnesses) > 1)
    shown = [edition for witnesses in works.values() for edition in witnesses if edition.pk in wanted]
    _have_found([(edition, works[edition.work_id]) for edition in shown], keys)
    contents = {edition.pk: _with_lent(edition, works[edition.work_id], keys) for edition in shown}
    return [label(*contents[key].cited(at)) if key in contents else "" for key, at in places]


def follow_import(works: Collection[str], **signal: Any) -> None:
    _find_own(Edition.objects.filter(work__in=works))


def follow_changes(**signal: Any) -> None:
    """Find the divisions of new texts now, so that no search waits for them, and forget those gone."""
    digests = set(Edition.objects.values_list("digest", flat=True))
    for path in _folder().glob("*.json"):
        if path.stem.partition("-")[0] not in digests:
            path.unlink(missing_ok=True)
    _find_own(Edition.objects.filter(imported_at__gt=timezone.now() - timedelta(hours=1)))


def _find_own(editions: QuerySet[Edition]) -> None:
    for edition in editions.defer("report"):
        if not (_folder() / f"{_own_name(edition)}.json").exists():
            own_contents(edition)


def _table_keys(works: Iterable[str]) -> dict[str, str]:
    """The release stored a work's alignments, and no table."""
    if not (works := set(works)):
        return {}
    keys = dict(Collation.objects.filter(work__in=works).values_list("work", "key"))
    if works := works - keys.keys():
        for work, made in Alignment.objects.filter(work__in=works).values_list("work", "collated_at"):
            keys[work] = keys.get(work, "") + made.isoformat()
    return keys


def _own_name(edition: Edition) -> str:
    return f"{edition.digest}-{VERSION}"


def own_contents(edition: Edition) -> Contents:
    # Not `edition.text`, which would keep every text of a large batch in memory.
    return _kept(_own_name(edition), lambda: own_divisions(edition.read_text()))


def _ranked(witnesses: list[Edition]) -> list[Edition]:
    """With as many divisions, the shorter text is the one without a commentary."""
    return sorted(
        witnesses, key=lambda edition: (-len(own_contents(edition)), edition.length, edition.witness)
    )


def _name(edition: Edition, witnesses: list[Edition], table_keys: dict[str, str]) -> str:
    if edition.work_id not in table_keys:
        return _own_name(edition)
    inputs = [edition.witness, table_keys[edition.work_id], sorted((e.witness, e.digest) for e in witnesses)]
    return f"{_own_name(edition)}-{hashlib.sha256(json.dumps(inputs).encode()).hexdigest()[:16]}"


def _have_found(wanted: list[tuple[Edition, list[Edition]]], table_keys: dict[str, str]) -> None:
    """By a worker, if long texts must be read for them."""
    new = [
        one for one, others in wanted if not (_folder() / f"{_name(one, others, table_keys)}.json").exists()
    ]
    if sum(edition.length for edition in new) > QUICK_GRAPHS:
        have_done("prepare_contents", {"editions": sorted(edition.pk for edition in new)})


def _with_lent(edition: Edition, witnesses: list[Edition], table_keys: dict[str, str]) -> Contents:
    if edition.work_id not in table_keys:
        return own_contents(edition)
    return _kept(_name(edition, witnesses, table_keys), partial(_borrowed, edition, witnesses))


def _borrowed(edition: Edition, witnesses: list[Edition]) -> list[Division]:
    held, collated = own_contents(edition).divisions, None
    for lender in _ranked(witnesses):
        if lender.pk == edition.pk or not adds_to(held, offered := own_contents(lender).divisions):
            continue
        collated = Collated.of(edition.work) if collated is None else collated
        current = {(each.witness, each.digest) for each in collated.editions.values()}
        if {(edition.witness, edition.digest), (lender.witness, lender.digest)} <= current:
            facing = collated.table.facing(edition.witness, lender.witness)
            held = merge(held, lend(offered, lender.witness, facing, edition.read_text()))
    return held


def _folder() -> Path:
    return settings.JIAOKAN_HOME / "cache" / "contents"


@cached(
    LRUCache(CACHED_DIVISIONS, getsizeof=lambda contents: len(contents) + 10),
    key=lambda name, find: (_folder(), name),
    lock=threading.Lock(),
)
def _kept(name: str, find: Callable[[], list[Division]]) -> Contents:
    path = _folder() / f"{name}.json"
    with suppress(OSError, ValueError):
        rows = [Division(*row) for row in json.loads(path.read_bytes())]
        return Contents(each._replace(other_names=tuple(each.other_names)) for each in rows)
    divisions = find()
    # A full disk should not stop anyone reading.
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_name(f"{uuid.uuid4().hex}.part")
        draft.write_text(json.dumps(divisions))
        draft.replace(path)
    return Contents(divisions)
