"""What a work's table should be made from, and the storing of it and of the alignments drawn from it."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import astuple, dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from django.core.exceptions import ObjectDoesNotExist
from django.db import transaction

from common.errors import BadInput
from common.progress import Progress, silent
from corpus.collation.engine.attestation import Attested
from corpus.collation.engine.collate import collate_table, method_of
from corpus.collation.engine.table import Pin
from corpus.collation.models import Alignment, Collation, Setup
from corpus.collation.services.pins import pins_of
from corpus.dictionaries.models import Attestation
from corpus.dictionaries.services.lookup import dictionary_pairs
from corpus.editions.models import Edition, Work
from corpus.engine.alignment.runs import Runs
from corpus.engine.graphs import Codes, spell
from corpus.engine.text import Text
from corpus.lexicon.engine.lexicon import Lexicon
from corpus.lexicon.services import lexicon
from jobs.services.submitting import submit

# In graphs of all the witnesses: about two seconds' work.
COLLATED_AT_ONCE = 600_000


def base_of(work: Work, names: Iterable[str], chosen: str = "") -> str:
    """The witness named, else the one kept for the work, else that of its alignments, else the first."""
    names = sorted(names)
    if chosen and chosen not in names:
        raise BadInput("{work} has no witness named {name}.", work=work.pk, name=chosen)
    kept = Setup.objects.filter(work=work, base__in=names).values_list("base", flat=True)
    aligned = work.alignments.filter(base__witness__in=names).values_list("base__witness", flat=True)
    return chosen or kept.first() or aligned.first() or "".join(names[:1])


def works_named(ids: Iterable[str]) -> list[Work]:
    ids = list(dict.fromkeys(ids))
    works = Work.objects.in_bulk(ids)
    if missing := [name for name in ids if name not in works]:
        raise BadInput(
            "There is no work {work}. Give the ID of one that has been imported.", work=", ".join(missing)
        )
    return [works[name] for name in ids]


def only_one_witness(work: Work) -> BadInput:
    return BadInput("{work} has only one witness. Import another to collate it.", work=work.pk)


def present_tables() -> tuple[np.ndarray, Lexicon]:
    """The pairs of variants, and the lexicon, that the aligner is given."""
    return dictionary_pairs(), lexicon()


@dataclass(frozen=True)
class Plan:
    """All that decides a work's table."""

    work: Work
    editions: dict[str, Edition]
    pins: list[Pin]
    tables: tuple[np.ndarray, Lexicon]
    _graphs_of: dict[str, Codes] = field(default_factory=dict, init=False)
    """Of each text once it has been read."""

    @classmethod
    def of(cls, work: Work, tables: tuple[np.ndarray, Lexicon]) -> "Plan":
        editions = {edition.witness: edition for edition in Edition.objects.filter(work=work)}
        return cls(work, editions, [pin.ruling for pin in pins_of(work) if pin.holds], tables)

    @property
    def size(self) -> int:
        return sum(edition.length for edition in self.editions.values())

    @property
    def digests(self) -> dict[str, str]:
        return {name: edition.digest for name, edition in self.editions.items()}

    @cached_property
    def _stored_graphs(self) -> bytes:
        """Empty unless a table of these same texts is stored."""
        row = Collation.objects.filter(work=self.work).values_list("witnesses", "graphs").first()
        return bytes(row[1]) if row and row[0] == self.digests else b""

    @cached_property
    def graphs(self) -> Codes:
        if self._stored_graphs:
            return np.frombuffer(self._stored_graphs, "<u4")
        if not self._graphs_of:
            self.read_texts()
        return np.unique(np.concatenate(list(self._graphs_of.values())))

    @cached_property
    def method(self) -> dict[str, Any]:
        return method_of(self.graphs, *self.tables)

    @cached_property
    def key(self) -> str:
        inputs = [self.digests, list(map(astuple, self.pins)), self.method]
        return hashlib.sha256(json.dumps(inputs, sort_keys=True).encode()).hexdigest()

    @property
    def alignment_method(self) -> dict[str, Any]:
        return self.method | {"table": self.key[:16]}

    @cached_property
    def reference(self) -> str:
        """It stays when another base is chosen, so that what was mined from the alignments stays too."""
        aligned = self.work.alignments.values_list("base__witness", flat=True)
        kept = Collation.objects.filter(work=self.work, reference__in=self.editions)
        return (
            aligned.first()
            or kept.values_list("reference", flat=True).first()
            or base_of(self.work, self.editions)
        )

    def stored(self) -> Any:
        """The stored collation, as a query, if collating again would give the same."""
        if not self._stored_graphs:
            return Collation.objects.none()
        return Collation.objects.filter(work=self.work, key=self.key)

    def read_texts(self) -> dict[str, Text]:
        """Not `edition.text`, which would keep every text of a large batch in memory."""
        try:
            texts = {name: edition.read_text() for name, edition in self.editions.items()}
        except ObjectDoesNotExist:
            raise self.changed_meanwhile() from None
        self._graphs_of.update({name: np.unique(text.codes) for name, text in texts.items()})
        return texts

    def changed_meanwhile(self) -> BadInput:
        return BadInput(
            "A witness of {work} changed while it was collated. Collate it again.", work=self.work.pk
        )


