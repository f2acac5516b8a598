from django import forms
from django.utils.translation import gettext_lazy as _

from corpus.forms import EncodingField, FilesField
from restoration import periods
from restoration.damage import MAX_CHARACTERS
from restoration.models import ERAS

DYNASTIES = [("", _("Not known")), *((label, label) for label in periods.DYNASTIES)]


class RestorationForm(forms.Form):
    text = forms.CharField(
        label=_("Transcription"),
        max_length=MAX_CHARACTERS,
        widget=forms.Textarea({"rows": 5, "lang": "zh-Hant", "placeholder": "其萬年子子孫孫永□用"}),
        help_text=_("Write □ or ? for each lost graph, and …… for a loss of unknown length."),
    )
    dynasty = forms.ChoiceField(
        label=_("Dynasty"),
        choices=DYNASTIES,
        required=False,
        help_text=_(
            "The forms of this period are listed first. If you leave it, the estimated date is used."
        ),
    )
    label = forms.CharField(required=False, max_length=250, widget=forms.HiddenInput)


class AcceptanceForm(forms.Form):
    gap = forms.CharField(max_length=4)
    reading = forms.CharField(max_length=200, required=False)


class FileForm(forms.Form):
    file = forms.FileField(
        label=_("File"),
        help_text=_(
            "A table (CSV or xlsx) with a column headed “text” or “釋文”, or a .txt file with one a line."
        ),
    )
    encoding = EncodingField()


class InscriptionUploadForm(forms.Form):
    files = FilesField(
        label=_("Files"),
        help_text=_(
            "Tables (CSV or xlsx) with a column headed “text” or “釋文”, and perhaps the number, name, "
            "dynasty and period. Images of undeciphered graphs are named like [UNK-00020-0].png."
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


class NetUploadForm(forms.Form):
    files = FilesField(
        label=_("Files"),
        help_text=_("An .edge file or a table, with a variant and then its anchor on each line."),
    )
    era = forms.ChoiceField(
        label=_("Period"), required=False, choices=[("", _("As the file or its name says")), *ERAS]
    )
    source = forms.CharField(label=_("Source, for the credit"), required=False, max_length=200)
    encoding = EncodingField()
