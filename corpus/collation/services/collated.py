"""A work's stored table, and the apparatus of any of its witnesses against any base."""

import json
import threading
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any

import numpy as np
from cachetools import LRUCache, cached
from django.db.models.signals import post_delete
from django.dispatch import receiver

from common.errors import BadInput
from common.files.arrays import DamagedArrays, mapped, packed
from corpus.collation.engine.apparatus.entries import Apparatus
from corpus.collation.engine.apparatus.kinds import Judge, facing_counts
from corpus.collation.engine.apparatus.places import Places
from corpus.collation.engine.pairs import only, table_of_pairs
from corpus.collation.engine.segments import all_segment_rows
from corpus.collation.engine.synopsis import Synopsis
from corpus.collation.engine.table import Table
from corpus.collation.models import Alignment, Collation
from corpus.collation.services.storing import base_of, bring_up_to_date
from corpus.dictionaries.engine.graphic import GraphicVariants
from corpus.dictionaries.services.lookup import graphic_variants, variants_digest
from corpus.editions.models import Edition, Work
from corpus.engine.text import Text
from corpus.lexicon.engine.lexicon import Lexicon
from corpus.lexicon.services import lexicon
from jobs.services.prepared import Prepared, forget

# Counted in graphs of all the witnesses. Each takes about ten bytes in a table, and thirty in an apparatus.
CACHED_GRAPHS = 1_200_000
QUICK_GRAPHS = 200_000
"""A request may itself find the places among so many. More are found by a worker."""
BRIEF_GRAPHS = 2_000_000
"""So many take a worker a few seconds."""


@dataclass(frozen=True)
class Collated:
    """Cheap to make: the table is read when it is first asked for, and is then kept."""

    work: Work
    editions: dict[str, Edition]
    """Those that are in the table as they now stand, by name."""
    waiting: list[Edition]
    """Those that are not yet collated."""
    key: tuple[object, ...]
    method: dict[str, Any] = field(default_factory=dict)
    collated_at: datetime | None = None

    @classmethod
    def of(cls, work: Work) -> "Collated":
        """It is false if fewer than two witnesses are collated."""
        editions = {edition.witness: edition for edition in work.editions.order_by("witness")}
        made: Collation | Alignment | None = (
            Collation.objects.filter(work=work).defer("packed_table", "graphs").first()
        )
        if isinstance(made, Collation):
            names = {name for name, edition in editions.items() if made.witnesses.get(name) == edition.digest}
            key: tuple[object, ...] = (made.key,)
        else:
            pairs = list(Alignment.objects.filter(work=work).defer("packed_runs"))
            ids = {pk for pair in pairs for pk in (pair.base_id, pair.other_id)}
            names = {name for name, edition in editions.items() if edition.pk in ids}
            made, key = pairs[0] if pairs else None, tuple((pair.pk, pair.collated_at) for pair in pairs)
        if not made or len(names) < 2:
            return cls(work, {}, list(editions.values()), ())
        current = {name: editions.pop(name) for name in sorted(names)}
        key += (work.pk, *((name, edition.digest) for name, edition in current.items()))
        return cls(work, current, list(editions.values()), key, made.method, made.collated_at)

    def __bool__(self) -> bool:
        return bool(self.editions)

    @property
    def texts(self) -> dict[str, Text]:
        return {name: edition.text for name, edition in self.editions.items()}

    @cached_property
    def table(self) -> Table:
        return _table(self)

    @cached_property
    def base(self) -> str:
        """The work's own."""
        return base_of(self.work, self.editions)

    def checked(self, names: Iterable[str]) -> list[str]:
        if not self:
            raise BadInput("{work} has not been collated.", work=self.work.pk)
        for name in (names := list(names)):
            if any(edition.witness == name for edition in self.waiting):
                raise BadInput("{witness} has not been collated yet.", witness=name)
            if name not in self.editions:
                raise BadInput("{work} has no witness named {name}.", work=self.work.pk, name=name[:64])
        return names

    @cached_property
    def judge(self) -> Judge:
        """It changes as dictionaries are imported, and as other works are collated."""
        return _judge(self, graphic_variants(), lexicon())[0]

    def named(self, base: str = "", witnesses: Iterable[str] | None = None) -> list[str]:
        """The base, and then those to compare with it: by default, all."""
        first, *rest = self.checked([base or self.base, *(self.editions if witnesses is None else witnesses)])
        return [first, *sorted(set(rest) - {first})]

    def apparatus(self, base: str = "", witnesses: Iterable[str] | None = None) -> Apparatus:
        names = tuple(self.named(base, witnesses))
        if self.effort(names) > QUICK_GRAPHS:
            # There is no such file unless a worker has been asked for it, as it is by a web process.
            with suppress(OSError, DamagedArrays):
                return _mapped(self, graphic_variants(), lexicon(), names)
        return self._found(names)

    def _found(self, names: tuple[str, ...]) -> Apparatus:
        places, made = _places(self, self.judge, tuple(sorted(names)))
        if names[0] not in made:
            made[names[0]] = Apparatus(places, names[0])
        return made[names[0]]

    def effort(self, names: Collection[str]) -> int:
        """The graphs to compare, between every two of some witnesses."""
        return sum(self.editions[name].length for name in names) * max(len(names) - 1, 1)

    def prepared(self, names: tuple[str, ...]) -> Prepared:
        """The apparatus, with all that its pages would work out from the whole text. The base is first."""

        def content() -> Iterator[bytes]:
            Synopsis(apparatus := self._found(names))
            if len(names) == 2:
                all_segment_rows(apparatus)
            facing = np.frombuffer(json.dumps(self.judge.facing).encode(), np.uint8)
            return packed(apparatus.to_arrays() | {"facing": facing})

        params, is_brief = {"work": self.work.pk, "names": list(names)}, self.effort(names) <= BRIEF_GRAPHS
        return Prepared(
            self.work.subject, (self.grounds, names), content, "prepare_apparatus", params, is_brief
        )

    @property
    def grounds(self) -> tuple[object, ...]:
        """All that an apparatus rests on, in the same words in every process."""
        return self.key, variants_digest(), lexicon().digest


