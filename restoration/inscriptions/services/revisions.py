"""Correct an inscription, take it back, delete it, and follow a place in it to its newest revision."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from typing import Any, NamedTuple

from django.db import transaction
from django.urls import reverse

from common.errors import BadInput
from common.progress import N_, silent
from corpus.editions.signals import texts_changed
from corpus.history.services import erase, record
from restoration.inscriptions.engine import notation, periods
from restoration.inscriptions.engine.revising import Particulars, differences, followed, merged
from restoration.inscriptions.models import Inscription
from restoration.inscriptions.services import deletions


class Place(NamedTuple):
    start: int
    end: int
    was: str
    """The graphs that the link meant, if they have changed since."""


def correct(
    inscription: Inscription, why: str, user: Any, revision: int | None = None, **changes: str
) -> Inscription:
    """Change any of the `Particulars`. `revision` is the one that the person saw, if not the newest."""
    with _revising(inscription) as inscription:
        new = corrected(inscription, revision, **changes)
        add_revision(inscription, new, N_("Corrected it, as revision {number}"), user, why=why)
    return inscription


def corrected(inscription: Inscription, revision: int | None = None, **changes: str) -> Particulars:
    """What `correct` would store, or else BadInput."""
    seen = inscription.as_of(revision or inscription.revision).particulars
    new, clashed = merged(seen, inscription.particulars, checked(seen, **changes))
    if clashed:
        raise BadInput("Someone has changed the same place meanwhile. Look at the inscription again.")
    if new == inscription.particulars:
        raise BadInput("That is what the inscription already has.")
    return new


def checked(old: Particulars, **changes: str) -> Particulars:
    """The date as written and the dynasty and period by which it is counted always agree."""
    new = replace(old, **changes)
    # A browser sends every line break as two characters.
    is_same = new.text.strip().splitlines() == old.text.strip().splitlines()
    new = replace(new, text=old.text if is_same else new.text.strip().replace("\r\n", "\n"))
    notation.check_transcription(new.text)
    chosen = new.dynasty, new.period
    if chosen == (old.dynasty, old.period) and new.date == old.date:
        return new
    if chosen == (old.dynasty, old.period) and new.date:
        dynasty, period = periods.read_date(new.date)
        return replace(new, dynasty=dynasty, period=period)
    if new.period and not new.dynasty:
        raise BadInput("A period needs its dynasty.")
    if new.date in (old.date, ""):
        return replace(new, date=" ".join(chosen).strip())
    # The words may name a reign, as 西周恭王 does, and leave the period to be chosen.
    if periods.read_date(f"{new.date} {new.period}") != chosen:
        raise BadInput("“{date}” is not the dynasty and period that you chose.", date=new.date)
    return new


def go_back(inscription: Inscription, number: int, why: str, user: Any) -> Inscription:
    """An earlier revision becomes the newest. Nothing is deleted."""
    with _revising(inscription) as inscription:
        if (earlier := inscription.as_of(number).particulars) == inscription.particulars:
            raise BadInput("That is what the inscription already has.")
        what = N_("Took it back to revision {earlier}, as revision {number}")
        add_revision(inscription, earlier, what, user, why=why, earlier=number)
    return inscription


def delete(*inscriptions: Inscription) -> None:
    with transaction.atomic():
        deletions.remember(row for it in inscriptions if not it.is_sample for row in it.rows)
        for inscription in inscriptions:
            erase(inscription.subject)
            inscription.delete()
        announce_change()


def follow(inscription: Inscription, revision: int, start: int, end: int) -> Place:
    old, new = inscription.as_of(revision).graphs, inscription.graphs
    start, end = min(start, len(old)), min(end, len(old))
    first, last = followed(old, new, start, end)
    return Place(first, last, "".join(old[start:end]) * (old[start:end] != new[first:last]))


def add_revision(inscription: Inscription, new: Particulars, what: str, user: Any, **said: Any) -> None:
    """Call it in a transaction that has locked the row."""
    old = inscription.particulars
    inscription.superseded.create(number=inscription.revision, particulars=asdict(old))
    for field, value in asdict(new).items():
        setattr(inscription, field, value)
    inscription.revision += 1
    inscription.save()
    record_change(inscription, what, user, old, new, **said)


def record_change(
    inscription: Inscription, what: str, user: Any, old: Particulars, new: Particulars, **said: Any
) -> None:
    found = differences(old, new)
    before, after = (" · ".join(pair[side] or "–" for pair in found) for side in (0, 1))
    link = f"{reverse('inscription-history', args=[inscription.slug])}#revision-{inscription.revision}"
    record(
        inscription.subject,
        what,
        user,
        before=before,
        after=after,
        link=link,
        number=inscription.revision,
        **said,
    )


def announce_change() -> None:
    """Call this in the transaction that changed an inscription."""
    transaction.on_commit(lambda: texts_changed.send(Inscription, progress=silent))


@contextmanager
def _revising(inscription: Inscription) -> Iterator[Inscription]:
    """The inscription as it now is, with nobody else changing it."""
    with transaction.atomic():
        if not (now := Inscription.objects.select_for_update().filter(pk=inscription.pk).first()):
            raise BadInput("This inscription has been deleted meanwhile.")
        yield now
        announce_change()
