from base64 import b64encode
from dataclasses import fields
from functools import cached_property
from typing import Any

from django.core.exceptions import ValidationError
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from common.errors import BadInput
from corpus.engine.graphs import LACUNAE, is_graph
from restoration.inscriptions.engine import notation, periods, vessels
from restoration.inscriptions.engine.finding import measures
from restoration.inscriptions.engine.glyphnet import Edge
from restoration.inscriptions.engine.revising import Particulars
from restoration.inscriptions.engine.tables.inscriptions import MAX_NAMES

BIRD = "BIRD"
PARTICULARS = [field.name for field in fields(Particulars)]
DYNASTIES = [(label, label) for label in periods.DYNASTIES]
PHASES = [(label, label) for label in periods.PHASES]
ERAS = [(key, _(name)) for key, name in periods.ERAS.items()]


def place_query(revision: int, start: int, end: int) -> str:
    """A link that names no revision was made in the first."""
    return f"rev={revision}&" * (revision > 1) + f"at={start}&to={end}"


class Inscription(models.Model):
    """A transcription and its date, in their newest revision. No restoration is ever written here."""

    slug = models.SlugField(max_length=100, unique=True, allow_unicode=True)
    catalogue = models.CharField(max_length=40, blank=True)
    number = models.CharField(max_length=40, blank=True)
    name = models.CharField(max_length=200, blank=True)
    other_names = models.CharField(max_length=MAX_NAMES, blank=True, help_text="Divided by 、 or ;")
    other_numbers = models.CharField(
        max_length=MAX_NAMES, blank=True, help_text="Such as 銘圖 2514; 新收 101"
    )
    vessel_type = models.CharField(max_length=40, blank=True)
    maker = models.CharField(max_length=100, blank=True)
    text = models.TextField()
    dynasty = models.CharField(max_length=4, choices=DYNASTIES, blank=True, db_index=True)
    period = models.CharField(max_length=4, choices=PHASES, blank=True)
    date = models.CharField(max_length=100, blank=True, help_text="The date as its source gave it.")
    source = models.CharField(max_length=200, blank=True)
    is_sample = models.BooleanField(default=False)
    revision = models.PositiveIntegerField(default=1, editable=False)
    imports = models.JSONField(
        default=list, editable=False, help_text="Its row as each source last gave it, the latest last."
    )

    order = models.PositiveIntegerField(default=0, editable=False)
    length = models.PositiveIntegerField(default=0, editable=False, help_text="Graphs, lost ones included.")
    lost = models.PositiveIntegerField(default=0, editable=False, help_text="Graphs written as □.")
    losses = models.PositiveIntegerField(default=0, editable=False, help_text="Losses of unknown length.")
    undeciphered = models.PositiveIntegerField(default=0, editable=False)
    spaced_graphs = models.TextField(editable=False)
    spaced_keys = models.TextField(editable=False)
    spaced_words = models.TextField(editable=False, default="")
    spaced_either = models.TextField(editable=False, default="")
    spaced_names = models.TextField(editable=False, default="")
    wording = models.TextField(editable=False, default="")
    known_name = models.CharField(max_length=200, editable=False, default="", help_text="Model-labelled.")
    counted_type = models.CharField(max_length=40, editable=False, default="")
    counted_maker = models.TextField(editable=False, default="")

    class Meta:
        ordering = ["catalogue", "order", "slug"]

    def __str__(self) -> str:
        number = f"{self.catalogue} {self.number}".strip() if self.number else ""
        return " ".join(filter(None, [number, self.name])) or self.slug

    def save(self, **options: Any) -> None:
        self.measure()
        super().save(**options)

    def get_absolute_url(self) -> str:
        return reverse("inscription", args=[self.slug])

    @property
    def title(self) -> str:
        """With the name by which it is well known, if nobody has given it one."""
        return f"{self} {self.known_name}".strip()

    @cached_property
    def vessel(self) -> vessels.Vessel:
        return vessels.identify(self.particulars, self.signs)

    @property
    def date_range(self) -> list[periods.Period]:
        """The first and the last period, if its date names more than one."""
        date = periods.read_range(self.date)
        return [date.first, date.last] if date.is_range and not self.period else []

    @property
    def subject(self) -> str:
        return f"inscription:{self.slug}"

    @property
    def particulars(self) -> Particulars:
        return Particulars(*(getattr(self, name) for name in PARTICULARS))

    @property
    def last_imports(self) -> dict[str, Particulars]:
        return {each["source"]: Particulars(**each["row"]) for each in self.imports}

    @property
    def rows(self) -> list[Particulars]:
        """As each sheet last gave it, and as an export gives it now."""
        return [*self.last_imports.values(), self.particulars]

    def as_of(self, number: int) -> "Inscription":
        """The inscription as an earlier revision had it, to be read and not saved."""
        if number == self.revision:
            return self
        if not 0 < number < self.revision:
            raise BadInput("{name} has no revision {number}.", name=self, number=number)
        return self._as(self.superseded.get(number=number))

    def revisions(self) -> list["Inscription"]:
        return [*map(self._as, self.superseded.all()), self]

    def _as(self, earlier: "SupersededRevision") -> "Inscription":
        same = {"slug": self.slug, "source": self.source, "is_sample": self.is_sample}
        then = Inscription(revision=earlier.number, **same, **earlier.particulars)
        then.measure()
        return then

    def measure(self) -> None:
        """Fill the fields that follow from the text."""
        for cached in ("signs", "vessel"):
            self.__dict__.pop(cached, None)
        for name, value in measures(self.particulars, notation.read(self.text)).items():
            setattr(self, name, value)

    @cached_property
    def signs(self) -> list[notation.Sign]:
        return notation.read(self.text)

    @property
    def graphs(self) -> list[str]:
        """What a position counts."""
        return [sign.text for sign in self.signs if sign.counts]

    @property
    def is_damaged(self) -> bool:
        return bool(self.lost or self.losses)


