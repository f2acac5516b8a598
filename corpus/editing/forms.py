import re
from collections.abc import Iterator, Mapping
from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from corpus.collation.services.wording import KIND_NAMES, LAYER_NAMES
from corpus.editing.engine.rules import INDIRECT, Rule
from corpus.editing.models import CriticalEdition, Witness
from corpus.editing.services.passages import Passage, sections_of
from corpus.editing.services.ruling import rule_from
from corpus.editing.services.setting_up import SETTINGS, Naming, usual_naming
from corpus.editions.models import Edition

LONGEST_WORDS = 4000
HAN = {"lang": "zh-Hant", "autocomplete": "off"}
NOTED = [("first", _("only the first time")), ("each", _("each time")), ("never", _("never"))]


def _text(label: Any, limit: int, **options: Any) -> forms.CharField:
    options.setdefault("widget", forms.TextInput(HAN))
    return forms.CharField(label=label, max_length=limit, required=False, **options)


class SetupForm(forms.Form):
    """It has three fields for each witness: whether it is used, its name, and its description."""

    title = _text(_("Title"), 200)
    signed = _text(_("Editors, as printed"), 200)
    part = forms.ChoiceField(label=_("Passage"), required=False)
    first_words = _text(_("Or from these first words"), 200)
    last_words = _text(_("to these last words"), 200)
    with_commentary = forms.BooleanField(
        label=_("Print and edit the commentary"), required=False, initial=True
    )

    def __init__(self, sources: list[Edition], rows: Mapping[str, Witness], **options: Any) -> None:
        super().__init__(**options)
        self.rows, self.keys = rows, {source.witness: str(source.pk) for source in sources}
        self.keys |= {key: f"indirect_{row.pk}" for key, row in rows.items() if row.is_indirect}
        usual = {source.witness: usual_naming(source) for source in sources}
        for key, suffix in self.keys.items():
            name, description = (rows[key].name, rows[key].description) if key in rows else usual[key]
            self.fields[f"use_{suffix}"] = forms.BooleanField(required=False, initial=key in rows or not rows)
            self.fields[f"name_{suffix}"] = _text(_("Name in the notes"), 40, initial=name)
            self.fields[f"description_{suffix}"] = _text(_("Description"), 300, initial=description)
        parts: list[Any] = [("", _("The whole work"))]
        for source, sections in sections_of(sources):
            top = min(one.level for one in sections.values())
            titles = [
                (f"s{key}", "　" * (one.level - top) + f"{one.number} {one.title}")
                for key, one in sections.items()
            ]
            parts.append((gettext("Sections, as {witness} has them").format(witness=source.witness), titles))
        juan = dict.fromkeys(
            label for source in sources if len(source.text.juan) > 1 for label in source.text.juan.labels
        )
        if juan:
            parts.append((gettext("Juan of the base"), [(f"j{label}", f"卷{label}") for label in juan]))
        self.fields["part"].choices = parts  # type: ignore[attr-defined]

    def witness_rows(self) -> Iterator[dict[str, Any]]:
        for key, suffix in self.keys.items():
            fields = {name: self[f"{name}_{suffix}"] for name in ("use", "name", "description")}
            row = self.rows.get(key)
            yield {"key": key, "label": row.name if row and row.is_indirect else key, "row": row, **fields}

    def witnesses(self, base: str) -> dict[str, Naming]:
        given = self.cleaned_data
        return {
            key: Naming(given[f"name_{suffix}"], given[f"description_{suffix}"])
            for key, suffix in self.keys.items()
            if given[f"use_{suffix}"] or key == base
        }

    @property
    def passage(self) -> Passage:
        given, (way, value) = (
            self.cleaned_data,
            (self.cleaned_data["part"][:1], self.cleaned_data["part"][1:]),
        )
        return Passage(value * (way == "s"), value * (way == "j"), given["first_words"], given["last_words"])

    @property
    def settings(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in SETTINGS if name in self.fields}


class NewEditionForm(SetupForm):
    base = forms.ChoiceField()

    def __init__(self, sources: list[Edition], **options: Any) -> None:
        super().__init__(sources, {}, **options)
        self.fields["base"].choices = [(one.witness, one.witness) for one in sources]  # type: ignore[attr-defined]
        self.fields["title"].help_text = _("Left empty, it is the title of the work and the section.")


