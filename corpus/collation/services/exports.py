"""The table and the apparatus as JSON, CSV, CollateX's JSON and TEI."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from common.exports import csv_lines
from common.tei import MEDIA_TYPE
from corpus.collation.engine.apparatus.entries import Apparatus, Entry
from corpus.collation.engine.apparatus.statements import Statement
from corpus.collation.engine.pairs import only
from corpus.collation.engine.synopsis import Synopsis
from corpus.collation.engine.tei import Header, write_tei
from corpus.collation.services.collated import Collated
from corpus.collation.services.selection import Selection
from corpus.collation.services.wording import explained, source_names, stated
from corpus.dictionaries.services.lookup import graphic_variants
from corpus.engine.alignment.runs import GAP
from corpus.reading.services.places import describe_witness
from jobs.services.prepared import Prepared

FORMATS = {"csv": ("csv", "text/csv"), "collatex": ("json", "application/json"), "tei": ("xml", MEDIA_TYPE)}
QUICK_GRAPHS = 30_000
"""A request may itself write out so many. A longer file is made by a worker, and kept."""
SAMPLE_WARNING = "Made up: not for citation. This is a model-written sample."


def table_json(
    collated: Collated, base: str = "", witnesses: list[str] | None = None, chosen: slice = slice(None)
) -> dict[str, Any]:
    names = collated.checked([base or collated.base, *(witnesses or collated.editions)])
    table = only(collated.table, list(set(names)))
    columns = table.columns[table.in_order_of(names[0])[chosen]]
    return {
        "work": collated.work.pk,
        "base": names[0],
        "witnesses": list(table.names),
        "not_collated": [edition.witness for edition in collated.waiting],
        "count": len(table.columns),
        "columns": np.ma.masked_equal(columns, GAP).tolist(),
    }


class Listing:
    """Entries and statements in the base's order. Only the slices that are asked for are made."""

    def __init__(
        self, apparatus: Apparatus, selection: Selection, start: int = 0, end: int | None = None
    ) -> None:
        self.apparatus, self.sources = apparatus, source_names()
        self.rows = selection.rows(apparatus, start, end)
        self.statements = selection.statements(apparatus, start, end)
        places = apparatus.places
        starts = np.append([one.start for one in self.statements], places.starts[self.rows, apparatus.index])
        ends = np.append([one.end for one in self.statements], places.ends[self.rows, apparatus.index])
        self.order = np.lexsort((ends > starts, starts)) - len(self.statements)
        """Indexes into the rows, and from the end of the statements."""

    def __len__(self) -> int:
        return len(self.order)

    def __getitem__(self, chosen: slice) -> list[dict[str, Any]]:
        order = self.order[chosen]
        entries = iter(self.apparatus.entries_at(self.rows[order[order >= 0]]))
        return [
            entry_json(next(entries), self.sources) if at >= 0 else self._statement(self.statements[at])
            for at in order.tolist()
        ]

    def _statement(self, statement: Statement) -> dict[str, Any]:
        apparatus, spans = self.apparatus, statement.witnesses
        texts = dict(zip(apparatus.places.names, apparatus.places.texts, strict=True))
        own = {"kind": statement.kind.key, "bases": [], "evidence": []}
        return {
            "start": statement.start,
            "end": statement.end,
            "lemma": apparatus.text.wording(statement.start, statement.end),
            "layer": statement.layer,
            "kind": statement.kind.key,
            "readings": {name: "".join(texts[name].graphs(*span)) for name, span in spans.items()},
            "details": {name: {"start": start, "end": end, **own} for name, (start, end) in spans.items()},
            "agreeing": [],
            "lacking": [],
            "statement": stated(statement, apparatus.base),
        }


def entry_json(entry: Entry, sources: Mapping[str, str]) -> dict[str, Any]:
    details = {
        name: {
            "start": reading.start,
            "end": reading.end,
            "kind": reading.kind is not None and reading.kind.key,
            "bases": list(dict.fromkeys(one.basis for one in reading.evidence)),
            "evidence": explained(reading.evidence, sources),
        }
        for name, reading in entry.readings.items()
    }
    return {
        "start": entry.start,
        "end": entry.end,
        "lemma": entry.lemma,
        "layer": entry.layer,
        "kind": entry.kind is not None and entry.kind.key,
        "readings": {name: reading.text for name, reading in entry.readings.items()},
        "details": details,
        "agreeing": list(entry.agreeing),
        "lacking": list(entry.lacking),
        "statement": "",
    }


@dataclass(frozen=True)
class Download:
    collated: Collated
    names: list[str]
    """The base first."""
    form: str

    @property
    def filename(self) -> str:
        named = self.names if len(self.names) == 2 else self.names[:1]
        return f"{'-'.join([self.collated.work.pk, *named])}.{FORMATS[self.form][0]}"

    @property
    def is_quick(self) -> bool:
        return self.collated.effort(self.names) <= QUICK_GRAPHS

    def pieces(self) -> Iterator[str]:
        apparatus = self.collated.apparatus(self.names[0], self.names)
        if self.form == "tei":
            return tei(self.collated, apparatus)
        table = Synopsis(apparatus)
        return csv_lines(table.csv_header(), table.csv_rows()) if self.form == "csv" else table.collatex()

    def prepared(self) -> Prepared:
        collated = self.collated
        key = collated.grounds, self.names, self.form, _described(collated, self.names)
        params = {"work": collated.work.pk, "names": self.names, "form": self.form}
        return Prepared(collated.work.subject, key, self.pieces, "prepare_table", params)


def tei(collated: Collated, apparatus: Apparatus) -> Iterator[str]:
    return write_tei(*_described(collated, apparatus.places.names), apparatus)


def _described(collated: Collated, names: Iterable[str]) -> tuple[Header, dict[str, str]]:
    work, method, graphic = collated.work, collated.method, graphic_variants()
    editions = {name: collated.editions[name] for name in names}
    credits = [edition.credit for edition in editions.values()]
    sources = ", ".join(sorted({link.source for link in graphic.table.links}))
    header = Header(
        work.title,
        work.pk,
        work.author,
        SAMPLE_WARNING if work.is_sample else " ".join(dict.fromkeys(filter(None, credits))),
        f"Aligner version {method['aligner']}, with {method['variant_pairs']} pairs of variants "
        f"(digest {method['variant_digest']}) and {work.pins.count()} pins, "
        f"on {collated.collated_at:%Y-%m-%d}. "
        f"Graphic variants were judged by Jiaokan's model-labelled list, by these tables: {sources}; "
        f"and by {len(graphic.attested)} pairs that the site's collations attest.",
    )
    descriptions = {name: f"{work.pk}, {describe_witness(edition)}" for name, edition in editions.items()}
    return header, descriptions