@transaction.atomic
def store_table(plan: Plan, packed: bytes) -> None:
    Work.objects.select_for_update().filter(pk=plan.work.pk).first()
    now = Plan.of(plan.work, plan.tables)
    if (now.digests, now.pins, now.editions) != (plan.digests, plan.pins, plan.editions):
        raise plan.changed_meanwhile()
    if not now.stored().exists():
        values = {
            "key": plan.key,
            "witnesses": plan.digests,
            "reference": plan.reference,
            "method": plan.method,
            "graphs": plan.graphs.astype("<u4").tobytes(),
        }
        Collation.objects.update_or_create(work=plan.work, defaults={**values, "packed_table": packed})


def bring_up_to_date(work: Work, progress: Progress = silent, most_graphs: int | None = None) -> bool:
    """Make the work's table now if it needs it, and leave its alignments and profiles to a job.

    False if the table too was left to the job, as it has more than `most_graphs`.
    """
    plan = Plan.of(work, present_tables())
    if len(plan.editions) < 2:
        raise only_one_witness(work)
    if plan.stored().exists():
        return True
    if is_small := most_graphs is None or plan.size <= most_graphs:
        table = collate_table(plan.read_texts(), *plan.tables, plan.pins, progress)
        store_table(plan, table.to_bytes())
    submit("collate", {"work": work.pk}, subject=str(work), private_to=work.private_to)
    return is_small


def follow_pins(work: Work) -> bool:
    """Whether the table could be made again while the editor waited."""
    return bring_up_to_date(work, most_graphs=COLLATED_AT_ONCE)


def store_alignment(plan: Plan, other: str, runs: Runs, matched: int) -> Alignment:
    """In the transaction that stores the table."""
    pair = {"base": plan.editions[plan.reference], "other": plan.editions[other]}
    Alignment.objects.filter(work=plan.work).exclude(base=pair["base"]).delete()
    packed, earlier = runs.to_bytes(), Alignment.objects.filter(**pair).first()
    if earlier and bytes(earlier.packed_runs) == packed:
        # The row stays, and with it all that was derived from it.
        if earlier.method != plan.alignment_method:
            Alignment.objects.filter(pk=earlier.pk).update(method=plan.alignment_method)
        return earlier
    if earlier:
        earlier.delete()
    return Alignment.objects.create(
        work=plan.work,
        **pair,
        matched=matched,
        aligned=int(runs.length.sum()),
        moved_blocks=int(runs.moved.sum()),
        moved_graphs=int(runs.length[runs.moved[runs.block]].sum()),
        method=plan.alignment_method,
        packed_runs=packed,
    )


def store_attestations(
    alignment: Alignment, attested: Iterable[Attested], spellings: Mapping[int, str]
) -> None:
    """Rows that are the same stay, since any change makes every apparatus be judged again."""
    fields = ("first", "second", "places", "example_at")
    rows = [(spell(pair.first, spellings), spell(pair.second, spellings), *pair[2:]) for pair in attested]
    if set(rows) != set(alignment.attestations.values_list(*fields)):
        alignment.attestations.all().delete()
        Attestation.objects.bulk_create(
            Attestation(alignment=alignment, **dict(zip(fields, row, strict=True))) for row in rows
        )
