import threading
import zlib
from copy import copy
from functools import cached_property
from typing import Any, Self

import psycopg
from cachetools import LRUCache, cached
from django.conf import settings
from django.db import connection, models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from common.access import is_editor
from corpus.editions.engine.licences import KANRIPO_CREDITS, kanripo_licence
from corpus.engine.text import Text

CACHED_GRAPHS = 2_500_000
"""Each takes about ten bytes. Two witnesses fit, however long they are."""
WITNESS_NAMES = {
    "WYG": "文淵閣四庫全書",
    "SBCK": "四部叢刊",
    "T": "大正藏",
    "T@SONG": "大正藏校記・宋本",
    "T@YUAN": "大正藏校記・元本",
    "T@MING": "大正藏校記・明本",
    "T@GONG": "大正藏校記・宮本",
    "T@LI": "大正藏校記・麗本",
    "T@NANZANG": "大正藏校記・南藏",
    "T@BEIZANG": "大正藏校記・北藏",
    "T@QISHA": "大正藏校記・磧砂藏",
    "TKD": "高麗藏",
    "HFL": "正統道藏・涵芬樓本",
    "ZTDZ": "正統道藏・三家本",
}


class Description(models.Model):
    id = models.CharField(_("ID"), primary_key=True, max_length=64)
    title = models.CharField(_("title"), max_length=200)
    dynasty = models.CharField(_("dynasty"), max_length=40, blank=True)
    author = models.CharField(_("author"), max_length=200, blank=True)
    category = models.CharField(_("category"), max_length=80, blank=True)

    class Meta:
        abstract = True
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.title} ({self.id})"


class CatalogueEntry(Description):
    """What the Kanripo catalogue says of a work, whether or not its text is here."""

    persons = models.TextField(default="", help_text="Name, dynasty, function and dates; a line for each.")

    class Meta(Description.Meta):
        verbose_name_plural = "catalogue entries"


def visible(user: Any, work: str = "") -> Q:
    """Public works, and this user's own. `work` leads to them from another model, as in "edition__work__"."""
    public = Q(**{f"{work}is_private": False})
    return public | Q(**{f"{work}owner": user}) if user and user.is_authenticated else public


class Works(models.QuerySet["Work"]):
    def visible_to(self, user: Any) -> Self:
        return self.filter(visible(user))


class Work(Description):
    is_sample = models.BooleanField(_("made-up sample"), default=False, editable=False)
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, editable=False, related_name="works"
    )
    is_private = models.BooleanField(default=False, editable=False, help_text="Seen by its owner alone.")

    objects = Works.as_manager()

    def get_absolute_url(self) -> str:
        return reverse("work", args=[self.pk])

    @property
    def subject(self) -> str:
        """Its name in the log."""
        return f"work:{self.pk}"

    @property
    def private_to(self) -> Any:
        return self.owner if self.is_private else None

    def may_edit(self, user: Any) -> bool:
        if user.is_staff and not self.is_private:
            return True
        return self.owner_id is not None and self.owner_id == user.pk and is_editor(user)


class Editions(models.QuerySet["Edition"]):
    def visible_to(self, user: Any) -> Self:
        return self.filter(visible(user, "work__"))


class Edition(models.Model):
    """One witness of a work. Its fields describe its newest revision."""

    work = models.ForeignKey(Work, models.CASCADE, related_name="editions")
    witness = models.CharField(max_length=64)
    revision = models.PositiveIntegerField(default=1)
    length = models.PositiveIntegerField(help_text="In graphs, notes included.")
    digest = models.CharField(max_length=64)
    is_kanripo = models.BooleanField(default=False)
    report = models.JSONField(default=dict, help_text="What the import left out.")
    imported_at = models.DateTimeField(auto_now_add=True)

    objects = Editions.as_manager()
    is_superseded = False

    class Meta:
        ordering = ["work_id", "witness"]
        constraints = [models.UniqueConstraint(fields=["work", "witness"], name="one_edition_a_witness")]

    def __str__(self) -> str:
        return f"{self.work_id} {self.witness}"

    def get_absolute_url(self) -> str:
        return self._url

    @cached_property
    def _url(self) -> str:
        """A chart may link to thousands of places in one witness."""
        if self.is_superseded:
            return reverse("read-revision", args=[self.work_id, self.witness, self.revision])
        return reverse("read", args=[self.work_id, self.witness])

    @property
    def at_query(self) -> str:
        """A link's query, up to its position. A link that names no revision was made in the first."""
        return f"rev={self.revision}&at=" if self.revision > 1 else "at="

    def place_query(self, start: int, end: int | None = None) -> str:
        return f"{self.at_query}{start}&to={start + 1 if end is None else end}#here"

    def passage_url(self, start: int, end: int | None = None) -> str:
        return f"{self.get_absolute_url()}?{self.place_query(start, end)}"

    @property
    def witness_name(self) -> str:
        # A scholar's own T need not be the Taishō.
        is_siglum = self.is_kanripo or self.witness in ("WYG", "SBCK")
        return WITNESS_NAMES.get(self.witness, self.witness) if is_siglum else self.witness

    @property
    def description(self) -> str:
        """What its files say that it is, if they do."""
        return self.report.get("description", "")

    @property
    def licence(self) -> str:
        stated = self.report.get("licence", "")
        return kanripo_licence(self.work_id, self.witness, stated) if self.is_kanripo else stated

    @property
    def credit(self) -> str:
        """For a file that holds its text."""
        return KANRIPO_CREDITS.get(self.licence, self.licence) if self.is_kanripo else self.licence

    @cached_property
    def text(self) -> Text:
        return _cached_text(self)

    def read_text(self) -> Text:
        """Unlike `text`, it is not kept. It is this revision's even if a newer one has just been added."""
        rows = EditionText.objects.filter(edition=self, edition__digest=self.digest)
        if row := _binary_row(rows.values_list("codes", "layout")):
            return Text.from_bytes(*row)
        codes, layout = self.revisions.values_list("codes", "layout").get(number=self.revision)
        return Text.from_bytes(zlib.decompress(codes), layout)

    def as_of(self, number: int) -> "Edition":
        """The witness as it was in one revision. It is for reading, never for saving."""
        if number == self.revision:
            return self
        then, stored = copy(self), self.revisions.get(number=number)
        for cached_value in ("text", "_url"):
            then.__dict__.pop(cached_value, None)
        then.revision, then.length, then.digest, then.report = (
            number,
            stored.length,
            stored.digest,
            stored.report,
        )
        then.is_superseded = True
        return then

    def may_edit(self, user: Any) -> bool:
        return self.work.may_edit(user)


