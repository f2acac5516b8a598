from copy import copy
from typing import Any, Self

from django.db import models
from django.db.models import Q
from django.urls import reverse

from corpus.editions.models import Edition, Work, visible


def _place_url(edition: Edition, revision: int, start: int, end: int) -> str:
    """The reader follows a place from the revision that it was found in to the newest."""
    (then := copy(edition)).revision = revision
    return f"{edition.get_absolute_url()}?{then.place_query(start, end)}"


class ReuseMaps(models.QuerySet["ReuseMap"]):
    def visible_to(self, user: Any) -> Self:
        return self.filter(visible(user, "source__work__"), Q(target=None) | visible(user, "target__"))


class ReuseMap(models.Model):
    """All the text that one witness shares with another work, or with every other work."""

    source = models.ForeignKey(Edition, models.CASCADE, related_name="reuse_maps")
    source_revision = models.PositiveIntegerField(default=1)
    target = models.ForeignKey(Work, models.CASCADE, null=True, blank=True, related_name="+")
    min_graphs = models.PositiveSmallIntegerField(help_text="The fewest matching graphs that were counted.")
    found = models.PositiveIntegerField(
        help_text="Passages found. Past a limit, only the strongest are kept."
    )
    method = models.JSONField(help_text="The method's version, and how much text was searched.")
    grounds = models.CharField(max_length=64, default="", help_text="A digest of all that it rests on.")
    mapped_at = models.DateTimeField(auto_now_add=True)
    out_of_date = models.BooleanField(default=False, help_text="A text that it searched has since changed.")

    objects = ReuseMaps.as_manager()

    class Meta:
        ordering = ["-mapped_at", "-id"]

    def __str__(self) -> str:
        return f"{self.source} in {self.target_id or 'the corpus'}"

    def get_absolute_url(self) -> str:
        return reverse("reuse", args=[self.pk])

    @property
    def private_to(self) -> Any:
        return self.source.work.private_to or (self.target.private_to if self.target else None)

    def may_edit(self, user: Any) -> bool:
        return self.source.work.may_edit(user) or bool(self.target and self.target.may_edit(user))


class SharedPassage(models.Model):
    reuse_map = models.ForeignKey(ReuseMap, models.CASCADE, related_name="passages")
    source_start = models.PositiveIntegerField()
    source_end = models.PositiveIntegerField()
    source_page = models.TextField(blank=True)
    edition = models.ForeignKey(Edition, models.CASCADE, related_name="+")
    revision = models.PositiveIntegerField(default=1)
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    page = models.TextField(blank=True)
    matched = models.PositiveIntegerField(help_text="Graphs that are the same, or variants.")
    bits = models.FloatField(help_text="The evidence against chance, with stock phrases discounted.")
    alignment = models.JSONField(
        help_text="Stretches, each with its kind, its query (the source) and its text."
    )

    class Meta:
        ordering = ["source_start", "id"]
        indexes = [
            models.Index(fields=["reuse_map", "source_start"]),
            models.Index(fields=["reuse_map", "edition", "source_start", "matched"]),
        ]

    def __str__(self) -> str:
        return f"{self.source_start}–{self.source_end} in {self.edition}"

    def get_absolute_url(self) -> str:
        return _place_url(self.edition, self.revision, self.start, self.end)

    @property
    def source_url(self) -> str:
        reuse_map = self.reuse_map
        return _place_url(reuse_map.source, reuse_map.source_revision, self.source_start, self.source_end)

    @property
    def source_text(self) -> str:
        return "".join(stretch["query"] for stretch in self.alignment)

    @property
    def text(self) -> str:
        return "".join(stretch["text"] for stretch in self.alignment if stretch["kind"] != "note")
