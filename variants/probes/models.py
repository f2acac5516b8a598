from functools import cached_property

from django.db import models

from corpus.dictionaries.models import GRAPH_LENGTH
from corpus.editions.models import Edition, Work
from variants.probes.engine.scores import Score
from variants.profiles.models import SLUG_LENGTH, Verdict, WorkProfile, profile_url

POOLED, NO_CONVENTION = "pooled", "none"


class Probe(models.Model):
    """How well the context foretells the form, for one profile from one witness to another.

    It is costly, so it outlives the profile, and joins it again whenever the samples are the same.
    """

    work_profile = models.OneToOneField(
        WorkProfile,
        models.SET_NULL,
        null=True,
        related_name="probe",
        help_text="Empty while it is out of date.",
    )
    work = models.ForeignKey(Work, models.CASCADE, related_name="probes")
    source_edition = models.ForeignKey(Edition, models.CASCADE, related_name="+")
    target_edition = models.ForeignKey(Edition, models.CASCADE, related_name="+")
    profile = models.CharField(max_length=SLUG_LENGTH, help_text="Its slug.")
    source = models.CharField(max_length=GRAPH_LENGTH)
    targets = models.JSONField()
    counts = models.JSONField(help_text="The number of samples of each target.")
    key = models.CharField(max_length=64, help_text="A digest of the samples, with their contexts.")
    verdict = models.CharField(max_length=20, choices=Verdict)
    method = models.JSONField(
        help_text="The encoder, its precision, the context, the layer, the cap and the seed."
    )
    scores = models.JSONField(help_text="By name: random, contiguous, neighbours, position and switches.")
    family = models.PositiveIntegerField(help_text="How many tests the Bonferroni correction covers.")
    curve = models.JSONField(help_text="The accuracy at each layer that was tried.")
    predictions = models.JSONField(help_text="For each sample used: its number, probabilities and point.")
    probed_at = models.DateTimeField(auto_now=True)

    class Meta:
        ordering = ["work_id", "profile", "id"]
        constraints = [
            models.UniqueConstraint(
                fields=["profile", "source_edition", "target_edition"], name="one_probe_a_direction"
            )
        ]

    def __str__(self) -> str:
        return f"{self.profile} in {self.work_id}"

    def get_absolute_url(self) -> str:
        pair = {"source_edition": self.source_edition_id, "target_edition": self.target_edition_id}
        if self.out_of_date and not WorkProfile.objects.filter(profile__slug=self.profile, **pair).exists():
            return self.work.get_absolute_url()  # The verdict has outlived its profile.
        return f"{profile_url(self.profile, self.source_edition, self.target_edition)}#probe"

    @property
    def out_of_date(self) -> bool:
        return self.work_profile_id is None

    @cached_property
    def score(self) -> dict[str, Score]:
        return {name: Score(**fields) for name, fields in self.scores.items()}

    @property
    def above_baseline(self) -> bool:
        """The paper's test alone."""
        return self.score["random"].passes(self.family)


class Transfer(models.Model):
    """A probe trained on all of one work, and tested on another."""

    trained = models.ForeignKey(Probe, models.CASCADE, related_name="transfers_from")
    tested = models.ForeignKey(Probe, models.CASCADE, related_name="transfers_to")
    score = models.JSONField()
    method = models.JSONField()

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["trained", "tested"], name="one_transfer_a_pair")]

    def __str__(self) -> str:
        return f"{self.trained} to {self.tested}"

    @property
    def out_of_date(self) -> bool:
        return self.trained.out_of_date or self.tested.out_of_date


class Distinction(models.Model):
    """A learnt way of choosing between forms. Those of one work, or the pooled ones, make a convention."""

    work = models.ForeignKey(Work, models.CASCADE, null=True, related_name="distinctions")
    name = models.TextField(help_text="The targets, joined.")
    targets = models.JSONField()
    sources = models.JSONField()
    samples = models.PositiveIntegerField()
    offered = models.BooleanField(help_text="Whether the normaliser uses it.")
    held_out = models.JSONField(help_text="Its scores on samples that it was not trained on, by work.")
    method = models.JSONField()
    learnt_from = models.JSONField(default=dict, help_text="The key of each probe's samples, by its id.")
    out_of_date = models.BooleanField(default=False, help_text="It serves until it is learnt again.")
    chooser = models.BinaryField()

    class Meta:
        ordering = ["-samples", "name", "id"]

    def __str__(self) -> str:
        return f"{self.name} ({self.convention})"

    @property
    def convention(self) -> str:
        return self.work_id or POOLED
