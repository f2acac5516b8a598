"""Mapping a whole witness's text reuse, and exporting the map."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
from django.db.models import QuerySet

from common.errors import BadInput
from common.locks import committing_import
from common.progress import N_
from common.reporter import Reporter
from corpus.editions.models import Edition, Work
from corpus.engine.graphs import LACUNA_CODES, spell
from corpus.lexicon.services import lexicon
from corpus.parallels.engine.differences import compare
from corpus.parallels.engine.edges import with_edges
from corpus.parallels.engine.finding import find_reuse, sections_of, surroundings
from corpus.parallels.models import ReuseMap, SharedPassage
from corpus.search.engine.index import Index
from corpus.search.engine.query import ANY
from corpus.search.engine.segment import BREAK, Mask
from corpus.search.services.collections import Editions
from corpus.search.services.library import Library, complete_library
from jobs.services.parts import Part, grouped, in_parts

METHOD_VERSION = 2
MIN_GRAPHS = range(6, 101)
DEFAULT_MIN_GRAPHS = 12
MOST_KEPT = 50_000
PART_GRAPHS = 100_000
CSV_COLUMNS = (
    "source_work", "source_witness", "source_page", "source_start", "source_end", "source_text",
    "work", "title", "witness", "dynasty", "page", "start", "end", "text", "matched", "bits", "is_sample",
    "source_revision", "revision", "source_url", "url",
)  # fmt: skip

Row = dict[str, Any]
"""The fields of a `SharedPassage`."""


def work_named(works: QuerySet[Work], code: str) -> Work:
    if not (work := works.filter(pk=code).first()):
        raise BadInput("There is no work {work}. Give the ID of one that has been imported.", work=code)
    return work


def witness_named(work: Work, witness: str) -> Edition:
    """The longest, unless one is named. Its name may be typed in either case."""
    editions = list(work.editions.order_by("-length", "witness"))
    named = [one for one in editions if one.witness == witness or not witness]
    alike = [one for one in editions if one.witness.casefold() == witness.casefold()]
    if named or len(alike) == 1:
        return (named or alike)[0]
    raise BadInput(
        "{work} has no witness named {name}. It has {names}.",
        work=work.pk,
        name=witness,
        names=", ".join(sorted(one.witness for one in editions)),
    )


def choose_texts(works: QuerySet[Work], work: str, witness: str, target: str, min_graphs: int) -> ReuseMap:
    """The map that is wanted, unsaved. Its source is the work's longest witness, unless one is named."""
    source = witness_named(work_named(works, work), witness)
    other = work_named(works, target) if target else None
    if target == work:
        raise BadInput("Choose two different works. To compare the witnesses of one work, collate it.")
    if min_graphs not in MIN_GRAPHS:
        raise BadInput(
            "The shortest passage must be from {low} to {high} graphs.",
            low=MIN_GRAPHS[0],
            high=MIN_GRAPHS[-1],
        )
    wanted = ReuseMap(source=source, target=other, min_graphs=min_graphs)
    if wanted.target and wanted.target.private_to not in (None, wanted.private_to):
        raise BadInput("These works are private to different editors, so nobody could see their map.")
    return wanted


def map_reuse(
    reporter: Reporter, work: str, witness: str = "", target: str = "", min_graphs: int = DEFAULT_MIN_GRAPHS
) -> ReuseMap:
    """Making a map again keeps its address, and replaces its passages if what they rest on has changed."""
    reuse_map = choose_texts(Work.objects.all(), work, witness, target, min_graphs)
    source, library = reuse_map.source, complete_library(reporter.progress, reuse_map.private_to)
    allowed, number = _searched(library, work, target), library.edition_numbers.get(source.pk)
    if number is None:
        raise _replaced(source)
    reuse_map.grounds = _grounds(library, number)
    same = ReuseMap.objects.filter(source=source, target=reuse_map.target, min_graphs=min_graphs)
    if kept := same.filter(grounds=reuse_map.grounds).first():
        with committing_import(reporter):
            # No text can be revised while the lock is held, but one may have been before.
            if _revisions(library).items() <= _now(reuse_map).items() and same.filter(
                grounds=kept.grounds
            ).update(out_of_date=False):
                kept.out_of_date = False
                return kept
    searched = {"editions": int(allowed.sum()), "graphs": int(library.index.sizes[allowed].sum())}
    read = {
        library.documents[n].key: library.documents[n].revision for n in [*np.flatnonzero(allowed), number]
    }
    asked = {
        "source": source.pk,
        "revision": read[source.pk],
        "target": target,
        "min_graphs": min_graphs,
        "grounds": reuse_map.grounds,
    }
    sections = [
        (layer, section.start, section.stop)
        for layer, addresses in enumerate(_layers(library.index, number))
        for section in sections_of(len(addresses))
    ]
    parts = [
        Part({**asked, "sections": own}, size)
        for own, size in grouped(sections, lambda one: one[2] - one[1], PART_GRAPHS)
    ]
    found, strongest = 0, list[Row]()
    for result in in_parts(reporter, "map_sections", parts, N_("Finding shared passages")):
        found, strongest = found + result["found"], _strongest([*strongest, *result["passages"]])
    passages = sorted((SharedPassage(**row) for row in strongest), key=lambda p: (p.source_start, -p.bits))

    with committing_import(reporter):
        now = _now(reuse_map)
        if source.pk not in now.keys() & read or (target and not Work.objects.filter(pk=target).exists()):
            raise _replaced(source)
        reuse_map.pk = same.values_list("pk", flat=True).first()
        same.delete()
        remaining = [passage for passage in passages if passage.edition_id in now]
        reuse_map.found = found - len(passages) + len(remaining)
        reuse_map.method = {"version": METHOD_VERSION, **searched}
        reuse_map.source_revision, reuse_map.out_of_date = read[source.pk], not read.items() <= now.items()
        reuse_map.grounds = "" if reuse_map.out_of_date else reuse_map.grounds
        reuse_map.save(force_insert=True)
        for passage in remaining:
            passage.reuse_map = reuse_map
        SharedPassage.objects.bulk_create(remaining, batch_size=2000)
    return reuse_map


