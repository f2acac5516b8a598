"""Add revisions to a witness, and follow anchors from one to another."""

import threading
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import groupby
from operator import itemgetter
from typing import Any

from cachetools import LRUCache, cached
from django.urls import reverse
from django.utils import timezone

from common.errors import BadInput
from common.locks import committing_import
from common.progress import N_
from common.reporter import Reporter
from corpus.editions.engine.anchors import Anchor, Followed, follow_through
from corpus.editions.engine.correcting import edited, edits_of, step_of, with_repetitions
from corpus.editions.engine.revising import Change, carried_over, step_between
from corpus.editions.models import Edition, EditionText, Revision, Work
from corpus.editions.signals import revised, texts_changed
from corpus.engine.alignment.runs import Runs
from corpus.engine.graphs import tokens
from corpus.engine.text import Text
from corpus.history.services import record
from jobs.services.aside import hand_over

LONGEST_CORRECTION = 200
TO_REVIEW = N_("To review: this correction was not made again, since the new text of {witness} differs there")
QUICK_GRAPHS = 500_000
LEFT = "corrections_left"
"""In a report, each correction that was not made again: the revision that has it, and its `Change`."""
Origin = Revision.Origin


def anchor_at(edition: Edition, start: int, end: int) -> Anchor:
    return Anchor.of(edition.text, edition.revision, start, end)


def follow(edition: Edition, anchors: Iterable[Anchor]) -> list[Followed]:
    """Where each anchor is in this edition's revision."""
    anchors = list(anchors)
    paths = {number: _path(edition, number) for number in {anchor.revision for anchor in anchors}}
    return [follow_through(anchor, paths[anchor.revision], edition.text) for anchor in anchors]


def _path(edition: Edition, number: int) -> list[Runs]:
    """Revisions form a tree, since going back branches. The way leads up from one and down to the other."""
    if number == edition.revision:
        return []
    rows = {row.number: row for row in edition.revisions.all()}
    up, down, here, there = [], [], number, edition.revision
    while here != there:
        if here > there:
            up.append(_step(rows[here]).mirrored())
            here = rows[here].parent
        else:
            down.append(_step(rows[there]))
            there = rows[there].parent
    return up + down[::-1]


@cached(LRUCache(2000), key=lambda row: (row.pk, row.digest, row.made_at), lock=threading.Lock())
def _step(row: Revision) -> Runs:
    return Runs.from_bytes(bytes(row.packed_step))


def changes_url(edition: Edition) -> str:
    return reverse("revision-changes", args=[edition.work_id, edition.witness, edition.revision])


def store_import(work: Work, witness: str, text: Text, user: Any, **described: Any) -> tuple[Edition, str]:
    """Within `committing_import`. The status is "imported", "replaced" (by a new revision) or "unchanged".

    The same text as was last imported changes nothing, so it never undoes a correction.
    """
    digest, edition = text.digest(), work.editions.filter(witness=witness).first()
    if edition is None:
        edition = work.editions.create(witness=witness, length=len(text), digest=digest, **described)
        EditionText.objects.create(edition=edition, **_packed(text))
        edition.revisions.create(number=1, source=1, length=len(text), digest=digest, report=edition.report)
        if user or not work.is_sample:
            record(
                work.subject, N_("Imported {witness}"), user, link=edition.get_absolute_url(), witness=witness
            )
        return edition, "imported"
    if is_imported(edition, digest):
        return edition, "unchanged"
    earlier = edition
    Edition.objects.filter(pk=edition.pk).update(imported_at=timezone.now(), **described)
    edition = _add(Edition.objects.get(pk=edition.pk), text, Origin.IMPORTED, earlier.revision)
    _record(edition, N_("Imported {witness} again, as revision {number}"), user)
    return _carry_corrections(edition, earlier, user), "replaced"


def is_imported(edition: Edition, digest: str) -> bool:
    """Whether this is the witness's text, as it stands or as it was last imported."""
    return digest in (edition.digest, _source_of(edition).digest)


def _source_of(edition: Edition) -> Edition:
    return edition.as_of(edition.revisions.get(number=edition.revision).source)


def _carry_corrections(edition: Edition, earlier: Edition, user: Any) -> Edition:
    """Those that an import could not make wait for the next, since it may have been of the wrong file."""
    waiting: dict[int, list[Change] | None] = {}
    if _source_of(earlier).digest != earlier.digest:
        waiting[earlier.revision] = None
    for number, rows in groupby(earlier.report.get(LEFT, ()), itemgetter(0)):
        waiting[number] = [Change(*row[1:]) for row in rows]
    if not waiting:
        return edition
    text, left = edition.text, []
    for number, only in waiting.items():
        corrected = edition.as_of(number)
        text, own = carried_over(_source_of(corrected).text, corrected.text, text, only)
        left += [(number, change) for change in own]
    if text.digest() != edition.digest:
        edition = _add(edition, text, Origin.CARRIED, earlier.revision, source=edition.revision)
        _record(edition, N_("Made the earlier corrections of {witness} again, as revision {number}"), user)
    imported, corrected = _source_of(earlier), edition.as_of(earlier.revision)
    for change in (change for number, change in left if number == earlier.revision):
        record(
            edition.work.subject,
            TO_REVIEW,
            user,
            before=imported.text.wording(*change[:2]),
            after=corrected.text.wording(*change[2:]),
            link=corrected.passage_url(min(change.new_start, corrected.length - 1), change.new_end),
            witness=edition.witness,
        )
    edition.report |= {"corrections_to_review": len(left), LEFT: [[number, *one] for number, one in left]}
    edition.save(update_fields=["report"])
    edition.revisions.filter(number=edition.revision).update(report=edition.report)
    return edition


