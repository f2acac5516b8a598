"""The deciding screen. Every button posts one form, so that words typed into it are never left behind."""

import json
from collections.abc import Callable
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from common.access import editor_required
from common.errors import BadInput
from common.web.api import read_options
from common.web.parameters import bad_parameter
from corpus.collation.services.wording import KIND_NAMES, LAYER_NAMES
from corpus.editing.engine.choices import ACTIONS
from corpus.editing.engine.lemmata import Lemma
from corpus.editing.engine.places import Place, State
from corpus.editing.engine.press.book import Action
from corpus.editing.forms import PlaceForm
from corpus.editing.models import Step
from corpus.editing.serializers import SeenSerializer
from corpus.editing.services.bench import Bench, evidence_of, open_bench
from corpus.editing.services.changing import last_step, undo
from corpus.editing.services.deciding import REOPEN, STAND, confirm_all, confirmable, decide
from corpus.editing.views.access import own_bench, page, whole_number
from corpus.editing.views.leaf import leaf_html
from corpus.editing.views.panel import ACTION_NAMES, REVIEWS, STATE_NAMES, WORDS, Panel, abridged, in_context

READ_OR_POST = ["GET", "HEAD", "POST"]
PLACES = 100
_RESHAPING: dict[str, Callable[[Bench, Place], Lemma]] = {
    "look": lambda bench, place: place.lemma,
    "widen-left": lambda bench, place: place.lemma.widened(bench.draft.base, -1, *bench.sources.span),
    "widen-right": lambda bench, place: place.lemma.widened(bench.draft.base, 1, *bench.sources.span),
    "narrow-left": lambda bench, place: place.lemma.narrowed(bench.draft.base, -1),
    "narrow-right": lambda bench, place: place.lemma.narrowed(bench.draft.base, 1),
    "merge": lambda bench, place: bench.draft.merged(place, 1),
    "split": lambda bench, place: place.lemma.first_graph(bench.draft.base),
}


@editor_required
@require_http_methods(READ_OR_POST)
def bench_page(request: HttpRequest, pk: int) -> HttpResponse:
    screen = Screen(request, own_bench(request, pk))
    if request.method == "POST":
        screen.press()
    elif request.GET.get("at"):
        screen.go_to(request.GET["at"], whole_number(request, "rev"))
    elif (leaf := whole_number(request, "leaf")) is not None:
        screen.turn_to(leaf - 1)
    else:
        screen.show(screen.bench.draft.next_waiting(reviewing=True))
    return screen.response()


