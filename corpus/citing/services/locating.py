"""From what a scholar types to the passages or works that it can mean."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

from common.errors import BadInput
from corpus.citing.engine import references
from corpus.citing.engine.names import is_latin, letters
from corpus.citing.engine.references import Span
from corpus.citing.engine.titles import Match, plain_title
from corpus.citing.services.citing import Passage, link_to
from corpus.citing.services.contents import contents_of_work
from corpus.citing.services.titles import works_titled
from corpus.collation.services.collated import Collated
from corpus.editions.models import Edition, Work
from corpus.layers.services.dating import byline_of
from corpus.reading.engine.layout import parts_of

LONGEST = 400
MOST_OFFERED = 30
_PAGE_MARK = re.compile(r"(?:pb:|md:)?(.+)_([^_\s]+)_(\d[\w-]*)")
# These branches of Kanripo's keep the page marks of the print that they reproduce.
_BRANCHES = {"sjb": "ZTDZ", "t": "CBETA", "chant": "tls"}
_CITING_SIGNS = re.compile("[·•・‧∙《〈]")


@dataclass(frozen=True)
class Found:
    """A passage, a whole work, or another app's text."""

    work: str
    title: str
    url: str
    citation: str
    witness: str = ""
    start: int = 0
    end: int = 0
    text: str = ""
    passage: Passage | None = None
    elsewhere: list[Passage] = field(default_factory=list)
    """The same passage in the other witnesses that have it."""
    whole: Work | None = None
    """If only a title was given."""


@dataclass(frozen=True)
class Answer:
    """Nothing was found if it is a phrase."""

    found: list[Found]
    is_guess: bool = False
    """No work has the title, and these are those most like it."""

    @property
    def only(self) -> Found | None:
        return self.found[0] if len(self.found) == 1 and not self.is_guess else None


class NotCollated(BadInput):
    """The witness may have the passage, but nothing can be lent to it yet."""


Resolver = Callable[[str], list[Found] | None]
_resolvers: list[Resolver] = []


def register(resolver: Resolver) -> None:
    """For texts that are not works. A resolver answers None if the citation is not of its kind."""
    _resolvers.append(resolver)


def locate(typed: str, works: list[Work], witness: str = "") -> Answer:
    """Raises BadInput for what is plainly a citation, but of nothing in these works."""
    if len(typed) > LONGEST:
        raise BadInput("A citation has at most {most} characters.", most=LONGEST)
    if re.fullmatch(r"\s*[\"“「『].*[\"”」』]\s*", typed):
        return Answer([])
    citation = references.tidied(typed)
    if (mark := _PAGE_MARK.fullmatch(citation)) and (answer := _by_page_mark(mark, works, witness)):
        return answer
    for resolver in _resolvers:
        if (found := resolver(citation)) is not None:
            return Answer(found)
    is_marked = bool(_CITING_SIGNS.search(typed))
    for loosely in (False, True):
        for title, reference, is_parted in references.readings(citation):
            is_plain = is_marked or is_latin(title) or references.is_numbered(reference)
            is_citation = is_parted and is_plain
            # 詩 and 孟子曰 are phrases.
            if not is_citation and (len(title) < 2 or (loosely and reference)):
                continue
            matches = works_titled(title, works, loosely)
            if not is_citation:
                matches.pop(Match.PART, None)
                if len(letters(title)) < 4:
                    matches.pop(Match.NEAR, None)
            if answer := _among(matches, reference, witness, is_citation):
                return answer
    return Answer([])


def _among(
    matches: dict[Match, list[Work]], reference: str, witness: str, is_citation: bool
) -> Answer | None:
    refusals = []
    for match, works in matches.items():
        is_guess = match >= Match.PART
        if not reference:
            if len(works) > 1 and not is_guess:
                works = [work for other in matches if other < Match.PART for work in matches[other]]
            return Answer([_whole(work) for work in works[:MOST_OFFERED]], is_guess)
        found = []
        for work in works[:MOST_OFFERED]:
            try:
                found += _in_work(work, reference, witness, by_juan=match != Match.EDITION)
            except BadInput as refusal:
                refusals += [] if is_guess else [refusal]
        if found:
            return Answer(found[:MOST_OFFERED], is_guess)
    if refusals and (is_citation or witness):
        raise refusals[0]
    return None


def _whole(work: Work) -> Found:
    title = plain_title(work.title)
    cited = f"{byline_of(work).credit}《{title}》, {work.pk}."
    return Found(work.pk, title, work.get_absolute_url(), cited, whole=work)


