"""Compare two revisions of an inscription, merge two changes to one, and follow a place between them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from common.errors import BadInput
from restoration.inscriptions.engine import notation

CONTEXT = 3  # signs on each side of a change
# What changes together, apart from the text.
DESCRIPTION = ("name", "other_names", "vessel_type", "maker", "other_numbers")
PARTS = (*((field,) for field in DESCRIPTION), ("catalogue", "number"), ("dynasty", "period", "date"))


@dataclass(frozen=True)
class Particulars:
    """All that a revision says of an inscription."""

    text: str = ""
    name: str = ""
    catalogue: str = ""
    number: str = ""
    dynasty: str = ""
    period: str = ""
    date: str = ""
    other_names: str = ""
    vessel_type: str = ""
    maker: str = ""
    other_numbers: str = ""

    def part(self, fields: Sequence[str]) -> dict[str, str]:
        return {field: getattr(self, field) for field in fields}

    def completed(self, other: "Particulars") -> "Particulars":
        """A table that says nothing of a text, a name, a number or a date leaves it as it was."""
        unsaid = [
            field for fields in [("text",), *PARTS] if not any(self.part(fields).values()) for field in fields
        ]
        return replace(self, **other.part(unsaid))


class Change(NamedTuple):
    """The pieces from `start` to `end` became `new`."""

    start: int
    end: int
    new: tuple[str, ...]

    def clashes(self, other: "Change") -> bool:
        if self.start == self.end or other.start == other.end:
            return self.start <= other.end and other.start <= self.end
        return self.start < other.end and other.start < self.end


def changes(old: Sequence[str], new: Sequence[str]) -> list[Change]:
    found: list[Change] = []
    for kind, start, end, first, last in Levenshtein.opcodes(old, new).as_list():
        if kind != "equal":
            joined = found.pop() if found and found[-1].end == start else Change(start, start, ())
            found.append(Change(joined.start, end, (*joined.new, *new[first:last])))
    return found


def compared(old: str, new: str) -> Iterator[tuple[str, str, str]]:
    """The whole text, as (what stayed, what then went, what came instead)."""
    pieces, read = _pieces(old), 0
    for start, end, came in changes(pieces, _pieces(new)):
        yield "".join(pieces[read:start]), "".join(pieces[start:end]), "".join(came)
        read = end
    yield "".join(pieces[read:]), "", ""


def differences(old: Particulars, new: Particulars) -> list[tuple[str, str]]:
    """Each difference, before and after. One in the text comes with its neighbours."""
    pieces, found = _pieces(old.text), []
    for start, end, came in _grouped(changes(pieces, _pieces(new.text)), pieces):
        left, right = pieces[max(start - CONTEXT, 0) : start], pieces[end : end + CONTEXT]
        found.append(("".join([*left, *pieces[start:end], *right]), "".join([*left, *came, *right])))
    dates = old.date or old.dynasty + old.period, new.date or new.dynasty + new.period
    return found + renamed(old, new) + [dates] * (dates[0] != dates[1])


def _grouped(found: Sequence[Change], pieces: Sequence[str]) -> list[Change]:
    """Join changes that are each other's neighbours, or each would be quoted without the other."""
    groups: list[Change] = []
    for change in found:
        if groups and change.start - groups[-1].end <= CONTEXT:
            last = groups.pop()
            change = Change(
                last.start, change.end, (*last.new, *pieces[last.end : change.start], *change.new)
            )
        groups.append(change)
    return groups


def renamed(old: Particulars, new: Particulars) -> list[tuple[str, str]]:
    """Each difference in the names and numbers."""
    return [pair for pair in zip(_described(old), _described(new), strict=True) if pair[0] != pair[1]]


def merged(base: Particulars, ours: Particulars, theirs: Particulars) -> tuple[Particulars, bool]:
    """Both sides' changes to `base`, and whether any of theirs had to give way to one of ours."""
    text, clashed = _merged_text(base.text, ours.text, theirs.text)
    result = replace(ours, text=text)
    for fields in PARTS:
        was, mine, other = (side.part(fields) for side in (base, ours, theirs))
        if mine == was:
            result = replace(result, **other)
        clashed |= mine != was and other not in (was, mine)
    return result, clashed


def followed(old: Sequence[str], new: Sequence[str], start: int, end: int) -> tuple[int, int]:
    """Where the graphs old[start:end] are in `new`, or what stands in their place."""
    first, last = start, end
    for change in changes(old, new):
        if change.end <= start:
            first += len(change.new) - (change.end - change.start)
        elif change.start < start:
            first -= start - change.start - min(start - change.start, len(change.new))
        if change.end <= end and change.start < end:
            last += len(change.new) - (change.end - change.start)
        elif change.start < end:
            last -= end - change.start - min(end - change.start, len(change.new))
    return first, max(first, last)


def _merged_text(base: str, ours: str, theirs: str) -> tuple[str, bool]:
    if base in (ours, theirs) or ours == theirs:
        return (theirs if base == ours else ours), False
    pieces = _pieces(base)
    mine = changes(pieces, _pieces(ours))
    others = [change for change in changes(pieces, _pieces(theirs)) if change not in mine]
    taken = [change for change in others if not any(map(change.clashes, mine))]
    for start, end, new in sorted(mine + taken, reverse=True):
        pieces[start:end] = new
    try:
        notation.check_transcription(text := "".join(pieces))
    except BadInput:  # as when only one bracket of a pair could be taken
        return ours, True
    return text, len(taken) < len(others)


def _pieces(text: str) -> list[str]:
    """A composed graph, or a reading with its brackets, is one piece."""
    return [match[0] for match in notation.PIECE.finditer(text)]


def _described(it: Particulars) -> list[str]:
    return [*it.part(DESCRIPTION).values(), f"{it.catalogue} {it.number}".strip()]
