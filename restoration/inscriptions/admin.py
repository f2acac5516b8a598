from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from common.errors import BadInput
from restoration.inscriptions.engine.revising import Particulars
from restoration.inscriptions.models import PARTICULARS, GlyphEdge, Inscription
from restoration.inscriptions.services import glyph_net, importing, revisions


class InscriptionAdminForm(forms.ModelForm):
    why = forms.CharField(label=_("Why"), max_length=2000)
    seen = forms.IntegerField(required=False, widget=forms.HiddenInput)

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["why"].required = bool(self.instance.pk)
        self.initial["seen"] = self.instance.revision

    @property
    def changes(self) -> dict[str, str]:
        return {name: self.cleaned_data[name] for name in PARTICULARS}

    @property
    def is_correction(self) -> bool:
        return not set(self.changed_data).isdisjoint(PARTICULARS)

    def clean(self) -> None:
        if self.errors:
            return
        try:
            if not self.instance.pk:
                revisions.checked(Particulars(), **self.changes)
            elif self.is_correction:
                revisions.corrected(self.instance, self.cleaned_data["seen"], **self.changes)
        except BadInput as error:
            raise forms.ValidationError(error.translated(gettext)) from None


@admin.register(Inscription)
class InscriptionAdmin(admin.ModelAdmin):
    form = InscriptionAdminForm
    fields = [*PARTICULARS, "source", "why", "seen", "slug", "is_sample"]
    readonly_fields = ["slug", "is_sample"]
    list_display = ["__str__", "dynasty", "period", "length", "lost", "source", "is_sample"]
    list_filter = ["dynasty", "period", "source"]
    search_fields = ["number", "name", "known_name", "other_names", "other_numbers", "text"]

    def save_model(self, request: HttpRequest, obj: Inscription, form: Any, change: bool) -> None:
        if not change:
            obj.pk = importing.add(
                revisions.checked(Particulars(), **form.changes), obj.source, request.user
            ).pk
            return
        if form.is_correction:
            given = form.cleaned_data
            revisions.correct(obj, given["why"], request.user, given["seen"], **form.changes)
        Inscription.objects.filter(pk=obj.pk).update(source=obj.source)

    def delete_model(self, request: HttpRequest, obj: Inscription) -> None:
        revisions.delete(obj)

    def delete_queryset(self, request: HttpRequest, queryset: Any) -> None:
        revisions.delete(*queryset)


@admin.register(GlyphEdge)
class GlyphEdgeAdmin(admin.ModelAdmin):
    list_display = ["variant", "anchor", "era", "source", "is_sample"]
    list_filter = ["era", "source"]
    search_fields = ["variant", "anchor"]
    readonly_fields = ["is_sample"]

    def save_model(self, request: HttpRequest, obj: GlyphEdge, form: Any, change: bool) -> None:
        if form.has_changed():
            glyph_net.correct_edge(obj)

    def delete_model(self, request: HttpRequest, obj: GlyphEdge) -> None:
        self.delete_queryset(request, GlyphEdge.objects.filter(pk=obj.pk))

    def delete_queryset(self, request: HttpRequest, queryset: Any) -> None:
        glyph_net.delete_edges(queryset)
