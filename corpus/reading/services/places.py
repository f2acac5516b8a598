"""From an address to a place in a witness, and from a place to its citation."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from django.http import Http404
from django.utils.translation import gettext as _

from common.errors import BadInput
from corpus.editions.engine.anchors import Anchor
from corpus.editions.engine.juan import AGAIN
from corpus.editions.models import Edition
from corpus.editions.services.revisions import checked_anchor, follow
from corpus.layers.services.dating import byline_of
from corpus.reading.engine.layout import Part, parts_of

# How far a part is drawn out to show the whole of a passage that runs on into the next.
RUN_ON = 2000


@dataclass(frozen=True)
class Place:
    parts: list[Part]
    index: int
    passage: tuple[int, int] | None
    changed_since: Anchor | None = None
    """The link's anchor, if its graphs are no longer the same."""

    @property
    def part(self) -> Part:
        return self.parts[self.index]

    @property
    def previous(self) -> Part | None:
        return self.parts[self.index - 1] if self.index else None

    @property
    def next(self) -> Part | None:
        return self.parts[self.index + 1] if self.index + 1 < len(self.parts) else None

    @property
    def shown(self) -> tuple[int, int]:
        end = min(self.passage[1], self.part.end + RUN_ON) if self.passage else 0
        return self.part.start, max(self.part.end, end)


def find_place(edition: Edition, query: Mapping[str, str]) -> Place:
    """`at` and `to` name a passage of revision `rev`, `page` a printed page, and `juan` a juan or a part."""
    parts = parts_of(edition.text)
    passage, changed_since = _passage(edition, query) if query.get("at") else (None, None)
    if page := query.get("page", "").strip():
        passage = _page(edition, page, query.get("juan", ""))
    if passage:
        return Place(
            parts, bisect_right(parts, passage[0], key=lambda part: part.start) - 1, passage, changed_since
        )
    keys = [part.key for part in parts]
    if (juan := query.get("juan") or keys[0]) not in keys:
        raise Http404
    return Place(parts, keys.index(juan), None)


def _passage(edition: Edition, query: Mapping[str, str]) -> tuple[tuple[int, int], Anchor | None]:
    try:
        start, revision = int(query["at"]), int(query.get("rev") or 1)
        end = int(query.get("to") or start)
    except ValueError:
        raise BadInput("The positions in this address are not whole numbers.") from None
    anchor = checked_anchor(edition, revision, start, start + 1 if end == start else end)
    [(start, end, changed)] = follow(edition, [anchor])
    start = min(start, edition.length - 1)
    return (start, max(end, start + 1)), anchor if changed else None


def _page(edition: Edition, label: str, juan: str) -> tuple[int, int]:
    """A page as 001-2b or 1-2b, or as 2b or 2 within a juan. Its first graph is the passage."""
    text, juan, wanted = edition.text, juan.partition(".")[0], _unpadded(label)
    found = []
    for at, page in text.pages.between(0, len(text)):
        names = [_unpadded(page)]
        if text.juan.at(at).rstrip(AGAIN) == juan.rstrip(AGAIN):
            names.append(names[0].rpartition("-")[2])
        if any(wanted in (name, name.rstrip("ab")) for name in names):
            found.append(at)
    found.sort(key=lambda at: text.juan.at(at) != juan)
    if not found:
        raise BadInput(
            "{witness} has no page {page} there. Write 2b for a page of this juan, or 3-2b in juan 3.",
            witness=edition.witness,
            page=label[:40],
        )
    return found[0], found[0] + 1


def _unpadded(label: str) -> str:
    return re.sub(r"\b0+(?=\d)", "", label.lower())


def locus(edition: Edition, start: int, end: int) -> str:
    """The juan and printed pages of a passage."""
    text, ends = edition.text, (start, max(end - 1, start))
    juan = _span(text.juan.at(at).rstrip(AGAIN) for at in ends)
    pages = _span(map(text.pages.at, ends))
    if pages:
        return _("juan {juan}, page {pages}").format(juan=juan, pages=pages)
    if end - start == 1:
        return _("juan {juan}, graph {number}").format(juan=juan or 1, number=end)
    return _("juan {juan}, graphs {first}–{last}").format(juan=juan or 1, first=start + 1, last=end)


def _span(labels: Iterable[str]) -> str:
    return "–".join(dict.fromkeys(filter(None, labels)))


def describe_witness(edition: Edition) -> str:
    named = edition.witness_name != edition.witness
    return f"{edition.witness_name} ({edition.witness})" if named else edition.witness


def citation(
    edition: Edition, start: int, end: int, title: str = "", section: str = "", lent_by: str = ""
) -> str:
    work = edition.work
    if lent_by:
        section = _("{section} (as divided in {witness})").format(section=section, witness=lent_by)
    revision = ", " + _("revision {number}").format(number=edition.revision) if edition.revision > 1 else ""
    book = f"{byline_of(work).credit}《{title or work.title}》{section}"
    line = f"{book}, {describe_witness(edition)}{revision}, {locus(edition, start, end)}."
    if work.is_sample:
        return f"{_('Made up: not for citation.')} {line}"
    return f"{line} Kanseki Repository, {work.pk}." if edition.is_kanripo else line


SectionFinder = Callable[[Sequence[tuple[int, int]]], list[str]]
_section_finders: list[SectionFinder] = []


def register_sections(finder: SectionFinder) -> None:
    """Sections rest on the collation, which lies above the reader."""
    _section_finders[:] = [finder]


def sections_at(places: Sequence[tuple[int, int]]) -> list[str]:
    """The section at each (edition's key, position), such as "學而 1.1", or "" where there is none."""
    return _section_finders[0](places) if _section_finders else [""] * len(places)
