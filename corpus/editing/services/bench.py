"""An edition opened for work. Each process keeps the last few, and reads only the rulings that are new."""

import hashlib
import json
import threading
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

from cachetools import LRUCache
from django.utils.http import urlencode

from common.errors import BadInput
from corpus.editing import models
from corpus.editing.engine.draft import Draft
from corpus.editing.engine.fair_copy import Address, Scribe
from corpus.editing.engine.lemmata import LONGEST, Lemma
from corpus.editing.engine.places import Decision, Place, Survey
from corpus.editing.engine.press.book import Action
from corpus.editing.engine.punctuation import Mark
from corpus.editing.engine.rules import Rule
from corpus.editing.models import CriticalEdition
from corpus.editing.services.sources import Sources
from corpus.editions.engine.anchors import Anchor
from corpus.editions.services.revisions import anchor_at, follow

_kept: LRUCache[int, "Bench"] = LRUCache(8)
_lock = threading.Lock()
_RULE_FIELDS = [field.name for field in fields(Rule)]


@dataclass(frozen=True, eq=False)
class Bench:
    """One state of an edition. It never changes: a write answers with the next."""

    edition: CriticalEdition
    sources: Sources
    survey: Survey
    decided: Mapping[int, Place]
    marked: Mapping[int, tuple[Address, Mark]]
    """Both by the id of the ruling."""
    draft: Draft

    @cached_property
    def scribe(self) -> Scribe:
        sources, marks = self.sources, dict(self.marked[pk] for pk in sorted(self.marked))
        return Scribe(self.draft, sources.witnesses, sources.lender, sources.divisions, marks)

    @property
    def decisions(self) -> list[Place]:
        """Each of the editor's, in the order of the text, with its `state` and its reasons for `review`."""
        return self.draft.decided

    def lemma(self, key: str, revision: int | None = None) -> Lemma:
        """The lemma that a link or a request names, followed from the revision of the base that it names."""
        lemma, base = Lemma.from_key(key), self.sources.base
        if revision is not None and not 1 <= revision <= base.revision:
            raise BadInput("{witness} has no revision {number}.", witness=base.witness, number=revision)
        then = base.as_of(revision or base.revision)
        if not lemma.start <= lemma.end <= then.length:
            raise BadInput("This witness has no such passage: it has {length:,} graphs.", length=then.length)
        if not lemma.about and lemma.end - lemma.start > LONGEST:
            raise BadInput("A decision may have at most {limit:,} graphs.", limit=LONGEST)
        [(start, end, _changed)] = follow(base, [anchor_at(then, lemma.start, lemma.end)])
        return lemma._replace(start=start, end=end).tidied(base.text)

    def url(self, lemma: Lemma) -> str:
        query = urlencode({"at": lemma.key, "rev": str(self.sources.base.revision)})
        return f"{self.edition.get_absolute_url()}?{query}"

    def leaf_of(self, position: int) -> int:
        return max(bisect_right(self.sources.leaves[:-1], position) - 1, 0)

    def decisions_of(self, rows: Sequence[models.Decision]) -> Iterator[Decision]:
        return _decisions(self.sources, rows)

    def addresses_of(self, rows: Sequence[models.Mark]) -> Iterator[Address]:
        return (address for address, _mark in _marks(self.sources, rows))


def draft_of(survey: Survey, decided: Mapping[int, Place]) -> Draft:
    return Draft(survey, (decided[pk] for pk in sorted(decided, reverse=True)))


def evidence_of(places: Iterable[Place]) -> str:
    """It changes when what the editor was shown of the witnesses does."""
    shown = [(place.graphs, place.snapshot) for place in places]
    return hashlib.sha256(json.dumps(shown, sort_keys=True).encode()).hexdigest()[:16]


def open_bench(edition: CriticalEdition) -> Bench:
    """The edition as it is now, whatever has happened to it or to its witnesses."""
    edition = CriticalEdition.objects.get(pk=edition.pk)
    sources = Sources(edition)
    with _lock:
        earlier = _kept.get(edition.pk)
    if earlier and earlier.sources.key == sources.key:
        return caught_up(earlier, edition)
    return _made(edition, sources, None)


def caught_up(bench: Bench, edition: CriticalEdition) -> Bench:
    """The same witnesses, with the rulings of a later state."""
    was = bench.edition
    if (was.state, was.changed_at) == (edition.state, edition.changed_at):
        # Publishing and withdrawing make no new state.
        return bench if was.is_public == edition.is_public else replace(bench, edition=edition)
    if was.set_up_in != edition.set_up_in:
        return _made(edition, Sources(edition), None)
    # A restored backup may have taken the edition back.
    return _made(edition, bench.sources, bench if was.state < edition.state else None)


def _made(edition: CriticalEdition, sources: Sources, earlier: Bench | None) -> Bench:
    rules = [Rule(**row) for row in edition.rules.filter(is_current=True).values(*_RULE_FIELDS)]
    if earlier and earlier.survey.rules != rules:
        earlier = None
    survey = earlier.survey if earlier else Survey(sources.collation, rules)
    new = {"changed_in__gt": earlier.edition.state} if earlier else {"is_current": True}
    decisions, marks = list(edition.decisions.filter(**new)), list(edition.marks.filter(**new))
    places = map(survey.decided, _decisions(sources, decisions))
    decided = _updated(earlier.decided if earlier else {}, decisions, places)
    marked = _updated(earlier.marked if earlier else {}, marks, _marks(sources, marks))
    draft = None
    if earlier and len(decisions) == 1 and decisions[0].is_current:
        is_newest = decisions[0].pk > max(earlier.decided, default=0)
        draft = earlier.draft.settling(decided[decisions[0].pk]) if is_newest else None
    bench = Bench(edition, sources, survey, decided, marked, draft or draft_of(survey, decided))
    with _lock:
        _kept[edition.pk] = bench
    return bench


def _updated(
    known: Mapping[int, Any], rows: Sequence[models.Ruling], values: Iterable[Any]
) -> dict[int, Any]:
    updated = dict(known)
    for row, value in zip(rows, values, strict=True):
        if row.is_current:
            updated[row.pk] = value
        else:
            updated.pop(row.pk, None)
    return updated


def _decisions(sources: Sources, rows: Sequence[models.Decision]) -> Iterator[Decision]:
    followed = follow(sources.base, (Anchor(**row.anchor) for row in rows))
    for row, (start, end, changed) in zip(rows, followed, strict=True):
        lemma = Lemma(start, end, row.layer, row.before, row.after, row.about)
        if start < end and not lemma.positions(sources.base.text):
            # A new transcription has these graphs in another layer, and the decision goes with them.
            lemma, changed = lemma._replace(layer=sources.collation.graph_at(start).layer), True
        yield Decision(
            lemma,
            Action(row.action) if row.action else None,
            tuple(row.adopted),
            row.authority,
            row.citing,
            row.wording,
            row.comment,
            row.seen,
            changed,
            row.wording_is_older,
            row.by,
            row.pk,
        )


def _marks(sources: Sources, rows: Sequence[models.Mark]) -> Iterator[tuple[Address, Mark]]:
    followed = follow(sources.base, (Anchor(**row.anchor) for row in rows))
    for row, (start, end, _changed) in zip(rows, followed, strict=True):
        address = (start, row.nth) if row.nth else (max(end - 1, 0), 0)
        yield address, Mark(row.opening, row.closing, row.begins_paragraph)
