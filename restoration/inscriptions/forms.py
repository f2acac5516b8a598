from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from common.web.forms import EncodingField, FilesField
from restoration.inscriptions.engine.notation import MAX_CHARACTERS
from restoration.inscriptions.engine.revising import DESCRIPTION
from restoration.inscriptions.engine.tables.inscriptions import MAX_NAMES, MAX_NUMBER
from restoration.inscriptions.engine.vessels import Vessel
from restoration.inscriptions.models import DYNASTIES, ERAS, PHASES, SupersededImage

NOT_KNOWN = ("", _("Not known"))


class ReasonForm(forms.Form):
    why = forms.CharField(label=_("Why"), max_length=2000, widget=forms.TextInput({"size": 60}))
    revision = forms.IntegerField(min_value=1, widget=forms.HiddenInput)


class EarlierImageForm(forms.Form):
    image = forms.ModelChoiceField(SupersededImage.objects.all())


class CorrectionForm(ReasonForm):
    text = forms.CharField(
        label=_("Transcription"),
        max_length=MAX_CHARACTERS,
        widget=forms.Textarea({"rows": 5, "lang": "zh-Hant"}),
    )
    dynasty = forms.ChoiceField(label=_("Dynasty"), choices=[NOT_KNOWN, *DYNASTIES], required=False)
    period = forms.ChoiceField(label=_("Period"), choices=[NOT_KNOWN, *PHASES], required=False)
    date = forms.CharField(
        label=_("The date in words"),
        required=False,
        max_length=100,
        help_text=_(
            "It may say more, as 西周中晚期 does. If you leave it, it follows the dynasty and period."
        ),
    )
    name = forms.CharField(label=_("Name"), required=False, max_length=200)

    other_names = forms.CharField(
        label=_("Other names"), required=False, max_length=MAX_NAMES, help_text=_("Divide them with 、 or ;")
    )
    vessel_type = forms.CharField(label=_("Type of vessel"), required=False, max_length=40)
    maker = forms.CharField(label=_("Maker"), required=False, max_length=100)
    catalogue = forms.CharField(label=_("Catalogue"), required=False, max_length=40)
    number = forms.CharField(label=_("Number in it"), required=False, max_length=MAX_NUMBER)
    other_numbers = forms.CharField(
        label=_("Other catalogues"), required=False, max_length=MAX_NAMES, help_text="銘圖 2514; 新收 101"
    )

    field_order = [
        "text",
        "dynasty",
        "period",
        "date",
        *DESCRIPTION[:-1],
        "catalogue",
        "number",
        "other_numbers",
        "why",
    ]

    def suggest(self, vessel: Vessel) -> None:
        """What is shown for a field as long as it is left empty."""
        for name in vessel.origins:
            said = getattr(vessel, name)
            self.fields[name].widget.attrs["placeholder"] = said if isinstance(said, str) else "、".join(said)

    def changes(self) -> dict[str, Any]:
        """A field that was not sent stays as it is."""
        return {name: value for name, value in self.cleaned_data.items() if name in self.data}


class InscriptionUploadForm(forms.Form):
    files = FilesField(  # type: ignore[assignment]
        label=_("Files"),
        help_text=_(
            "Tables (CSV or xlsx) with a column headed “text” or “釋文”, and perhaps the number, name, type, "
            "maker and date. A table with numbers and names alone names the vessels that are here. "
            "Images of undeciphered graphs are named like [UNK-00020-0].png."
        ),
    )
    catalogue = forms.CharField(
        label=_("Catalogue"),
        required=False,
        max_length=40,
        help_text=_("Name it unless the numbers are those of the 集成."),
    )
    source = forms.CharField(label=_("Source, for the credit"), required=False, max_length=200)
    encoding = EncodingField()
    bring_back = forms.BooleanField(label=_("Bring back what was deleted here"), required=False)


class NetUploadForm(forms.Form):
    files = FilesField(  # type: ignore[assignment]
        label=_("Files"),
        help_text=_("An .edge file or a table, with a variant and then its anchor on each line."),
    )
    era = forms.ChoiceField(
        label=_("Period"), required=False, choices=[("", _("As the file or its name says")), *ERAS]
    )
    source = forms.CharField(label=_("Source, for the credit"), required=False, max_length=200)
    encoding = EncodingField()
    bring_back = forms.BooleanField(label=_("Bring back what was deleted here"), required=False)