class ChangeSetupForm(SetupForm):
    state = forms.IntegerField(widget=forms.HiddenInput)
    author = _text(_("Author"), 200)
    punctuation_from = forms.ChoiceField(label=_("Start from the punctuation of"))
    principles = _text(
        _("Further lines of the 凡例"), LONGEST_WORDS, widget=forms.Textarea(HAN | {"rows": 3})
    )
    co_editors = forms.CharField(
        label=_("Co-editors"),
        required=False,
        max_length=1000,
        help_text=_("Their user names, with commas between."),
    )

    def __init__(
        self,
        edition: CriticalEdition,
        sources: list[Edition],
        rows: Mapping[str, Witness],
        present: str,
        **options: Any,
    ) -> None:
        """`present` names the passage that is now edited, unless that is the whole work."""
        names = ", ".join(one.get_username() for one in edition.co_editors.order_by("pk"))
        initial = {name: getattr(edition, name) for name in (*SETTINGS, "state")} | {"co_editors": names}
        super().__init__(sources, rows, initial=initial, **options)
        self.fields["title"].required = True
        part: Any = self.fields["part"]
        whole, *parts = part.choices
        part.choices = [("", present), ("w", whole[1]), *parts] if present else [whole, *parts]
        self.fields["punctuation_from"].choices = [(one.witness, one.witness) for one in sources]  # type: ignore[attr-defined]

    def clean_co_editors(self) -> list[str]:
        return list(filter(None, re.split(r"[\s,，、;；]+", self.cleaned_data["co_editors"])))

    @property
    def new_passage(self) -> Passage | None:
        return self.passage if any(self.passage) or self.cleaned_data["part"] else None


class PlaceForm(forms.Form):
    """All that the deciding screen sends, whichever of its buttons is pressed."""

    do = forms.CharField(max_length=20)
    at = forms.CharField(required=False, max_length=80)
    to = forms.CharField(required=False, max_length=80)
    rev = forms.IntegerField()
    state = forms.IntegerField(min_value=0, max_value=2**31 - 1)
    evidence = forms.CharField(required=False, max_length=16)
    choice = forms.IntegerField(required=False, min_value=0)
    text = forms.CharField(required=False, max_length=4 * LONGEST_WORDS)
    wording = _text(_("The note in your own words"), LONGEST_WORDS)
    comment = _text(_("Your comment (按語)"), LONGEST_WORDS)
    authority = _text(_("Another authority"), 100)
    shown = forms.JSONField(required=False, help_text="The words and the cited witnesses as they were shown.")


class RuleForm(forms.Form):
    action = forms.ChoiceField(
        label=_("What to do"), choices=[("pass", _("Pass over")), ("keep", _("Keep and record"))]
    )
    kind = forms.ChoiceField(
        label=_("Kind"),
        required=False,
        choices=[("", _("any")), *((kind.key, name) for kind, name in KIND_NAMES.items())],
    )
    layer = forms.ChoiceField(
        label=_("Layer"), required=False, choices=[("", _("any")), *LAYER_NAMES.items()]
    )
    witness = forms.ChoiceField(label=_("Witness"), required=False)
    old = _text(_("Between this graph"), 100)
    new = _text(_("and this"), 100)

    def __init__(self, rows: Mapping[str, Witness], **options: Any) -> None:
        super().__init__(**options)
        if "witness" in self.fields:
            named = [(key, row.name) for key, row in rows.items()][1:]
            self.fields["witness"].choices = [("", _("any")), (INDIRECT, _("any indirect one")), *named]  # type: ignore[attr-defined]

    @property
    def rule(self) -> Rule:
        return rule_from(**self.cleaned_data)


class EmendingRuleForm(RuleForm):
    action = forms.ChoiceField(choices=[("emend", "")], initial="emend", widget=forms.HiddenInput)
    kind = witness = None  # type: ignore[assignment]
    old = _text(_("The base's graph"), 100)
    new = _text(_("becomes"), 100)
    reason = _text(
        _("Reason, as the note gives it"), 40, widget=forms.TextInput(HAN | {"placeholder": "避清諱"})
    )
    noted = forms.ChoiceField(label=_("Noted"), choices=NOTED)
    field_order = ["old", "new", "reason", "noted", "layer"]


class PunctuationForm(forms.Form):
    state = forms.IntegerField(min_value=0, max_value=2**31 - 1, widget=forms.HiddenInput)
    text = forms.CharField(
        label=_("The established text"), max_length=200_000, widget=forms.Textarea(HAN | {"rows": 18})
    )