def _named(work: Work, name: str) -> Edition | None:
    editions = list(work.editions.all())
    name = name.strip("()")
    return next((each for each in editions if each.witness == name), None) or next(
        (
            each
            for each in editions
            if name.casefold().removesuffix("本")
            in (each.witness.casefold().removesuffix("本"), each.witness_name.removesuffix("本"))
        ),
        None,
    )


def _witness(work: Work, name: str) -> Edition:
    if edition := _named(work, name):
        return edition
    raise BadInput("{work} has no witness named {name}.", work=work.pk, name=name[:64])


def _by_page_mark(mark: re.Match[str], works: list[Work], witness: str) -> Answer | None:
    code, printed, page = mark.groups()
    if not (work := next((work for work in works if work.pk.casefold() == code.casefold()), None)):
        return None
    edition = _named(work, printed) or _named(work, _BRANCHES.get(printed.casefold(), printed))
    edition = edition or _witness(work, printed)
    if witness and _witness(work, witness) != edition:
        raise BadInput("{page} is a page of {witness} only.", page=page, witness=edition.witness)
    for start, end, *_ in references.find_page(edition.text, page):
        contents = contents_of_work(list(work.editions.all()))[edition]
        return Answer([_found([Passage(edition, contents, start, end)])])
    raise BadInput("{witness} has no page {page}.", witness=edition, page=page[:40])


def _in_work(work: Work, reference: str, witness: str, by_juan: bool) -> list[Found]:
    words = reference.split(" ")
    for count in range(len(words)):
        if not words[-1].isdecimal() and (named := _named(work, " ".join(words[count:]))):
            reference, witness = (
                " ".join(words[:count]).strip(references.SEPARATORS),
                witness or named.witness,
            )
            break
    wanted = _witness(work, witness) if witness else None
    if not reference:
        return [replace(opening := opening_of(work, witness), url=opening.url.partition("?")[0])]

    places: dict[Edition, list[tuple[Span, Passage]]] = {}
    held = contents_of_work(list(work.editions.all()))
    # A work with no divisions is cited by juan. But 老子 3 is not the third juan of a commentary on it.
    meant = f"卷{reference}" if by_juan and reference.isdecimal() and not any(held.values()) else reference
    for edition, contents in held.items():
        spans = references.find(meant, contents, partial(getattr, edition, "text"))
        if spans:
            places[edition] = [(span, Passage(edition, contents, span.start, span.end)) for span in spans]
    chosen = wanted or min(places, key=lambda edition: bool(places[edition][0][0].lent_by), default=None)
    if chosen not in places:
        raise _refusal(work, reference, wanted, list(places))
    assert chosen
    others = [place for edition in places if edition != chosen for place in places[edition]]
    return [
        _found([passage, *(other for same, other in others if span.key and same.key == span.key)])
        for span, passage in places[chosen]
    ]


def _refusal(work: Work, reference: str, wanted: Edition | None, holders: list[Edition]) -> BadInput:
    values = {"title": plain_title(work.title), "work": work.pk, "reference": reference[:60]}
    if not wanted or not holders:
        return BadInput(
            "{reference} was not found in {title} ({work}). Name a section, or a page such as 卷3 2b.",
            **values,
        )
    values |= {"witness": wanted.witness, "others": ", ".join(edition.witness for edition in holders)}
    if wanted in Collated.of(work).waiting:
        return NotCollated(
            "Collate {work} first: {witness} has no {reference} of its own, but {others} can lend it.",
            **values,
        )
    return BadInput("{reference} of {title} is not in {witness}. It is in {others}.", **values)


def _found(passages: list[Passage]) -> Found:
    passage, edition = passages[0], passages[0].edition
    return Found(
        work=edition.work_id,
        title=plain_title(edition.work.title),
        url=link_to(edition, passage.start, passage.end),
        citation=passage.line,
        witness=edition.witness,
        start=passage.start,
        end=passage.end,
        text=edition.text.wording(passage.start, passage.end),
        passage=passage,
        elsewhere=passages[1:],
    )


def opening_of(work: Work, witness: str = "") -> Found:
    """What the reader shows first."""
    contents = contents_of_work(list(work.editions.all()))
    if not contents:
        raise BadInput("There is no work {work}. Import it first.", work=work.pk)
    edition = _witness(work, witness) if witness else next(iter(contents))
    part = parts_of(edition.text)[0]
    return _found([Passage(edition, contents[edition], part.start, part.end)])