def collated_now(work: Work) -> Collated:
    """With every witness in it: if one is new or has been corrected, the work is collated first."""
    if not (collated := Collated.of(work)) or collated.waiting:
        bring_up_to_date(work)
        collated = Collated.of(work)
    return collated


def site_judge() -> Judge:
    """For a table that is not a work's own, and so shows no scribe's habits."""
    return Judge(graphic_variants(), lexicon())


def _kept(size: Any, key: Any) -> Any:
    """The largest work fits, and then has the cache to itself."""
    cache: LRUCache = LRUCache(CACHED_GRAPHS, lambda value: min(max(size(value), 50_000), CACHED_GRAPHS))
    return cached(cache, key=key, lock=threading.Lock())


@_kept(lambda table: table.columns.size, lambda collated: collated.key)
def _table(collated: Collated) -> Table:
    work = collated.work
    if row := Collation.objects.filter(work=work, key=collated.key[0]).values_list("packed_table").first():
        return only(Table.from_bytes(row[0]), list(collated.editions))
    pairs = list(Alignment.objects.filter(work=work).select_related("base", "other"))
    if not pairs or any((pair.pk, pair.collated_at) not in collated.key for pair in pairs):
        raise BadInput("{work} has just been collated again. Try once more.", work=work.pk)
    return table_of_pairs(pairs[0].base.witness, {pair.other.witness: pair.runs for pair in pairs})


@_kept(lambda judged: judged[1], lambda collated, *tables: (collated.key, *tables))
def _judge(collated: Collated, *tables: Any) -> tuple[Judge, int]:
    graphic, known = tables
    return Judge(graphic, known, facing_counts(collated.table, collated.texts)), collated.table.columns.size


@_kept(lambda found: found[0].positions.size, lambda collated, judge, names: (judge, names))
def _places(collated: Collated, judge: Judge, names: tuple[str, ...]) -> tuple[Places, dict[str, Apparatus]]:
    return Places(collated.table, collated.texts, judge, names), {}


# Its arrays are in the file, but it holds on to its texts.
@_kept(lambda found: found.places.positions.size // 2, lambda collated, *rest: (collated.key, *rest))
def _mapped(
    collated: Collated, graphic: GraphicVariants, known: Lexicon, names: tuple[str, ...]
) -> Apparatus:
    (prepared := collated.prepared(names)).ask_for()
    arrays = mapped(prepared.path)
    facing = {graph: Counter(own) for graph, own in json.loads(arrays["facing"].tobytes()).items()}
    places = Places.from_arrays(arrays, collated.texts, Judge(graphic, known, facing), names)
    return Apparatus(places, names[0], arrays)


@receiver(post_delete, sender=Edition)
def _forget_with_witness(instance: Edition, **signal: Any) -> None:
    forget(Work(pk=instance.work_id).subject)