class Screen:
    def __init__(self, request: HttpRequest, bench: Bench) -> None:
        self.request, self.user, self.bench = request, request.user, bench
        self.panel: Panel | None = None
        self.leaf, self.said, self.error = 0, "", ""

    def show(self, place: Place | None) -> None:
        self.panel = Panel(self.bench, place) if place else None
        if place:
            self.leaf = self.bench.leaf_of(place.lemma.start - place.lemma.is_point)

    def go_to(self, key: str, revision: int | None) -> None:
        self.show(self.bench.draft.at(self.bench.lemma(key, revision)))

    def turn_to(self, leaf: int) -> None:
        leaves = self.bench.sources.leaves
        self.leaf = min(max(leaf, 0), len(leaves) - 2)
        places = self.bench.draft.between(leaves[self.leaf] + 1, leaves[self.leaf + 1] - 1)
        self.show(next((one for one in places if one.state in (State.OPEN, State.REVIEW)), None))

    def press(self) -> None:
        if not (form := PlaceForm(self.request.POST)).is_valid():
            name, problems = next(iter(form.errors.items()))
            raise bad_parameter(name, problems[0])
        given = form.cleaned_data
        if given["at"]:
            self.go_to(given["at"], given["rev"])
        if panel := self.panel:
            panel.typed, panel.choice, panel.own_words = (
                given["text"],
                given["choice"],
                self._own_words(panel, given),
            )
        try:
            self._do(given["do"], given)
        except BadInput as error:
            self.error, self.bench = error.translated(_), open_bench(self.bench.edition)
            if panel:
                self.panel = Panel(
                    self.bench, self.bench.draft.at(panel.place.lemma), panel.typed, None, panel.own_words
                )

    def _own_words(self, panel: Panel, given: dict[str, Any]) -> dict[str, Any]:
        shown = given["shown"] if isinstance(given["shown"], dict) else {}
        words = {
            name: given[name] for name in WORDS if given[name].split() != str(shown.get(name, "")).split()
        }
        ticked, was = self.request.POST.getlist("cite"), shown.get("cited")
        ticks = {key: key in ticked for key in panel.place.readings if isinstance(was, dict) and key in was}
        if toggled := {key: is_ticked for key, is_ticked in ticks.items() if was and was[key] != is_ticked}:
            words["citing"] = panel.saved_words["citing"] | toggled
        return words

    def _do(self, do: str, given: dict[str, Any]) -> None:
        panel, seen = self.panel, {"state": given["state"], "evidence": given["evidence"]}
        if panel and do in _RESHAPING:
            place = panel.place
            lemma = place.lemma if place.lemma.about else _RESHAPING[do](self.bench, place)
            choice = panel.choice if do == "look" else None
            self.panel = Panel(self.bench, self.bench.draft.at(lemma), panel.typed, choice, panel.own_words)
        elif panel and do in (*ACTIONS, STAND, REOPEN):
            self._decide(panel, do, seen)
        else:
            if panel and panel.own_words and do != "undo":
                self._decide(panel, STAND, seen)
            self._move(do, panel.place if panel else None, given)

    def _decide(self, panel: Panel, do: str, seen: dict[str, Any]) -> None:
        was, text = panel.place, None
        if do in ACTIONS:
            if (graphs := panel.choices.get(Action(do))) is None:
                raise BadInput("No witness has such a reading here. Type the text that you want.")
            text = "".join(graphs)
        self.bench = decide(self.bench, self.user, was.lemma, do, text=text, **seen, **panel.own_words)
        place, reviewing = self.bench.draft.at(was.lemma), was.state is State.REVIEW
        self.said = self.bench.scribe.note(place)
        moves_on = not place.review and (do in ACTIONS or (do == STAND and reviewing))
        self.show(self.bench.draft.next_waiting(place, reviewing) if moves_on else place)

    def _move(self, do: str, place: Place | None, given: dict[str, Any]) -> None:
        draft = self.bench.draft
        if do == "undo":
            self.bench, step = undo(self.bench, self.user)
            self.said = _("Undid: {change}").format(change=step)
            query = dict(parse_qsl(urlsplit(step.entry.link).query))
            if "at" in query:
                self.go_to(query["at"], int(query["rev"]))
                self._give_back_words(step)
            else:
                self.show(place and self.bench.draft.at(place.lemma))
        elif do == "to":
            self.go_to(given["to"], given["rev"])
        elif do.startswith("leaf-") and do[5:].isascii() and do[5:].isdecimal():
            self.turn_to(int(do[5:]))
        elif place and do in ("next", "previous"):
            self.show(draft.neighbour(place, 1 if do == "next" else -1) or draft.at(place.lemma))
        elif do == "previous":
            self.show(draft.decided[-1] if draft.decided else None)
        elif do in ("next", "next-open"):
            self.show(draft.next_waiting(place) or (place and draft.at(place.lemma)))
        else:
            raise BadInput("Choose a place in the text first.")

    def _give_back_words(self, step: Step) -> None:
        """After a wrong key, the editor need not type a comment again."""
        undone = self.bench.edition.decisions.filter(pk__in=step.made).first()
        if self.panel and undone and undone.action not in ("", self.panel.place.action):
            saved = self.panel.saved_words
            self.panel.own_words = {
                name: own for name in WORDS if (own := getattr(undone, name)) != saved[name]
            }

    def response(self) -> HttpResponse:
        bench, panel, leaves = self.bench, self.panel, len(self.bench.sources.leaves) - 1
        refused = ""
        if panel:
            try:
                panel.choices  # noqa: B018
            except BadInput as error:
                self.error, refused, panel.typed = error.translated(_), panel.typed, ""
        context = {
            "edition": bench.edition,
            "tab": "bench",
            "revision": bench.sources.base.revision,
            "panel": panel,
            "typed": panel and (panel.typed or refused),
            "shown": json.dumps(panel.shown if panel else {}, ensure_ascii=False),
            "text": leaf_html(bench, self.leaf, panel.place if panel else None),
            "leaf": self.leaf,
            "leaves": leaves,
            "counts": bench.draft.counts,
            "step": last_step(bench.edition, self.user),
            "said": self.said,
            "error": self.error,
            "withheld": bool(bench.sources.withheld),
        }
        if not self.request.htmx:  # type: ignore[attr-defined]
            return render(self.request, "editing/bench.html", context)
        response = render(self.request, "editing/screen.html", context)
        response["HX-Replace-Url"] = (
            bench.url(panel.place.lemma) if panel else bench.edition.get_absolute_url()
        )
        return response


def listed(bench: Bench, places: list[Place]) -> list[dict[str, Any]]:
    """The rows of editing/place_rows.html."""
    names = {key: row.name for key, row in bench.sources.rows.items()}
    rows = []
    for place in places:
        groups: dict[str, list[str]] = {}
        for key, reading in place.readings.items():
            if reading.kind is not None:
                groups.setdefault(abridged(reading.graphs), []).append(names[key])
        rows.append(
            {
                "url": bench.url(place.lemma),
                "sentence": in_context(place, *bench.scribe.context(place, 6)),
                "page": bench.draft.base.pages.at(place.lemma.start),
                "readings": groups.items(),
                "kind": KIND_NAMES.get(place.kind, "") if place.kind is not None else "",
                "state": ACTION_NAMES[place.action][0] if place.action else STATE_NAMES[State.OPEN],
                "note": bench.scribe.note(place),
                "reviews": [REVIEWS[reason] for reason in place.review],
            }
        )
    return rows


@editor_required
@require_http_methods(READ_OR_POST)
def place_list(request: HttpRequest, pk: int) -> HttpResponse:
    bench, error = own_bench(request, pk), None
    if request.method == "POST":
        try:
            confirm_all(bench, request.user, **read_options(SeenSerializer, request.POST))
            return redirect(request.get_full_path())
        except BadInput as refusal:
            error = refusal
    state, layer = request.GET.get("state", State.OPEN), request.GET.get("layer", "")
    places = [place for place in bench.draft.listed(state) if layer in ("", place.layer)]
    shown = Paginator(places, PLACES).get_page(request.GET.get("page"))
    waiting = confirmable(bench) if state == State.REVIEW and not layer else []
    context = {
        "states": [(key, name, bench.draft.counts[key]) for key, name in STATE_NAMES.items()],
        "layers": LAYER_NAMES.items(),
        "state": state,
        "layer": layer,
        "page": shown,
        "rows": listed(bench, list(shown)),
        "evidence": evidence_of(waiting) if waiting else "",
    }
    return page(request, "places", bench.edition, error, **context)
