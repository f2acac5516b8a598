from django.contrib import admin

from corpus.collation.models import Alignment
from jobs.admin import ReadOnlyAdmin


@admin.register(Alignment)
class AlignmentAdmin(ReadOnlyAdmin):
    list_display = ["work", "base", "other", "matched", "moved_blocks", "collated_at"]
    search_fields = ["work__id", "work__title"]
