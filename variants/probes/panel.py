"""What a profile's page shows of its probes."""

from typing import Any

import numpy as np
from django.utils.html import format_html
from django.utils.translation import gettext as _

from corpus.charts import Bar, Bars, Cell, HeatMap, Lines, Point, Scatter, Series
from corpus.display import graph_html, passage_html
from jobs.models import Job
from variants.models import Profile, WorkProfile
from variants.probes.models import Distinction, Probe, Transfer
from variants.probes.scores import ALPHA, Score, dynasty_test
from variants.probes.selection import stored_probes

MOST_DISAGREEMENTS = 40
REACH = 12


def panel(profile: Profile, selected: WorkProfile | None) -> dict[str, Any]:
    probes = list(stored_probes().filter(work_profile__profile=profile))
    shown = [probe for probe in probes if not selected or probe.work_profile_id == selected.pk]
    waiting = Job.objects.filter(kind="probe", state__in=Job.ACTIVE, params__profile__in=["", profile.slug])
    context: dict[str, Any] = {"probes": probes, "job": waiting.first()}
    if probes:
        context |= {"accuracy": _accuracy(probes), **_across_works(profile, probes)}
    if shown:
        context |= _evidence(min(shown, key=lambda probe: probe.score["random"].p_value), profile)
    return context


def _label(probe: Probe) -> str:
    return format_html('<span lang="zh-Hant">{}</span>', probe.work_profile.work.title)


def _accuracy(probes: list[Probe]) -> Bars:
    rows = []
    for probe in probes:
        score = probe.score["random"]
        values, intervals = [score.accuracy, score.baseline], [(score.low, score.high), None]
        rows.append(Bar(_label(probe), values, probe.get_absolute_url(), intervals))
    series = [_("From the context, with its 95% interval"), _("Always the commonest form")]
    return Bars(_("How often the form is guessed rightly"), rows, series, maximum=1)


def _evidence(probe: Probe, profile: Profile) -> dict[str, Any]:
    row, targets = probe.work_profile, profile.targets
    edition, numbers = row.target_edition, probe.predictions["samples"]
    text, places, forms = edition.text, row.samples.target_at[numbers].tolist(), row.samples.forms[numbers]
    probabilities = np.array(probe.predictions["probabilities"])
    points = [
        Point(x, y, "".join(text.graphs(at - 4, at + 5)), edition.passage_url(at))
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
        "phrases": [
            (graph, [_phrase(phrase, targets) for phrase in probe.phrases if phrase["form"] == form])
            for form, graph in enumerate(targets)
        ],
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


def _phrase(phrase: dict[str, Any], targets: list[str]) -> dict[str, Any]:
    form, counts = phrase["form"], phrase["counts"]
    return {
        "text": phrase["before"] + targets[form] + phrase["after"],
        "count": counts[form],
        "of": sum(counts),
    }


def _across_works(profile: Profile, probes: list[Probe]) -> dict[str, Any]:
    pooled = Distinction.objects.defer("chooser").filter(work=None, name="".join(profile.targets)).first()
    context: dict[str, Any] = {}
    if pooled and len({row["work"] for row in pooled.held_out}) > 1:
        context["pooled"] = pooled
    rows = Transfer.objects.filter(trained__in=probes).values_list("trained", "tested", "score")
    scores = {(trained, tested): Score(**score) for trained, tested, score in rows}
    if not scores:
        return context
    family, compared = Transfer.objects.count(), {pk for pair in scores for pk in pair}
    probes = [probe for probe in probes if probe.pk in compared]
    dynasty = {probe.pk: probe.work_profile.work.dynasty for probe in probes}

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
