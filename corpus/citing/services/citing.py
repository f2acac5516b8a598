"""From a passage to its citation, and from a section to its link."""

import re
from dataclasses import dataclass
from functools import cached_property

from corpus.citing.engine.divisions import Contents, label
from corpus.citing.engine.styles import STYLES, Cited
from corpus.citing.engine.titles import plain_title
from corpus.editions.engine.juan import AGAIN
from corpus.editions.models import Edition
from corpus.layers.services.dating import byline_of
from corpus.reading.services.places import citation

LONGEST_MARKED = 1500
OPENING = 4


def link_to(edition: Edition, start: int, end: int) -> str:
    """A passage is marked in the reader; a long section only by its opening, so that it can be read."""
    return edition.passage_url(start, end if end - start <= LONGEST_MARKED else start + OPENING)


@dataclass(frozen=True)
class Passage:
    edition: Edition
    contents: Contents
    start: int
    end: int

    @cached_property
    def _name_and_number(self) -> tuple[str, str]:
        return self.contents.cited_span(self.start, self.end)

    @property
    def section(self) -> str:
        return label(*self._name_and_number)

    @property
    def full_section(self) -> str:
        """With the sections around it, which tell two of one name apart."""
        name = self._name_and_number[0]
        outer = [each.name for each in self.contents.at(self.start) if each.name]
        return " ".join([*outer[: outer.index(name) if name in outer else 0], self.section])

    @property
    def lent_by(self) -> str:
        """The witness from which its section is known, if not its own."""
        path = self.contents.at(self.start) or self.contents.at(self.end - 1)
        lenders = [each.lent_by for each in path if each.lent_by]
        return lenders[-1] if lenders and self.section else ""

    @property
    def line(self) -> str:
        """In the language of the page."""
        title = plain_title(self.edition.work.title)
        return citation(self.edition, self.start, self.end, title, self.section, self.lent_by)

    def in_styles(self, url: str) -> dict[str, str]:
        edition, work, text = self.edition, self.edition.work, self.edition.text
        ends = (self.start, max(self.end - 1, self.start))
        juan = list(dict.fromkeys(text.juan.at(at).rstrip(AGAIN) for at in ends))
        pages = [
            re.sub(r"(?<!\d)0+(?=\d)", "", page) for page in dict.fromkeys(map(text.pages.at, ends)) if page
        ]
        if len(juan) == 1:
            pages = [page.removeprefix(f"{juan[0]}-") for page in pages]
        cited = Cited(
            work=work.pk,
            title=plain_title(work.title),
            author=work.author,
            dynasty=byline_of(work).dynasty,
            witness=edition.witness,
            witness_name=edition.witness_name,
            revision=edition.revision,
            name=self._name_and_number[0],
            number=self._name_and_number[1],
            lent_by=self.lent_by,
            # A typed text that is not in juan has no juan 1.
            juan="–".join(juan) if pages or len(text.juan) > 1 else "",
            pages="–".join(pages),
            graphs=f"{self.start + 1}–{self.end}" if self.end - self.start > 1 else str(self.start + 1),
            repository=f"Kanseki Repository, {work.pk}." if edition.is_kanripo else "",
            is_sample=work.is_sample,
            url=url,
            function=byline_of(work).function,
        )
        return {name: style(cited) for name, style in STYLES.items()}
