"""Collate works: make the table of each one's witnesses, then mine the alignments drawn from it."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict
from typing import Any

from django.db import transaction
from django.dispatch import Signal

from common.errors import BadInput
from common.progress import N_
from common.reporter import Reporter
from corpus.citing.services.contents import contents_of_work
from corpus.collation.models import Collation, Setup
from corpus.collation.services.collated import Collated
from corpus.collation.services.comparison import Comparison
from corpus.collation.services.storing import (
    Plan,
    base_of,
    present_tables,
    store_alignment,
    store_attestations,
    store_table,
)
from corpus.editions.models import Edition, Work
from corpus.editions.services.display import gaiji_forms
from corpus.history.services import record
from corpus.search.services.indexing import update_index
from jobs.services.parts import Part, in_parts
from variants.profiles.engine.mining import PAPER, Thresholds
from variants.profiles.engine.pool import Outcome, Task, run_in_pool
from variants.profiles.models import Mining, WorkProfile
from variants.profiles.services.rulings import profiles_lock
from variants.profiles.services.storing import method_of, replacing_profiles, store_profiles

# Below this many graphs, starting more processes takes longer than it saves.
POOL_WORTHWHILE = 2_000_000

works_collated = Signal()
"""Sent outside any transaction, with `reporter` and `works`, once those are up to date."""


def thresholds_of(work: Work, changes: Mapping[str, Any] = {}) -> Thresholds:
    """Those that were chosen for the work, and otherwise the paper's."""
    chosen = Setup.objects.filter(work=work).values_list("thresholds", flat=True).first() or {}
    return Thresholds(**(chosen | {name: value for name, value in changes.items() if value is not None}))


def _set_up(work: Work, base: str, thresholds: Thresholds, user: Any) -> None:
    """Keep what a person chose, for every later collation of the work."""
    before, after = (
        ", ".join(f"{name} {value}" for name, value in _departures(each).items())
        for each in (thresholds_of(work), thresholds)
    )
    with transaction.atomic():
        setup = Setup.objects.get_or_create(work=work)[0]
        if before != after:
            record(work.subject, N_("Changed the thresholds for profiles"), user, before=before, after=after)
        if base and base != setup.base:
            record(work.subject, N_("Chose {witness} as the base"), user, witness=base)
        setup.base = base_of(work, work.editions.values_list("witness", flat=True), base)
        setup.thresholds = _departures(thresholds)
        setup.save()


def _departures(thresholds: Thresholds) -> dict[str, Any]:
    return {name: value for name, value in asdict(thresholds).items() if value != getattr(PAPER, name)}


def _is_current(plan: Plan) -> bool:
    if not plan.stored().exists():
        return False
    mined = Mining.objects.filter(alignment__work=plan.work).values_list("alignment__method", "method")
    wanted = plan.alignment_method, method_of(thresholds_of(plan.work))
    return list(mined) == [wanted] * (len(plan.editions) - 1)


def stale_plans(works: Iterable[Work]) -> list[Plan]:
    """Of the works whose table, alignments or profiles are out of date.

    The longest come first, so that no core is left with a long work at the end.
    """
    # Another process may just have imported KR-Gaiji, whose links sway the aligner.
    gaiji_forms.cache_clear()
    tables = present_tables()
    plans = (Plan.of(work, tables) for work in works)
    stale = [plan for plan in plans if len(plan.editions) > 1 and not _is_current(plan)]
    return sorted(stale, key=lambda plan: plan.size, reverse=True)


