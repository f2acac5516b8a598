"""Choosing the passage to edit: a section that any witness has, a juan, or first and last words."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from common.errors import BadInput
from corpus.citing.services.contents import own_contents
from corpus.collation.services.collated import collated_now
from corpus.editing.engine.divisions import Lending
from corpus.editing.services.sources import span_of, table_of
from corpus.editions.models import Edition
from corpus.engine.graphs import split
from corpus.engine.text import Section


class Passage(NamedTuple):
    """At most one way is used. With none, it is the whole work."""

    section: str = ""
    """Its title or the beginning of it, its number, or a key from `sections_of`."""
    juan: str = ""
    first_words: str = ""
    last_words: str = ""


def sections_of(sources: Iterable[Edition]) -> Iterator[tuple[Edition, dict[str, Section]]]:
    """Each witness that has sections of its own, with them by key."""
    seen = set()
    for source, sections in _by_key(list(sources)).items():
        if sections and (titles := tuple(one[2:] for one in sections.values())) not in seen:
            seen.add(titles)
            yield source, sections


def _by_key(sources: list[Edition]) -> dict[Edition, dict[str, Section]]:
    """Where no witness has headings, the titles that the prints set among their text serve."""
    has_headings = any(source.text.sections for source in sources)
    return {
        source: {
            f"{source.witness}/{source.revision}/{n}": one
            for n, one in enumerate(source.text.sections if has_headings else _printed(source))
        }
        for source in sources
    }


def _printed(source: Edition) -> list[Section]:
    divisions = own_contents(source).divisions
    return [Section(one.start, one.end, one.depth + 1, one.number, one.name) for one in divisions]


def located(sources: Mapping[str, Edition], passage: Passage) -> tuple[tuple[int, int] | None, str]:
    """Its span in the base, which is the first of the sources, and its heading."""
    base = next(iter(sources.values()))
    if bool(passage.section) + bool(passage.juan) + bool(passage.first_words or passage.last_words) > 1:
        raise BadInput("Choose a section, a juan, or first and last words: only one of these.")
    if passage.juan:
        if passage.juan not in (labels := base.text.juan.labels):
            raise BadInput("{witness} has no juan {juan}.", witness=base.witness, juan=passage.juan[:20])
        start, end = base.text.juan_range(labels.index(passage.juan))
        if start == end:
            raise BadInput("{witness} does not have this passage.", witness=base.witness)
        return (start, end), f"卷{passage.juan}"
    if passage.section:
        source, section = _section(base, passage.section)
        if not (division := _lending(base, source).division(section)):
            raise BadInput("{witness} does not have this passage.", witness=base.witness)
        return (division.start, division.end), division.title
    if not any(passage):
        return None, ""
    for source in sources.values():
        if span := _lending(base, source).between_words(passage.first_words, passage.last_words):
            return span, "".join(split(passage.first_words)[:8])
    raise BadInput("No chosen witness has these first words with these last words after them.")


def named(base: Edition, ends: list[dict[str, Any]]) -> str:
    """A passage by its first and last words. The whole work has no name."""
    start, end = span_of(base, ends)
    main = start + np.flatnonzero(~base.text.in_note[start:end])
    first, last = (
        "".join(base.text.wording(at, at + 1) for at in part.tolist()) for part in (main[:6], main[-6:])
    )
    return f"{first}……{last}" if ends else ""


def _section(base: Edition, wanted: str) -> tuple[Edition, Section]:
    others = base.work.editions.exclude(pk=base.pk)
    for source, sections in _by_key([base, *others]).items():
        for key, section in sections.items():
            if wanted in (key, section.number, section.title):
                return source, section
    for source, sections in sections_of([base, *others]):
        if len(found := [one for one in sections.values() if one.title.startswith(wanted)]) == 1:
            return source, found[0]
    raise BadInput("No witness has one section named {name}.", name=wanted[:40])


def _lending(base: Edition, source: Edition) -> Lending:
    table = table_of({base.witness: base}) if source == base else collated_now(base.work).table
    return Lending(table, base.witness, base.text, source.witness, source.text)
