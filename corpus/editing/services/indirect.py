"""Indirect witnesses (他校): finding passages of other works that run with the edition, and adding one."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from common.errors import BadInput
from common.web.api import read_options
from corpus.citing.engine.titles import plain_title
from corpus.editing.engine.rules import ONLY_INDIRECT
from corpus.editing.models import Witness
from corpus.editing.services.bench import Bench
from corpus.editing.services.ruling import row_of
from corpus.editing.services.setting_up import changing_setup
from corpus.editing.services.sharing import check_may_use
from corpus.editions.models import Edition
from corpus.editions.services.revisions import anchor_at
from corpus.parallels.engine.finding import MAX_GRAPHS
from corpus.parallels.serializers import ParallelsQuerySerializer
from corpus.parallels.services.passage import Parallels
from corpus.search.services.library import open_library

LONGEST_PASSAGE = 20_000
# Hits this near each other in one witness are one passage, with something of its own between them.
_NEAR = 300
_LEAST_MATCHED, _HITS, _OFFERED = 10, 200, 30


@dataclass
class Offer:
    source: Edition
    start: int
    end: int
    matched: int
    is_added: bool = False

    @property
    def url(self) -> str:
        return self.source.passage_url(self.start, self.end)

    @property
    def page(self) -> str:
        return self.source.text.pages.at(self.start)

    @property
    def opening(self) -> str:
        return self.source.text.wording(self.start, min(self.end, self.start + 24)) + "…"


def parts_to_search(bench: Bench) -> list[np.ndarray]:
    """The positions of the main text, in parts that Parallels takes."""
    start, end = bench.sources.span
    main = start + np.flatnonzero(bench.draft.base.layers[start:end] == 0)
    return np.array_split(main, -(-len(main) // MAX_GRAPHS)) if len(main) else []


def offers(bench: Bench, user: Any, part: np.ndarray) -> list[Offer]:
    """The fullest first."""
    library, work = open_library(user), bench.edition.work_id
    graphs = bench.draft.base.graphs(part[0], part[-1] + 1)
    query = {"text": "".join(graphs[at] for at in (part - part[0]).tolist()), "not_work": [work]}
    hits = Parallels(read_options(ParallelsQuerySerializer, query), library)[:_HITS]
    hits = [hit for hit in hits if hit["matched"] >= _LEAST_MATCHED and not hit["is_common"]]
    readable = Edition.objects.visible_to(user).filter(work__in={hit["work"] for hit in hits})
    sources = {(source.work_id, source.witness): source for source in readable.select_related("work")}
    found: list[Offer] = []
    for hit in sorted(hits, key=lambda hit: (hit["work"], hit["witness"], hit["start"])):
        if source := sources.get((hit["work"], hit["witness"])):
            if found and found[-1].source == source and hit["start"] - found[-1].end < _NEAR:
                found[-1].end, found[-1].matched = (
                    max(found[-1].end, hit["end"]),
                    found[-1].matched + hit["matched"],
                )
            else:
                found.append(Offer(source, hit["start"], hit["end"], hit["matched"]))
    for offer in found:
        offer.is_added = _is_added(bench, offer.source, offer.start, offer.end)
    return sorted(found, key=lambda offer: -offer.matched)[:_OFFERED]


def _is_added(bench: Bench, source: Edition, start: int, end: int) -> bool:
    rows = (row for row in bench.sources.rows.values() if row.is_indirect and row.source_id == source.pk)
    return any(low <= start and end <= high for low, high in map(bench.sources.passage_of, rows))


def add_indirect(bench: Bench, user: Any, source: Edition, start: int, end: int, name: str = "") -> Witness:
    """The first brings a rule with it, so that what only other works have does not flood the open places."""
    check_may_use(bench.edition, source.work)
    if not 0 <= start < end <= source.length:
        raise BadInput("This witness has no such passage: it has {length:,} graphs.", length=source.length)
    if end - start > LONGEST_PASSAGE:
        raise BadInput("An indirect witness may have at most {limit:,} graphs.", limit=LONGEST_PASSAGE)
    if _is_added(bench, source, start, end):
        raise BadInput("This passage is already one of the edition's witnesses.")
    judge = bench.survey.collation.apparatus.places.judge
    if not any(bench.sources.parallel(source, (start, end), judge).span):
        raise BadInput("This passage does not run with the main text of {title}.", title=bench.edition.title)
    with changing_setup(bench.edition, user) as edition:
        if not edition.rules.filter(witness=ONLY_INDIRECT.witness).exists():
            row_of(ONLY_INDIRECT, edition=edition, changed_in=edition.state + 1).save()
        text, taken = source.text, set(edition.witnesses.values_list("name", flat=True))
        title, juan = (
            f"《{plain_title(source.work.title)[:24]}》",
            f"卷{text.juan.at(start)}" * (len(text.juan) > 1),
        )
        usual = [title, title + juan[:8], *(f"{title}{juan[:8]}（{n}）" for n in range(2, len(taken) + 3))]
        return edition.witnesses.create(
            source=source,
            role=Witness.Role.INDIRECT,
            name=name or next(one for one in usual if one not in taken),
            description=" ".join(filter(None, [source.witness_name, juan, text.pages.at(start)]))[:300],
            revision=source.revision,
            passage=asdict(anchor_at(source, start, end)),
        )