def collate(
    reporter: Reporter,
    works: Iterable[Work],
    base: str = "",
    thresholds: Mapping[str, Any] = {},
    processes: int = 1,
) -> list[dict[str, Any]]:
    """Each work is stored whole as it is finished, and one that is up to date is skipped.

    `base` applies to the works that have a witness of that name, and at least one must. It and any
    `thresholds` that are given are kept for those works.
    """
    works = list(works)
    have_base = set(Edition.objects.filter(witness=base).values_list("work_id", flat=True))
    if base and not have_base.intersection(work.pk for work in works):
        raise BadInput("There is no witness named {name} to take as the base.", name=base)
    for work in works:
        _set_up(work, base if work.pk in have_base else "", thresholds_of(work, thresholds), reporter.user)
    plans = stale_plans(works)
    done, total = 0, sum(plan.size for plan in plans)

    def progress(step: int = 0, steps: int = 1, stage: str = "") -> None:
        reporter.progress(done, total, N_("Collating"))

    def tasks() -> Iterator[tuple[Plan, Task]]:
        for plan in plans:
            stored = plan.stored().values_list("packed_table", flat=True).first()
            own = thresholds_of(plan.work)
            yield plan, Task(plan.read_texts(), plan.reference, own, plan.pins, stored and bytes(stored))

    if min(processes, len(plans)) > 1 and total >= POOL_WORTHWHILE:
        outcomes = run_in_pool(tasks(), *plans[0].tables, min(processes, len(plans)))
    else:
        within = reporter.progress if len(plans) == 1 else progress
        outcomes = ((plan, task.run(*plan.tables, within)) for plan, task in tasks())
    progress()
    for plan, outcome in outcomes:
        _store(reporter, plan, outcome)
        # Sections are lent now, so that no page of hits waits for them.
        contents_of_work(list(plan.work.editions.defer("report")))
        done += plan.size
        progress()
    if not reporter.is_part:
        _follow(reporter, works)
    changed = {plan.work.pk for plan in plans}
    return [_report(work, work.pk in changed) for work in works]


def _follow(reporter: Reporter, works: Sequence[Work]) -> None:
    update_index(reporter.progress)
    works_collated.send(Work, reporter=reporter, works=works)


def collate_in_parts(reporter: Reporter, parts: Sequence[Part]) -> dict[str, int]:
    """Each is a work. One that fails does not keep the others out of the index."""
    collated, failure = set(), None
    try:
        for report in in_parts(reporter, "collate", parts, N_("Collating")):
            collated.add(report["work"])
    except BadInput as error:
        failure = error
    _follow(reporter, [work for work in Work.objects.all() if work.pk in collated])
    if failure:
        raise failure
    return {"works": len(collated)}


def collate_all(reporter: Reporter) -> dict[str, int]:
    for work in Work.objects.filter(setup=None):
        _set_up(work, "", PAPER, reporter.user)
    plans = stale_plans(Work.objects.all())
    return collate_in_parts(reporter, [Part({"work": plan.work.pk}, plan.size) for plan in plans])


def _store(reporter: Reporter, plan: Plan, outcome: Outcome) -> None:
    with profiles_lock(), reporter.commit(), replacing_profiles(plan.work.pk):
        store_table(plan, outcome.packed_table)
        for name, (runs, matched, findings) in outcome.pairs.items():
            alignment = store_alignment(plan, name, runs, matched)
            store_attestations(alignment, findings.attested, findings.spellings)
            store_profiles(alignment, findings, outcome.thresholds)


def _report(work: Work, changed: bool) -> dict[str, Any]:
    alignments = _figures(work)
    return {
        "work": work.pk,
        "status": "one-witness" if not alignments else "collated" if changed else "unchanged",
        "matched": sum(alignment["matched"] for alignment in alignments),
        "profiles": WorkProfile.objects.filter(work=work).count(),
        "alignments": alignments,
        "state": _state(work),
    }


def _figures(work: Work) -> list[dict[str, Any]]:
    """Of the base with each other witness. The stored alignments have them, if they are drawn from it."""
    stored = list(
        work.alignments.select_related("base", "other").defer("packed_runs").order_by("other__witness")
    )
    collated = Collated.of(work)
    rows = [
        (one.base.witness, one.other.witness, one.matched, one.aligned, one.moved_blocks) for one in stored
    ]
    if stored and collated and collated.base != stored[0].base.witness:
        pairs = Comparison.all_from(collated, collated.base)
        rows = [
            (collated.base, one.other.witness, one.matched, one.aligned, int(one.blocks.moved.sum()))
            for one in pairs
        ]
    return [
        dict(zip(("base", "other", "matched", "aligned", "moved_blocks"), row, strict=True)) for row in rows
    ]


def _state(work: Work) -> str:
    """Changes with the table, the base, the thresholds and the texts that were collated."""
    collated = Collated.of(work)
    state = [collated.key, collated.base, asdict(thresholds_of(work))]
    return hashlib.sha256(json.dumps(state, default=str).encode()).hexdigest()[:16]


def is_superseded(report: Mapping[str, Any]) -> bool:
    """Whether a job's report no longer describes its work. The first release's reports have no state."""
    if not (work := Work.objects.filter(pk=report["work"]).first()):
        return True
    if "state" in report:
        return report["state"] != _state(work)
    return Collation.objects.filter(work=work).exists() or report["alignments"] != _figures(work)
