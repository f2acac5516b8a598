"""What a profile's page shows of its probes."""

from typing import Any

import numpy as np
from django import template
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils.html import format_html
from django.utils.translation import gettext as _

from common.charts import Bar, Bars, Cell, HeatMap, Lines, Point, Scatter, Series
from corpus.editions.services.display import graph_html, passage_html
from jobs.models import Job
from jobs.services.access import listed_for
from variants.probes.engine.scores import ALPHA, Score, dynasty_test
from variants.probes.models import Distinction, Probe, Transfer
from variants.probes.services.phrases import phrases_in
from variants.probes.services.selection import probes_for, transfers_for
from variants.profiles.models import Profile, Verdict, WorkProfile

register = template.Library()
MOST_DISAGREEMENTS = 40
REACH = 12


@register.filter
def percent(share: float) -> str:
    return f"{share:.1%}"


@register.filter
def p_value(value: float) -> str:
    return f"{value:.2g}"


@register.filter
def verdict_label(verdict: str) -> str:
    return str(Verdict(verdict).label)


@register.simple_tag
def probe_findings(profile: Profile, selected: WorkProfile | None, request: HttpRequest) -> dict[str, Any]:
    probes, transfers = (
        list(probes_for(request.user).filter(profile=profile.slug)),
        transfers_for(request.user),
    )
    shown = next((probe for probe in probes if selected and probe.work_profile_id == selected.pk), None)
    context: dict[str, Any] = {
        "probes": probes,
        "job": _job(listed_for(request), profile, selected, bool(shown)),
    }
    if probes:
        context |= {"accuracy": _accuracy(probes), **_across_works(profile, probes, transfers)}
    if selected:
        phrases = phrases_in(selected)
        context["phrases"] = [(form, [p for p in phrases if p["form"] == form]) for form in profile.targets]
    if selected and shown:
        context |= {"agreement": _agreement(shown, transfers), **_evidence(shown, selected)}
    return context


def _job(listed: QuerySet[Job], profile: Profile, selected: WorkProfile | None, probed: bool) -> Job | None:
    """The job that is probing this, or else the failure that explains why there is no verdict."""
    jobs = listed.filter(
        Q(params__profile=profile.slug)
        | Q(params__profile="", params__source=profile.source)
        | Q(params__profile="", params__source="", **({} if profile.kept else {"params__dropped": True})),
        params__work__in=[selected.work_id, *[""] * (not selected.work.is_private)] if selected else [""],
        kind="probe",
    ).defer("result")
    latest = jobs.first()
    failed = latest and latest.state == Job.State.FAILED and not probed
    return jobs.filter(state__in=Job.ACTIVE).first() or (latest if failed else None)


def _agreement(probe: Probe, transfers: QuerySet[Transfer]) -> dict[str, Any] | None:
    """Where a book's own samples cannot part meaning from position, another book's rule may."""
    if probe.verdict == Verdict.MEANINGFUL:
        return None
    meaningful = transfers.filter(tested=probe, trained__verdict=Verdict.MEANINGFUL)
    found = meaningful.exclude(trained__work_profile=None).values_list("score", "trained__work__title")
    rows = [(Score(**score), title) for score, title in found]
    score, title = min(rows, key=lambda row: row[0].p_value, default=(None, ""))
    return {"score": score, "title": title} if score and score.passes(transfers.count()) else None


def _label(probe: Probe) -> str:
    note = f" ({_('out of date')})" if probe.out_of_date else ""
    return format_html('<span lang="zh-Hant">{}</span>{}', probe.work.title, note)


def _accuracy(probes: list[Probe]) -> Bars:
    rows = []
    for probe in probes:
        score = probe.score["random"]
        values, intervals = [score.accuracy, score.baseline], [(score.low, score.high), None]
        rows.append(Bar(_label(probe), values, probe.get_absolute_url(), intervals))
    series = [_("From the context, with its 95% interval"), _("Always the commonest form")]
    return Bars(_("How often the form is guessed rightly"), rows, series, maximum=1)


def _evidence(probe: Probe, row: WorkProfile) -> dict[str, Any]:
    targets = probe.targets
    edition, numbers = row.target_edition, probe.predictions["samples"]
    text, places, forms = edition.text, row.samples.target_at[numbers].tolist(), row.samples.forms[numbers]
    probabilities = np.array(probe.predictions["probabilities"])
    points = [
        Point(x, y, text.wording(at - 4, at + 5), edition.passage_url(at))
        for (x, y), at in zip(probe.predictions["points"], places, strict=True)
    ]
    series = [
        Series(graph_html(graph), [points[sample] for sample in np.flatnonzero(forms == form)])
        for form, graph in enumerate(targets)
    ]
    guesses, confidence = probabilities.argmax(1), probabilities.max(1)
    wrong = sorted(np.flatnonzero(guesses != forms).tolist(), key=lambda sample: -confidence[sample])
    layers = [Point(point["layer"], point["accuracy"]) for point in probe.curve]
    baseline = [Point(point.x, probe.score["random"].baseline) for point in layers]
    lines = [Series(_("From the context"), layers), Series(_("Always the commonest form"), baseline)]
    return {
        "probe": probe,
        "level": ALPHA / probe.family,
        "curve": Lines(
            _("Accuracy by layer of the encoder"), lines, _("Layer"), _("Accuracy"), "count", "percent"
        ),
        "scatter": Scatter(_("The samples, placed by their contexts"), series, axes=False),
        "disagreement_count": len(wrong),
        "disagreements": [
            {
                "passage": passage_html(text, (at := places[sample]) - REACH, at + REACH + 1, at, at + 1),
                "page": text.pages.at(at),
                "url": edition.passage_url(at),
                "expected": targets[guesses[sample]],
                "confidence": confidence[sample],
            }
            for sample in wrong[:MOST_DISAGREEMENTS]
        ],
    }


def _across_works(profile: Profile, probes: list[Probe], transfers: QuerySet[Transfer]) -> dict[str, Any]:
    pooled = Distinction.objects.defer("chooser").filter(work=None, name="".join(profile.targets)).first()
    context: dict[str, Any] = {}
    if pooled and len({row["work"] for row in pooled.held_out}) > 1:
        context["pooled"] = pooled
    rows = transfers.filter(trained__in=probes).values_list("trained", "tested", "score")
    scores = {(trained, tested): Score(**score) for trained, tested, score in rows}
    if not scores:
        return context
    family, compared = transfers.count(), {pk for pair in scores for pk in pair}
    probes = [probe for probe in probes if probe.pk in compared]
    dynasty = {probe.pk: probe.work.dynasty for probe in probes}

    def cell(score: Score | None) -> Cell | None:
        if not score:
            return None
        note = _("baseline %(share)s") % {"share": f"{score.baseline:.1%}"}
        return Cell(score.accuracy, note=note, marked=score.passes(family))

    return context | {
        "transfer": HeatMap(
            _("Learnt from the work in the row, tested on the work in the column"),
            [format_html("{}. {}", number, _label(probe)) for number, probe in enumerate(probes, 1)],
            [str(number) for number in range(1, len(probes) + 1)],
            [[cell(scores.get((trained.pk, tested.pk))) for tested in probes] for trained in probes],
            limits=(0.5, 1),
        ),
        "pairs": len(scores),
        "pairs_passed": sum(score.passes(family) for score in scores.values()),
        "transfer_family": family,
        "dynasties": dynasty_test((dynasty[a], dynasty[b], s.passes(family)) for (a, b), s in scores.items()),
    }
