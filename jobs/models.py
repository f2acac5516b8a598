import uuid
from datetime import datetime, timedelta
from typing import Any, Self

from django.conf import settings
from django.db import models, transaction
from django.db.models.functions import Now
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from jobs.kinds import KINDS


def from_now(seconds: float) -> "models.Expression | datetime":
    """A time on the database's clock, which is the only one that all hosts share."""
    return Now() + timedelta(seconds=seconds)


class Jobs(models.QuerySet["Job"]):
    def listed(self) -> Self:
        """To anyone at all. The others were made by a request or a job for its own use."""
        return self.exclude(private=True, owner=None, visitor="")

    def light(self) -> Self:
        """A result may be of many megabytes, so it is read only if it is used."""
        return self.defer("result", "checkpoint")

    def waiting_parts(self) -> Self:
        """Those that a worker may take."""
        return self.filter(
            state=Job.State.QUEUED, whole__state=Job.State.RUNNING, whole__cancel_requested=False
        )


class Job(models.Model):
    """The truth about one piece of long work. Celery only carries its id."""

    class State(models.TextChoices):
        QUEUED = "queued", _("Waiting")
        RUNNING = "running", _("Running")
        DONE = "done", _("Done")
        FAILED = "failed", _("Failed")
        CANCELLED = "cancelled", _("Cancelled")

    ACTIVE = (State.QUEUED, State.RUNNING)

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    kind = models.CharField(max_length=40)
    subject = models.CharField(max_length=200, blank=True)
    params = models.JSONField(default=dict)
    fingerprint = models.CharField(max_length=64, blank=True)
    whole = models.ForeignKey("self", models.CASCADE, null=True, blank=True, related_name="parts")
    size = models.BigIntegerField(default=0, help_text="A part's share of its whole's progress.")

    private = models.BooleanField(default=False)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, null=True, blank=True, on_delete=models.SET_NULL)
    visitor = models.CharField(max_length=32, blank=True, db_index=True)

    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    stage = models.CharField(max_length=200, blank=True)
    done = models.BigIntegerField(default=0)
    total = models.BigIntegerField(default=0)
    checkpoint = models.JSONField(default=dict)
    result = models.JSONField(null=True, blank=True)
    error_template = models.TextField(blank=True)
    error_values = models.JSONField(default=dict)

    queue = models.CharField(max_length=12)
    lane = models.CharField(max_length=20, blank=True)
    worker = models.CharField(max_length=200, blank=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    token = models.UUIDField(null=True, blank=True)
    lease_until = models.DateTimeField(null=True, blank=True)
    cancel_requested = models.BooleanField(default=False)

    created_at = models.DateTimeField(auto_now_add=True, db_index=True)
    sent_at = models.DateTimeField(null=True, blank=True)
    started_at = models.DateTimeField(null=True, blank=True)
    finished_at = models.DateTimeField(null=True, blank=True)

    objects = Jobs.as_manager()

    class Meta:
        ordering = ["-created_at"]
        constraints = [
            models.UniqueConstraint(
                fields=["fingerprint"],
                condition=models.Q(state="queued", attempts=0) & ~models.Q(fingerprint=""),
                name="one_waiting_job_for_the_same_work",
            )
        ]

    def __str__(self) -> str:
        return f"{self.label}: {self.subject}" if self.subject else self.label

    def get_absolute_url(self) -> str:
        kind = KINDS.get(self.kind)
        return reverse(kind.page if kind and kind.page else "job", args=[self.pk])

    @transaction.atomic
    def delete(self, *given: Any, **named: Any) -> tuple[int, dict[str, int]]:
        # Its worker holds this row while it adds parts, which would otherwise be left without their whole.
        Job.objects.filter(pk=self.pk).update(cancel_requested=True)
        return super().delete(*given, **named)

    @property
    def label(self) -> str:
        return str(KINDS[self.kind].label) if self.kind in KINDS else self.kind

    @property
    def full_result(self) -> Any:
        kind = KINDS.get(self.kind)
        return kind.unpack(self) if kind and kind.unpack and self.result else self.result

    @property
    def is_active(self) -> bool:
        return self.state in self.ACTIVE

    @property
    def can_retry(self) -> bool:
        return self.state in (self.State.FAILED, self.State.CANCELLED)

    @property
    def error(self) -> str:
        return gettext(self.error_template).format(**self.error_values) if self.error_template else ""

    @property
    def expires_at(self) -> datetime | None:
        """When the site deletes a result that a visitor left behind, if it does."""
        if settings.JIAOKAN_VISITOR_DAYS and self.visitor and not self.owner_id and self.finished_at:
            return self.finished_at + timedelta(days=settings.JIAOKAN_VISITOR_DAYS)
        return None

    @property
    def stage_label(self) -> str:
        return gettext(self.stage) if self.stage else ""

    @property
    def lacks_worker(self) -> bool:
        return self.state == self.State.QUEUED and not any(
            {self.queue, self.lane} & set(w.lanes) for w in Worker.alive()
        )


class Worker(models.Model):
    """A Celery worker, as it last announced itself."""

    name = models.CharField(max_length=200, primary_key=True)
    lanes = models.JSONField(default=list)
    seen_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.name

    @classmethod
    def alive(cls) -> "models.QuerySet[Worker]":
        return cls.objects.filter(seen_at__gt=from_now(-settings.JIAOKAN_LEASE_SECONDS / 2)).order_by("name")


class Allowance(models.Model):
    """How many jobs one client has submitted in one hour."""

    client = models.CharField(max_length=64)
    hour = models.DateTimeField()
    used = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["client", "hour"], name="one_allowance_an_hour")]

    def __str__(self) -> str:
        return f"{self.client} at {self.hour}"