class SupersededRevision(models.Model):
    """An inscription as it once was. The log says who replaced it, and why."""

    inscription = models.ForeignKey(Inscription, models.CASCADE, related_name="superseded")
    number = models.PositiveIntegerField()
    particulars = models.JSONField()

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(
                fields=["inscription", "number"], name="one_inscription_revision_a_number"
            )
        ]

    def __str__(self) -> str:
        return f"{self.inscription}, revision {self.number}"


class SupersededImage(models.Model):
    """An image of an undeciphered graph that an upload replaced."""

    graph = models.CharField(max_length=40, db_index=True)
    image = models.BinaryField(help_text="A PNG.")

    class Meta:
        ordering = ["graph", "-id"]

    def __str__(self) -> str:
        return self.graph

    @property
    def data_url(self) -> str:
        return f"data:image/png;base64,{b64encode(self.image).decode()}"


class DeletedRow(models.Model):
    """An inscription or an edge that staff deleted. A digest knows its row again, and keeps no text."""

    digest = models.CharField(max_length=64, primary_key=True)

    def __str__(self) -> str:
        return self.digest


def _is_legible_graph(text: str) -> bool:
    return is_graph(text) and text not in LACUNAE


class GlyphEdge(models.Model):
    """In one era, `variant` is written for `anchor`."""

    variant = models.CharField(max_length=40)
    anchor = models.CharField(max_length=40)
    era = models.CharField(max_length=20, choices=ERAS, blank=True)
    source = models.CharField(max_length=200, blank=True)
    is_sample = models.BooleanField(default=False)
    imported = models.JSONField(
        default=dict, editable=False, help_text="What it was before it was corrected."
    )

    class Meta:
        ordering = ["anchor", "variant", "era"]
        constraints = [models.UniqueConstraint(fields=["variant", "anchor", "era"], name="one_edge_an_era")]

    def __str__(self) -> str:
        return f"{self.variant} → {self.anchor}"

    def clean(self) -> None:
        wrong = [name for name in ("variant", "anchor") if not _is_legible_graph(getattr(self, name))]
        if wrong:
            raise ValidationError(dict.fromkeys(wrong, _("Type one graph, such as 隹 or {月豊}.")))
        if self.variant == self.anchor:
            raise ValidationError(_("An edge joins two different graphs."))

    @property
    def edge(self) -> Edge:
        return Edge(self.variant, self.anchor, self.era)

    @property
    def imported_edge(self) -> Edge:
        return Edge(**self.imported) if self.imported else self.edge


class GlyphCluster(models.Model):
    """An anchor with its forms. The rows are derived from the edges."""

    anchor = models.CharField(max_length=40, primary_key=True)
    forms = models.JSONField(help_text="All but the anchor.")
    edges = models.JSONField(help_text="Each has a variant, an anchor and an era.")
    size = models.PositiveSmallIntegerField()
    spaced_eras = models.CharField(max_length=100)
    sources = models.JSONField(default=list)
    is_sample = models.BooleanField(default=False)

    class Meta:
        ordering = ["-size", "anchor"]

    def __str__(self) -> str:
        return self.anchor

    def get_absolute_url(self) -> str:
        return reverse("glyph-cluster", args=[self.anchor])

    @property
    def eras(self) -> list[str]:
        return self.spaced_eras.split()

    def edges_in(self, era: str) -> list[Edge]:
        """With no era, all."""
        return [Edge(**edge) for edge in self.edges if era in ("", edge["era"])]

    def forms_in(self, era: str) -> list[str]:
        linked = {graph for edge in self.edges_in(era) for graph in (edge.variant, edge.anchor)}
        return [form for form in self.forms if form in linked]
