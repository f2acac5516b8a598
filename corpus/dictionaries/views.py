from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST, require_safe

from corpus.dictionaries.models import Dictionary
from corpus.dictionaries.store import MAX_NAME, delete_dictionary
from corpus.dictionaries.tasks import submit_import
from corpus.forms import EncodingField
from jobs.access import staff_required


class DictionaryForm(forms.Form):
    file = forms.FileField(
        label=_("File"),
        help_text=_(
            "Unihan.zip, the Ministry's list.txt, or your own CSV or xlsx table: "
            "variants in one column, their standard forms in the next. Up to 20 MB."
        ),
    )
    name = forms.CharField(
        label=_("Name"),
        required=False,
        max_length=MAX_NAME,
        help_text=_("For your own table. One of the same name is replaced."),
    )
    encoding = EncodingField()


def _page(request: HttpRequest, form: DictionaryForm) -> HttpResponse:
    return render(request, "dictionaries/list.html", {"dictionaries": Dictionary.objects.all(), "form": form})


@require_safe
def dictionary_list(request: HttpRequest) -> HttpResponse:
    return _page(request, DictionaryForm())


@staff_required
@require_POST
def upload(request: HttpRequest) -> HttpResponse:
    form = DictionaryForm(request.POST, request.FILES)
    return redirect(submit_import(request, **form.cleaned_data)) if form.is_valid() else _page(request, form)


@staff_required
@require_POST
def delete(request: HttpRequest, pk: str) -> HttpResponse:
    delete_dictionary(get_object_or_404(Dictionary, pk=pk))
    return redirect("dictionaries")
