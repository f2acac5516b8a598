"""Describe, publish and delete works."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from django.db import transaction
from django.db.models import ProtectedError, Q
from django.utils.translation import gettext, ngettext

from common.errors import BadInput
from common.progress import N_, silent
from corpus.editions.models import CatalogueEntry, Edition, Revision, Work
from corpus.editions.signals import losses_asked, texts_changed
from corpus.history.models import Decision
from corpus.history.services import erase, record
from jobs.models import Job

DESCRIPTION = ["title", "dynasty", "author", "category"]


def check_may_import(name: str, user: Any) -> None:
    """A command, which has no user, may import into any work."""
    work = Work.objects.filter(pk=name).first()
    if user is None or (work and work.may_edit(user)):
        return
    # An editor's private work must not take the place of one that the library may want.
    if work or (not user.is_staff and CatalogueEntry.objects.filter(pk=name).exists()):
        raise BadInput("The name {work} is taken. Give your work another.", work=name)


def begins_private(user: Any) -> bool:
    return bool(user) and not user.is_staff


def work_for(name: str, title: str, description: Mapping[str, str], user: Any, is_sample: bool) -> Work:
    """The work to import into. A new one is described by the catalogue, or else by its files' title."""
    check_may_import(name, user)
    given = {field: value for field, value in description.items() if value}
    for field, value in given.items():
        if len(value) > (limit := getattr(Work, field).field.max_length):
            raise BadInput("The {field} is longer than {limit} characters.", field=field, limit=limit)
    known = CatalogueEntry.objects.filter(pk=name).values(*DESCRIPTION).first() or {}
    own = {"owner": user, "is_private": True} if begins_private(user) else {}
    first = {"title": title[:200] or name, **known, **given, **own, "is_sample": is_sample}
    work = Work.objects.get_or_create(pk=name, defaults=first)[0]
    describe(work, given, user)
    return work


@transaction.atomic
def describe(work: Work, description: Mapping[str, str], user: Any) -> None:
    changed = {field: value for field, value in description.items() if value != getattr(work, field)}
    if changed:
        before, after = " · ".join(getattr(work, field) for field in changed), " · ".join(changed.values())
        for field, value in changed.items():
            setattr(work, field, value)
        work.save(update_fields=changed)
        record(work.subject, N_("Changed the description"), user, before=before, after=after)


def publish(work: Work, user: Any, public: bool) -> None:
    if work.owner_id is None or work.owner_id != user.pk:
        raise BadInput("Only the editor who owns a work can publish it, or make it private.")
    if work.is_private == public:
        with transaction.atomic():
            work.is_private = not public
            work.save(update_fields=["is_private"])
            record(work.subject, N_("Published the work") if public else N_("Made the work private"), user)
            if public:
                drop_sample()
            else:
                about = (
                    Q(params__work=work.pk)
                    | Q(params__target=work.pk)
                    | Q(owner=user, kind="import_editions")
                )
                Job.objects.filter(about, private=False).update(private=True, owner=user)
        texts_changed.send(Edition, progress=silent)


def drop_sample() -> None:
    """Real texts take the sample's place, unless someone has worked on it."""
    for work in Work.objects.filter(is_sample=True).order_by():
        if not Decision.objects.filter(subject=work.subject).exists():
            with suppress(ProtectedError):
                work.delete()


def losses(edition: Edition) -> Iterator[str]:
    """What deleting a witness would take with it, in the user's words."""
    count = edition.revision
    yield ngettext("Its text, in {count} revision.", "Its text, in {count} revisions.", count).format(
        count=count
    )
    if count := edition.revisions.filter(origin=Revision.Origin.CORRECTED).count():
        yield ngettext("{count} correction.", "{count} corrections.", count).format(count=count)
    for _, answer in losses_asked.send(Edition, editions=[edition]):
        yield from answer or ()
    if edition.work.editions.count() == 1:
        yield gettext(
            "The work itself, with its description and its history, since this is its last witness."
        )


def delete_texts(texts: Work | Edition, user: Any = None) -> None:
    """Delete a work or one witness, with all that was computed from it."""
    work = Work.objects.get(pk=texts.pk if isinstance(texts, Work) else texts.work_id)
    try:
        with transaction.atomic():
            if isinstance(texts, Edition) and work.editions.count() > 1:
                record(work.subject, N_("Deleted {witness}"), user, witness=texts.witness)
                texts.delete()
            else:
                erase(work.subject)
                work.delete()
    except ProtectedError:
        raise BadInput("{name} cannot be deleted: a critical edition rests on it.", name=texts) from None
    texts_changed.send(Edition, progress=silent)
