"""Works by their titles."""

from collections import defaultdict
from collections.abc import Iterable

from corpus.citing.engine.names import Typed, letters
from corpus.citing.engine.titles import Match, Title
from corpus.editions.models import Work

_FIRST_JUAN = 4
_JUAN_HEAD = 40


def works_titled(typed: str, works: list[Work], loosely: bool = False) -> dict[Match, list[Work]]:
    """The best matches first. A book that is known by this title is never taken for another like it."""
    if named := [work for work in works if work.pk.casefold() == typed.casefold()]:
        return {Match.TITLE: [work for work in named if work.pk == typed] or named}
    title, found = Title(typed), defaultdict(list)
    for work in works:
        match = title.match(work.pk, work.title, loosely and not title.is_known)
        if match is Match.NEAR and _prints_title(work, typed):
            match = Match.TITLE
        if match is not None:
            found[match].append(work)
    return dict(sorted(found.items()))


def _prints_title(work: Work, typed: str) -> bool:
    """Whether its own juan are headed so, which shows that the catalogue has slipped."""
    headings = [Typed(typed + sign) for sign in "卷巻"]
    if Typed(typed).is_latin:
        headings = [Typed(f"{typed} juan")]
    for edition in work.editions.all():
        for start in edition.text.juan.starts[:_FIRST_JUAN].tolist():
            head = edition.text.wording(start, start + _JUAN_HEAD)
            if any(heading.is_in(head) for heading in headings):
                return True
    return False


def listed_under(typed: str, titles: Iterable[tuple[str, str]]) -> list[str]:
    """For lists of works: the IDs of all that have this title, in whole or in part, or else nearly."""
    title = Title(typed.strip())
    matches = {work: match for work, name in titles if (match := title.match(work, name)) is not None}
    good = [work for work, match in matches.items() if match is not Match.NEAR]
    return good if good or title.is_known or len(letters(typed)) < 3 else list(matches)