def map_sections(
    reporter: Reporter,
    source: int,
    revision: int,
    target: str,
    min_graphs: int,
    sections: Sequence[Sequence[int]],
) -> dict[str, Any]:
    """One part of a map. Each section is a layer, and a span of it."""
    edition = Edition.objects.filter(pk=source).first()
    if not edition:
        raise _replaced(source)
    private_to = ReuseMap(source=edition, target=Work.objects.filter(pk=target).first()).private_to
    library = complete_library(reporter.progress, private_to)
    number = library.edition_numbers.get(source)
    if number is None or library.documents[number].revision != revision:
        raise _replaced(edition)
    allowed, rows = _searched(library, edition.work_id, target), list[Row]()
    done, total = 0, sum(stop - start for _, start, stop in sections)
    for layer, start, stop in sections:

        def advance(graphs: int, before: int = done) -> None:
            reporter.progress(before + graphs, total, N_("Finding shared passages"))

        rows += _shared(library, number, layer, range(start, stop), allowed, min_graphs, advance)
        done += stop - start
    return {"found": len(rows), "passages": _strongest(rows)}


def _grounds(library: Library, number: int) -> str:
    """Phrases are weighed in every text. The dictionaries count only for the spellings that the index has."""
    index = library.index
    codes = np.unique(index.read(np.arange(index.starts[number], index.ends[number])))
    graphs = [spell(code, index.spellings) for code in codes.tolist() if code != BREAK]
    forms = [
        [code for code in own.tolist() if index.frequency(code)]
        for own in library.expand(graphs).pattern(graphs)
        if own is not None
    ]
    rests_on = METHOD_VERSION, MOST_KEPT, lexicon().digest, sorted(_revisions(library).items()), forms
    return hashlib.sha256(repr(rests_on).encode()).hexdigest()


def _revisions(library: Library) -> dict[int, int]:
    return {key: library.documents[number].revision for key, number in library.edition_numbers.items()}


def _replaced(source: object) -> BadInput:
    return BadInput("{name} was deleted or replaced meanwhile. Start again.", name=source)


def _now(reuse_map: ReuseMap) -> dict[int, int]:
    return dict(Edition.objects.visible_to(reuse_map.private_to).values_list("pk", "revision"))


def _searched(library: Library, work: str, target: str) -> Mask:
    allowed = library.allowed({"collection": [Editions.name], "work": [target] if target else []})
    return allowed & ~library.fields["work"].among([work])


def _strongest(rows: list[Row]) -> list[Row]:
    """Of equals, those that were found last are kept."""
    return sorted(rows, key=lambda row: row["bits"])[-MOST_KEPT:]


def _layers(index: Index, number: int) -> tuple[range, range]:
    """The addresses of a document's main text, and of its notes."""
    main, notes = index.layers[number].tolist()
    return range(main, notes), range(notes, int(index.ends[number]))


def _shared(
    library: Library,
    number: int,
    layer: int,
    section: range,
    allowed: Mask,
    min_graphs: int,
    advance: Callable[[int], None],
) -> Iterator[Row]:
    """The source is read from the index, as it is searched."""
    index, tables = library.index, lexicon()
    addresses, origin = _layers(index, number)[layer], int(index.starts[number])
    around = surroundings(section, len(addresses))
    first, only = addresses[around.start], range(section.start - around.start, section.stop - around.start)
    codes = index.read(first + np.arange(len(around)))
    names = {code: spell(code, index.spellings) for code in np.unique(codes).tolist()}
    names |= dict.fromkeys([BREAK], "") | dict.fromkeys(LACUNA_CODES.tolist(), ANY)
    graphs = [names[code] for code in codes.tolist()]
    pattern = library.expand(set(graphs) - {""}).pattern(graphs)
    for matched in find_reuse(
        index,
        codes,
        Editions.name,
        pattern,
        allowed,
        library.live,
        min_graphs,
        lambda at: advance(at - only.start),
        only,
    ):
        found = with_edges(index, graphs, matched, tables)
        place, last = index.places(first + np.array(found.query_span) - [0, 1]).tolist()
        yield {
            "source_start": place - origin,
            "source_end": last + 1 - origin,
            "source_page": index.landmark("pages", place),
            "edition_id": library.documents[found.document].key,
            "revision": library.documents[found.document].revision,
            "start": found.span[0],
            "end": found.span[1],
            "page": index.landmark("pages", int(index.starts[found.document]) + found.span[0]),
            "matched": found.matched,
            "bits": round(found.bits * found.originality, 1),
            "alignment": [asdict(stretch) for stretch in compare(index, graphs, found)],
        }


def csv_rows(reuse_map: ReuseMap, passages: QuerySet[SharedPassage], site: str = "") -> Iterator[list[Any]]:
    source = reuse_map.source
    for passage in passages.select_related("edition__work").iterator():
        work = passage.edition.work
        yield [
            *(source.work_id, source.witness, passage.source_page),
            *(passage.source_start, passage.source_end, passage.source_text),
            *(work.pk, work.title, passage.edition.witness, work.dynasty, passage.page),
            *(passage.start, passage.end, passage.text, passage.matched, passage.bits, work.is_sample),
            *(reuse_map.source_revision, passage.revision),
            *(site + passage.source_url, site + passage.get_absolute_url()),
        ]
