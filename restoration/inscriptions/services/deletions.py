"""Remember which rows staff deleted, so that importing their file again does not undo that."""

import hashlib
import json
from collections.abc import Collection, Iterable
from typing import TypeVar

from restoration.inscriptions.engine.glyphnet import Edge
from restoration.inscriptions.engine.revising import Particulars
from restoration.inscriptions.models import DeletedRow

Row = TypeVar("Row", Particulars, Edge)


def remember(rows: Iterable[Particulars | Edge]) -> None:
    DeletedRow.objects.bulk_create([DeletedRow(digest=_digest(row)) for row in rows], ignore_conflicts=True)


def left_deleted(rows: Collection[Row], stored: Iterable[Row], bring_back: bool) -> set[Row]:
    """The rows of a file that are to stay out. One that is also the row of something still here is not."""
    if not (deleted := set(DeletedRow.objects.values_list("digest", flat=True))):
        return set()
    deleted -= set(map(_digest, stored))
    found = {row for row in rows if _digest(row) in deleted}
    if bring_back:
        DeletedRow.objects.filter(digest__in=[_digest(row) for row in found]).delete()
        return set()
    return found


def _digest(row: Particulars | Edge) -> str:
    if isinstance(row, Edge):
        known_by = ["edge", row.variant, row.anchor, row.era]
    elif row.number:
        known_by = ["numbered", row.catalogue, row.number, row.text]
    else:
        known_by = ["unnumbered", row.name, row.dynasty, row.period, row.text]
    return hashlib.sha256(json.dumps(known_by).encode()).hexdigest()
