"""Store what mining found, changing only the rows that differ."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet
from django.dispatch import Signal

from corpus.collation.models import Alignment
from variants.profiles.engine.mining import VERSION, Findings, Thresholds
from variants.profiles.models import Mining, Profile, WorkProfile, slug_of
from variants.profiles.services.rulings import profiles_lock, rule

profiles_stored = Signal()
"""Sent with `work`, its id, inside the transaction that stores some of its profiles."""


def method_of(thresholds: Thresholds) -> dict[str, Any]:
    return {"miner": VERSION, **asdict(thresholds)}


def store_profiles(alignment: Alignment, findings: Findings, thresholds: Thresholds) -> None:
    """Call it in a transaction, within `profiles_lock` and `replacing_profiles`. An unchanged row stays."""
    mining, _ = Mining.objects.update_or_create(
        alignment=alignment, defaults={"method": method_of(thresholds)}
    )
    found = [
        (slug_of(mined.source, mined.targets), mined, *editions)
        for direction, editions in (
            (findings.forward, (alignment.base_id, alignment.other_id)),
            (findings.backward, (alignment.other_id, alignment.base_id)),
        )
        for mined in direction
    ]
    profiles = Profile.objects.in_bulk([slug for slug, *_ in found], field_name="slug")
    new = {
        slug: Profile(
            slug=slug,
            source=mined.source,
            targets=list(mined.targets),
            graphs=f" {' '.join([mined.source, *mined.targets])} ",
        )
        for slug, mined, *_ in found
        if slug not in profiles
    }
    if new:
        Profile.objects.bulk_create(rule(new.values()))
        profiles |= new

    rows = mining.found.values_list("pk", "profile_id", "source_edition_id", "packed_samples")
    stale = {(profile, source, bytes(packed)): pk for pk, profile, source, packed in rows}
    fresh = []
    for slug, mined, source, target in found:
        packed = mined.samples.to_bytes()
        if not stale.pop((profiles[slug].pk, source, packed), None):
            fresh.append(
                WorkProfile(
                    profile=profiles[slug],
                    mining=mining,
                    work_id=alignment.work_id,
                    source_edition_id=source,
                    target_edition_id=target,
                    counts=mined.counts,
                    total=len(mined.samples),
                    packed_samples=packed,
                )
            )
    WorkProfile.objects.filter(pk__in=stale.values()).delete()
    WorkProfile.objects.bulk_create(fresh)
    profiles_stored.send(WorkProfile, work=alignment.work_id)


@contextmanager
def replacing_profiles(work: str) -> Iterator[None]:
    """Within it, a profile may lose its last work. Only this work's are looked at, of a library's many."""
    had = list(WorkProfile.objects.filter(work=work).values_list("profile_id", flat=True).distinct())
    yield
    if had:
        _unattested().filter(pk__in=had).delete()


def _unattested() -> QuerySet[Profile]:
    """Not by a join, which would read the rows of every work."""
    return Profile.objects.exclude(Exists(WorkProfile.objects.filter(profile=OuterRef("pk"))))


def forget_unattested(**signal: Any) -> None:
    """Delete the profiles whose last work has gone."""
    with profiles_lock():
        _unattested().delete()
