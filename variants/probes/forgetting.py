"""A convention goes with any text that it was learnt from."""

from typing import Any

from variants.models import Verdict, WorkProfile
from variants.probes.models import Distinction


def meaningful_in() -> set[tuple[tuple[str, ...], str]]:
    """Each set of forms, with each work in which it is meaningful."""
    rows = WorkProfile.objects.filter(verdict=Verdict.MEANINGFUL).values_list("profile__targets", "work")
    return {(tuple(targets), work) for targets, work in rows}


def forget_unfounded(**signal: Any) -> None:
    now = meaningful_in()
    for pk, targets, rows in Distinction.objects.values_list("pk", "targets", "held_out"):
        if any((tuple(targets), row["work"]) not in now for row in rows):
            Distinction.objects.filter(pk=pk).delete()
