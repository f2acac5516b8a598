"""Deciding a place, rewording its note, and looking at a decision again."""

from dataclasses import asdict, replace
from typing import Any

from common.errors import BadInput
from common.progress import N_
from corpus.editing import models
from corpus.editing.engine.choices import chosen_change, typed_graphs
from corpus.editing.engine.lemmata import Lemma
from corpus.editing.engine.places import Decision, Place
from corpus.editing.engine.press.book import Action
from corpus.editing.services.bench import Bench, evidence_of
from corpus.editing.services.changing import Clash, after, changing, replace_rulings
from corpus.editions.services.revisions import anchor_at
from corpus.history.services import record

STAND, REOPEN = "stand", "reopen"
"""Beside the six actions: let the place stand as it is, perhaps with new words; or take its decision back."""
_DONE = {
    Action.KEEP: N_("Kept and recorded {lemma}"),
    Action.EMEND: N_("Emended {lemma}"),
    Action.SUPPLY: N_("Supplied graphs at {lemma}"),
    Action.DELETE: N_("Deleted graphs at {lemma}"),
    Action.TRANSPOSE: N_("Transposed {lemma}"),
    Action.PASS: N_("Passed over {lemma}"),
    None: N_("Reopened {lemma}"),
}


def carried_words(bench: Bench, lemma: Lemma) -> dict[str, Any]:
    """What the editor wrote for the decisions that one on this lemma replaces, and will inherit."""
    earlier = [place.decision for place in bench.draft.overlapping(lemma) if place.decision]
    words: dict[str, Any] = {
        name: between.join(dict.fromkeys(filter(None, (getattr(one, name) for one in earlier))))
        for name, between in (("wording", " "), ("comment", " "), ("authority", "、"))
    }
    return words | {"citing": {key: is_cited for one in earlier for key, is_cited in one.citing.items()}}


def decide(
    bench: Bench,
    user: Any,
    lemma: Lemma,
    action: str,
    *,
    state: int,
    evidence: str = "",
    text: str | None = None,
    **words: Any,
) -> Bench:
    """`state` and `evidence` are those that the editor saw. With no `text`, a witness's reading is adopted.

    `words` may be `wording`, `comment`, `authority` and `citing`. Those not given stay as they were.
    """
    with changing(bench, user) as bench:
        place, earlier = bench.draft.at(lemma), bench.draft.overlapping(lemma)
        _check_seen(bench, [place], state, evidence)
        if action != REOPEN and not bench.survey.collation.holds(lemma):
            raise BadInput("This place is outside the passage that the edition prints.")
        if action in (STAND, REOPEN) and earlier and not place.decision:
            raise BadInput("This lemma overlaps another decision. Choose what is to be done with it.")
        carried = carried_words(bench, lemma)
        decision = Decision(lemma, place.action, place.text, **carried | words)
        if action == REOPEN:
            decision = replace(decision, action=None)
        elif action != STAND:
            graphs = None if text is None else typed_graphs(text)
            named, adopted = chosen_change(bench.survey, place, Action(action), graphs)
            decision = replace(decision, action=named, adopted=adopted)
        is_same = bool(place.decision) and (decision.action, decision.adopted) == (place.action, place.text)
        if decision.wording and decision.wording == carried["wording"] and not is_same:
            is_older = any(one.action or (one.decision and one.decision.wording_is_older) for one in earlier)
            decision = replace(decision, wording_is_older=is_older)
        # Words that wait outside the passage could never be dismissed. The log keeps them.
        is_kept = decision.action or (decision.has_words and place not in bench.draft.set_aside)
        if place in bench.draft.set_aside and action == REOPEN:
            earlier = [place]
        if not is_kept and not earlier:
            raise BadInput("Nothing has been decided here.")
        entry = _record(bench, user, place, decision, is_same, carried)
        made = [_row(bench, place, decision)] if is_kept else []
        replace_rulings(bench.edition, "decisions", made, _ids(earlier), entry)
    return after(bench)


def confirm_all(bench: Bench, user: Any, *, state: int, evidence: str = "") -> Bench:
    """Let every decision that waits for review stand, except those that cannot apply."""
    with changing(bench, user) as bench:
        places = confirmable(bench)
        _check_seen(bench, places, state, evidence)
        if not places:
            raise BadInput("Nothing waits for review.")
        made = [
            _row(bench, place, replace(place.decision, wording_is_older=False))
            for place in places
            if place.decision
        ]
        what = N_("Reviewed decisions and let them stand: {count}")
        entry = record(bench.edition.subject, what, user, count=len(places))
        replace_rulings(bench.edition, "decisions", made, _ids(places), entry)
    return after(bench)


def confirmable(bench: Bench) -> list[Place]:
    return [place for place in bench.draft.to_review if place not in bench.draft.set_aside]


def _ids(places: list[Place]) -> list[int]:
    return [place.decision.id for place in places if place.decision]


def _check_seen(bench: Bench, places: list[Place], state: int, evidence: str) -> None:
    if state != bench.edition.state:
        cells = {cell for place in places for cell in place.cells}
        newer = bench.decisions_of(list(bench.edition.decisions.filter(changed_in__gt=state)))
        if any(cells.intersection(other.lemma.cells(bench.draft.base)) for other in newer):
            raise Clash("This place was changed while you looked at it. Nothing of yours has been saved yet.")
    if evidence and evidence != evidence_of(places):
        raise Clash("The readings have changed since you looked. Look at them again.")


def _row(bench: Bench, place: Place, decision: Decision) -> models.Decision:
    lemma, action = place.lemma, decision.action
    return models.Decision(
        anchor=asdict(anchor_at(bench.sources.base, lemma.start, lemma.end)),
        layer=lemma.layer,
        before=lemma.before,
        after=lemma.after,
        about=lemma.about,
        action=action or "",
        adopted=decision.adopted if action and action.changes_text else [],
        authority=decision.authority[:100],
        citing={key: is_cited for key, is_cited in decision.citing.items() if key in bench.sources.rows},
        wording=decision.wording,
        comment=decision.comment,
        seen=place.snapshot,
        wording_is_older=decision.wording_is_older,
        by=decision.by,
    )


def _record(
    bench: Bench, user: Any, place: Place, decision: Decision, is_same: bool, carried: dict[str, Any]
) -> Any:
    lemma, action = place.lemma, decision.action
    was, now = (
        " ".join([carried["wording"], carried["comment"]]).strip(),
        f"{decision.wording} {decision.comment}".strip(),
    )
    if is_same or (action is None and place.action is None and was != now):
        what = N_("Reworded the note on {lemma}") if was != now else N_("Let the decision on {lemma} stand")
        change = {"before": was, "after": now}
    else:
        text = decision.adopted if action and action.changes_text else place.graphs
        what, change = _DONE[action], {"before": "".join(place.text), "after": "".join(text), "why": now}
    shown = "".join(place.graphs[:12]) + "…" * (len(place.graphs) > 12)
    before = bench.draft.base.wording(lemma.start - 2, lemma.start)
    return record(
        bench.edition.subject, what, user, link=bench.url(lemma), lemma=f"{before}「{shown}」", **change
    )
