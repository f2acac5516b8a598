from typing import Any

from django.contrib import admin
from django.db import transaction
from django.http import HttpRequest

from corpus.dictionaries.models import Dictionary
from corpus.dictionaries.store import delete_dictionary
from jobs.admin import ReadOnlyAdmin


@admin.register(Dictionary)
class DictionaryAdmin(ReadOnlyAdmin):
    list_display = ["key", "name", "link_count", "headword_count", "imported_at"]

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Name the dictionaries alone, and not each of their thousands of links."""
        return [str(dictionary) for dictionary in objs], {}, set(), []

    def delete_model(self, request: HttpRequest, obj: Dictionary) -> None:
        transaction.on_commit(lambda: delete_dictionary(obj))

    def delete_queryset(self, request: HttpRequest, queryset: Any) -> None:
        for dictionary in queryset:
            self.delete_model(request, dictionary)