class EditionText(models.Model):
    """The newest revision's `Text.to_bytes`, kept apart so that listing editions never reads it."""

    edition = models.OneToOneField(Edition, models.CASCADE, primary_key=True, related_name="stored")
    layout = models.BinaryField()
    codes = models.BinaryField()

    def __str__(self) -> str:
        return str(self.edition)


def _binary_row(rows: models.QuerySet) -> Any:
    if connection.vendor != "postgresql":
        return rows.first()
    # Django's cursor would have megabytes written out in hexadecimal, and read back.
    connection.ensure_connection()
    with connection.wrap_database_errors, psycopg.Cursor(connection.connection) as cursor:
        return cursor.execute(*rows.query.sql_with_params(), binary=True).fetchone()


@cached(
    LRUCache(CACHED_GRAPHS, lambda text: min(len(text), CACHED_GRAPHS // 2)),
    key=lambda edition: edition.digest,
    lock=threading.Lock(),
)
def _cached_text(edition: Edition) -> Text:
    return edition.read_text()


class RevisionManager(models.Manager["Revision"]):
    def get_queryset(self) -> models.QuerySet["Revision"]:
        return super().get_queryset().defer("codes", "layout", "packed_step")


class Revision(models.Model):
    """One state of a witness. Its text is copied here when a newer one takes its place."""

    class Origin(models.TextChoices):
        IMPORTED = "imported", _("Imported")
        CORRECTED = "corrected", _("Corrected")
        CARRIED = "carried", _("Earlier corrections made again")
        RESTORED = "restored", _("Went back")

    edition = models.ForeignKey(Edition, models.CASCADE, related_name="revisions")
    number = models.PositiveIntegerField()
    origin = models.CharField(max_length=10, choices=Origin, default=Origin.IMPORTED)
    source = models.PositiveIntegerField(help_text="The imported revision that it is, or is a correction of.")
    parent = models.PositiveIntegerField(default=0, help_text="The revision that it is aligned with, if any.")
    packed_step = models.BinaryField(help_text="That alignment, along which anchors are followed.")
    length = models.PositiveIntegerField()
    digest = models.CharField(max_length=64)
    report = models.JSONField(default=dict)
    made_at = models.DateTimeField(default=timezone.now)
    codes = models.BinaryField(help_text="Compressed with zlib.")
    layout = models.BinaryField()

    objects = RevisionManager()

    class Meta:
        ordering = ["edition_id", "-number"]
        constraints = [models.UniqueConstraint(fields=["edition", "number"], name="one_revision_a_number")]

    def __str__(self) -> str:
        return f"{self.edition}, revision {self.number}"


class Gaiji(models.Model):
    """A graph with no code point of its own, such as `&KR0106;`."""

    graph = models.CharField(primary_key=True, max_length=40)
    unicode_form = models.CharField(max_length=100, blank=True, help_text="The same shape, if it is encoded.")
    normal_form = models.CharField(max_length=100, blank=True, help_text="The character that it stands for.")
    image = models.BinaryField(blank=True, help_text="A PNG.")

    class Meta:
        ordering = ["graph"]
        verbose_name_plural = "gaiji"

    def __str__(self) -> str:
        return self.graph
