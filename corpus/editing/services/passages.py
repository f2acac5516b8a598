"""Choosing the passage to edit: a section that any witness has, a juan, or first and last words."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from common.errors import BadInput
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
    for source in sources:
        sections = source.text.sections
        if sections and (titles := tuple(one[2:] for one in sections)) not in seen:
            seen.add(titles)
            yield source, {f"{source.witness}/{source.revision}/{n}": one for n, one in enumerate(sections)}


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
    first, last = (base.text.wording(at, at + 6) for at in (start, end - 6))
    return f"{first}……{last}" if ends else ""


def _section(base: Edition, wanted: str) -> tuple[Edition, Section]:
    others = base.work.editions.exclude(pk=base.pk)
    for source in (base, *others):
        for key, section in dict(sections_of([source])).get(source, {}).items():
            if wanted in (key, section.number, section.title):
                return source, section
    for source, sections in sections_of([base, *others]):
        if len(found := [one for one in sections.values() if one.title.startswith(wanted)]) == 1:
            return source, found[0]
    raise BadInput("No witness has one section named {name}.", name=wanted[:40])


def _lending(base: Edition, source: Edition) -> Lending:
    table = table_of({base.witness: base}) if source == base else collated_now(base.work).table
    return Lending(table, base.witness, base.text, source.witness, source.text)
