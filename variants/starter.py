"""On a first start, collate whatever has been imported."""

from typing import Any

from corpus.models import Work
from jobs.reporter import Reporter
from variants.collating import collate


def load(reporter: Reporter) -> list[dict[str, Any]]:
    return collate(reporter, Work.objects.all())