def correct(edition: Edition, anchor: Anchor, typed: str, why: str, user: Any) -> tuple[Edition, int, int]:
    """Put right an error of transcription. Returns the new revision, and the span of the new graphs."""
    pieces = list(tokens(typed.strip()))
    for piece, is_graph in pieces:
        if not is_graph:
            raise BadInput(
                "“{text}” is not a graph. Give graphs alone, with no punctuation.", text=piece[:20]
            )
    graphs = [piece for piece, _ in pieces]
    if max(len(graphs), anchor.end - anchor.start) > LONGEST_CORRECTION:
        raise BadInput("A correction may have at most {limit} graphs.", limit=LONGEST_CORRECTION)
    with _revising(edition) as edition:
        [(start, end, changed)] = follow(edition, [anchor])
        if changed:
            raise BadInput("These graphs have been changed meanwhile. Look at them again.")
        if "".join(graphs) == anchor.graphs:
            raise BadInput("That is what the transcription already has.")
        if not graphs and end - start == edition.length:
            raise BadInput("A correction cannot remove the whole text. Delete the witness instead.")
        if (whole := with_repetitions(edition.text, start, end)) != (start, end):
            raise BadInput(
                "These graphs are part of a repetition. Correct all of it, as it is read: {graphs}.",
                graphs=edition.text.wording(*whole),
            )
        edits = edits_of(edition.text, start, end, graphs)
        text, step = edited(edition.text, edits), step_of(edition.length, edits)
        source = edition.revisions.get(number=edition.revision).source
        edition = _add(edition, text, Origin.CORRECTED, edition.revision, source, step)
        said = {"before": anchor.graphs, "after": "".join(graphs), "why": why}
        _record(edition, N_("Corrected {witness}, as revision {number}"), user, **said)
    return edition, start, start + len(graphs)


def correctable(edition: Edition, anchor: Anchor) -> Anchor:
    """What a correction of these graphs must cover: a repetition is written once, so all of it."""
    then = edition.as_of(anchor.revision)
    return anchor_at(then, *with_repetitions(then.text, anchor.start, anchor.end))


def checked_anchor(edition: Edition, revision: int, start: int, end: int) -> Anchor:
    """The anchor that a link or a request names."""
    if not 1 <= revision <= (edition.revisions.count() if edition.is_superseded else edition.revision):
        raise BadInput("{witness} has no revision {number}.", witness=edition.witness, number=revision)
    then = edition.as_of(revision)
    if not 0 <= start < then.length or end < start:
        raise BadInput("This witness has no such passage: it has {length:,} graphs.", length=then.length)
    if (end := min(end, then.length)) - start > QUICK_GRAPHS:
        hand_over()
    return anchor_at(then, start, end)


def go_back(edition: Edition, number: int, why: str, user: Any) -> Edition:
    """An earlier text becomes the newest revision. Nothing is deleted."""
    with _revising(edition) as edition:
        if not (earlier := edition.revisions.filter(number=number).first()):
            raise BadInput("{witness} has no revision {number}.", witness=edition.witness, number=number)
        if earlier.digest == edition.digest:
            raise BadInput("The newest revision already has that text.")
        text, edition.report = edition.as_of(number).text, earlier.report
        edition = _add(edition, text, Origin.RESTORED, number, earlier.source)
        what = N_("Took {witness} back to revision {earlier}, as revision {number}")
        _record(edition, what, user, why=why, earlier=number)
    return edition


@contextmanager
def _revising(edition: Edition) -> Iterator[Edition]:
    """The witness as it now is, with nobody else changing it."""
    with committing_import(reporter := Reporter()):
        yield Edition.objects.select_related("work").get(pk=edition.pk)
    texts_changed.send(Edition, progress=reporter.progress)


def _add(
    edition: Edition, text: Text, origin: str, parent: int, source: int = 0, step: Runs | None = None
) -> Edition:
    digest, number = text.digest(), edition.revision + 1
    if twin := edition.revisions.filter(digest=digest).first():
        # Anchors made in the same text come back exactly, whatever happened to it meanwhile.
        parent, step = twin.number, step_of(len(text), [])
    elif step is None:
        step = step_between(edition.as_of(parent).text.codes, text.codes)
    stored = EditionText.objects.filter(edition=edition)
    codes, layout = stored.values_list("codes", "layout").get()
    edition.revisions.filter(number=edition.revision).update(codes=zlib.compress(codes, 1), layout=layout)
    stored.update(**_packed(text))
    state = {"length": len(text), "digest": digest, "report": edition.report}
    edition.revisions.create(
        number=number,
        origin=origin,
        source=source or number,
        parent=parent,
        packed_step=step.to_bytes(),
        **state,
    )
    Edition.objects.filter(pk=edition.pk).update(revision=number, **state)
    edition = Edition.objects.select_related("work").get(pk=edition.pk)
    revised.send(Edition, edition=edition)
    return edition


def _packed(text: Text) -> dict[str, bytes]:
    return dict(zip(("codes", "layout"), text.to_bytes(), strict=True))


def _record(edition: Edition, what: str, user: Any, **more: Any) -> None:
    more |= {"witness": edition.witness, "number": edition.revision, "link": changes_url(edition)}
    record(edition.work.subject, what, user, **more)
