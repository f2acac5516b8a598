from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

ENCODINGS = [
    ("utf-8", "UTF-8"),
    ("utf-16", "UTF-16"),
    ("cp950", "Big5"),
    ("big5hkscs", "Big5-HKSCS"),
    ("gb18030", "GB 18030, GBK"),
    ("cp932", "Shift JIS"),
]


class EncodingField(forms.CharField):
    """Offers the usual encodings, and takes any that Python knows."""

    def __init__(self) -> None:
        widget = forms.Select(choices=ENCODINGS)
        super().__init__(
            label=_("Encoding"), required=False, empty_value="utf-8", max_length=30, widget=widget
        )


class FilesInput(forms.FileInput):
    allow_multiple_selected = True


class FilesField(forms.FileField):
    widget = FilesInput

    def clean(self, data: Any, initial: Any = None) -> list[Any]:
        clean_one = super().clean
        return [clean_one(file, initial) for file in data or [None]]


class EditionUploadForm(forms.Form):
    files = FilesField(  # type: ignore[assignment]
        label=_("Files"), help_text=_("Kanripo archives (zip or tar), or text files. Up to 100 MB.")
    )
    work = forms.CharField(
        label=_("Work"),
        required=False,
        max_length=64,
        help_text=_("A short name or ID. Plain text needs one; witnesses of the same work share it."),
    )
    witness = forms.CharField(
        label=_("Witness"),
        required=False,
        max_length=64,
        help_text=_(
            "Leave it empty to make each text file a witness, named after the file. "
            "If you name one, the files are its juan. A witness of the same name is replaced."
        ),
    )
    title = forms.CharField(label=_("Title"), required=False, max_length=200)
    dynasty = forms.CharField(label=_("Dynasty"), required=False, max_length=40)
    author = forms.CharField(label=_("Author"), required=False, max_length=200)
    encoding = EncodingField()
