"""A restoration is one draft at one address. Its job holds it as it is, and the log as it was."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypedDict

from django.db import transaction
from django.db.models.functions import Coalesce
from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.http import Http404, HttpRequest

from common.errors import BadInput
from common.progress import N_
from corpus.history.models import Decision
from corpus.history.services import erase, record
from jobs.models import Job
from jobs.services import allowance, submitting
from jobs.services.access import submitted_by
from restoration.inscriptions.engine.notation import write
from restoration.workbench.engine.damage import DamagedText
from restoration.workbench.services.restoring import MAX_FILE_LOST

KINDS = ["restore", "restore_file"]


class Draft(TypedDict):
    """What a scholar has said of one text. The readings are by the number of their gap."""

    text: str
    accepted: dict[str, str]
    dynasty: str
    label: str


def checked(text: str, accepted: dict[str, str] | None = None, dynasty: str = "", label: str = "") -> Draft:
    readings = {
        str(number): write(signs) for number, signs in sorted(DamagedText(text, accepted).readings.items())
    }
    return {"text": text, "accepted": readings, "dynasty": dynasty, "label": label}


def _texts(job: Job) -> list[dict[str, Any]]:
    return job.params["texts"] if job.kind == "restore_file" else [job.params]


def draft_of(job: Job, number: int = 1) -> Draft:
    """The texts of a file are counted from 1."""
    if not 1 <= number <= len(texts := _texts(job)):
        raise Http404
    it = texts[number - 1]
    return Draft(text=it["text"], accepted=it.get("accepted", {}), dynasty=it["dynasty"], label=it["label"])


def may_change(request: HttpRequest, job: Job) -> bool:
    """Not even staff change someone else's draft."""
    return submitted_by(request).filter(pk=job.pk).exists()


def with_reading(draft: Draft, gap: str, reading: str) -> Draft:
    """No reading withdraws the gap's."""
    accepted = {number: each for number, each in (draft["accepted"] | {gap: reading}).items() if each}
    return checked(draft["text"], accepted, draft["dynasty"], draft["label"])


def accept(request: HttpRequest, job: Job, number: int, gap: str, reading: str) -> None:
    with _changing(request, job) as job:
        old = draft_of(job, number)
        what = N_("Accepted {reading} for gap {gap}") if reading else N_("Withdrew {reading} from gap {gap}")
        said = {"gap": gap, "reading": reading or old["accepted"].get(gap, "")}
        _replace(request, job, number, with_reading(old, gap, reading), what, **said)


def edit(request: HttpRequest, job: Job, number: int, new: Draft) -> None:
    with _changing(request, job) as job:
        _replace(request, job, number, new, N_("Edited it"))


def history(job: Job, number: int) -> list[Decision]:
    """The latest first."""
    return list(Decision.objects.filter(subject=_subject(job), values__number=number))


def to_undo(entries: list[Decision]) -> Decision | None:
    """The latest change that still stands. Undoing again goes further back."""
    undone = {entry.values.get("undoes") for entry in entries}
    return next((it for it in entries if "undoes" not in it.values and it.pk not in undone), None)


def undo(request: HttpRequest, job: Job, number: int) -> None:
    with _changing(request, job) as job:
        if not (entry := to_undo(history(job, number))):
            raise BadInput("There is nothing to undo.")
        earlier: Any = entry.before
        _replace(request, job, number, earlier, N_("Undid a change"), undoes=entry.pk)


def go_back(request: HttpRequest, job: Job, number: int, entry: str) -> None:
    """To the draft as an entry of its history left it, though that was undone."""
    with _changing(request, job) as job:
        earlier: Any = next((it.after for it in history(job, number) if str(it.pk) == entry), None)
        if not earlier:
            raise BadInput("The history has no such step.")
        _replace(request, job, number, earlier, N_("Went back to an earlier draft"))


def copies(request: HttpRequest, job: Job) -> list[Job]:
    """The submitter's other jobs that hold this text. One with a history of its own is a work of its own."""
    steps: Any = Decision.objects.filter(subject=_subject(job)).values_list("before", flat=True)
    texts = {it["text"] for it in [*_texts(job), *steps]}
    others = submitted_by(request).filter(kind__in=["restore", "date"]).exclude(pk=job.pk).light()
    same = [other for other in others if other.params["text"] in texts] if may_change(request, job) else []
    return [other for other in same if not count_changes(other)]


def count_changes(job: Job) -> int:
    return Decision.objects.filter(subject=_subject(job)).count()


def _replace(request: HttpRequest, job: Job, number: int, new: Draft, what: str, **said: Any) -> None:
    if (old := draft_of(job, number)) == new:
        return
    if job.kind == "restore_file":
        job.params["texts"][number - 1] = new
        has_more = DamagedText(new["text"]).lost > DamagedText(old["text"]).lost
        if has_more and sum(DamagedText(it["text"]).lost for it in _texts(job)) > MAX_FILE_LOST:
            raise BadInput(
                "{name} has more than {limit} lost graphs. Divide it.", name=job.subject, limit=MAX_FILE_LOST
            )
        # The file's other texts need not be restored again.
        changed = {"params": job.params, "checkpoint": Coalesce("result", "checkpoint")}
    else:
        changed = {"params": new, "subject": subject_of(new)}
    record(_subject(job), what, request.user, before=old, after=new, number=number, **said)
    # Without its token, a worker that is still restoring the earlier draft can store nothing.
    Job.objects.filter(pk=job.pk).update(**changed, state=Job.State.CANCELLED, token=None, result=None)
    submitting.retry(job)


def subject_of(draft: Draft) -> str:
    """What the list of jobs calls it."""
    return (draft["label"] or draft["text"][:30])[:200]


def _subject(job: Job) -> str:
    return f"restoration:{job.pk}"


@contextmanager
def _changing(request: HttpRequest, job: Job) -> Iterator[Job]:
    allowance.spend(request)
    with transaction.atomic():
        if not (now := Job.objects.light().select_for_update().filter(pk=job.pk).first()):
            raise Http404
        yield now


@receiver(post_delete, sender=Job)
def _erase_with_job(instance: Job, **signal: Any) -> None:
    if instance.kind in KINDS:
        erase(_subject(instance))
