"""Carry one witness's divisions to another along their alignment, whatever the order of its text."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from dataclasses import dataclass
from itertools import groupby, pairwise

import numpy as np

from corpus.citing.engine.divisions import Contents, Division, not_overlapping
from corpus.citing.engine.printed import JUAN_HEAD, after_note
from corpus.engine.text import Text

_STRAY = 5
"""So few graphs, away from the rest of their passage, may have been paired by chance."""
_AWAY = 30
_LEAST_PIECE = 15
"""Fewer graphs than this may be only a saying that two chapters share."""
_NEAR = 10
_OPENERS = ("是以", "是故", "故", "夫", "凡", "子曰")


@dataclass
class _Stretch:
    """The borrower's text that faces the lender's between two of its boundaries."""

    atom: int
    start: int
    end: int
    paired: int
    lacks_before: int
    lacks_after: int


def lend(divisions: list[Division], lender: str, facing: np.ndarray, text: Text) -> list[Division]:
    """`facing` has, for each graph of `text`, a position in the lender or a negative number."""
    cuts = sorted({0, *(at for each in divisions for at in (each.start, each.body, each.end))})
    stretches = _stretches(cuts, facing, text)
    titles = {
        atom
        for each in divisions
        for atom in range(bisect_left(cuts, each.start), bisect_left(cuts, each.body))
    }
    _share_gaps(stretches, cuts, titles, text)
    places = defaultdict(list)
    for index, stretch in enumerate(stretches):
        places[stretch.atom].append(index)

    lent = []
    for each in divisions:
        first, body, last = (bisect_left(cuts, at) for at in (each.start, each.body, each.end))
        pieces = _pieces(stretches, sorted(index for atom in range(first, last) for index in places[atom]))
        for rank, piece in enumerate(pieces):
            opening = next((stretch for stretch in piece if stretch.atom >= body), None)
            start, end = piece[0].start, piece[-1].end
            if opening and sum(stretch.paired for stretch in piece) >= min(
                _LEAST_PIECE, (each.end - each.body) / 2
            ):
                # An editor's title is often the opening words, and is then paired with them.
                text_start = start if opening.lacks_before else opening.start
                lent.append(
                    Division(start, end, each.depth, each.number, each.name, text_start, lender, (), rank > 0)
                )
    return lent


def _stretches(cuts: list[int], facing: np.ndarray, text: Text) -> list[_Stretch]:
    here = np.flatnonzero(facing >= 0)
    if not len(here):
        return []
    there = facing[here]
    atoms = np.searchsorted(cuts, there, side="right") - 1
    bounds = [*cuts, max(cuts[-1], int(there.max()) + 1)]
    large_before = np.cumsum(~text.in_note)[here]
    breaks = np.flatnonzero((np.diff(atoms) != 0) | (np.diff(large_before) > _AWAY)) + 1
    stretches: list[_Stretch] = []
    for low, high in pairwise([0, *breaks.tolist(), len(here)]):
        atom, paired = int(atoms[low]), high - low
        if paired < min(_STRAY, (bounds[atom + 1] - bounds[atom]) / 2):
            continue
        start, end = int(here[low]), int(here[high - 1]) + 1
        before, after = int(there[low]) - bounds[atom], bounds[atom + 1] - int(there[high - 1]) - 1
        if stretches and (last := stretches[-1]).atom == atom:
            last.end, last.paired, last.lacks_after = end, last.paired + paired, after
        else:
            stretches.append(_Stretch(atom, start, end, paired, before, after))
    return stretches


def _share_gaps(stretches: list[_Stretch], cuts: list[int], titles: set[int], text: Text) -> None:
    """Give what faces nothing, such as a commentary or a lacuna, to the passage that it belongs with."""
    juan = [0, *text.juan.starts.tolist(), len(text)]
    for before, after in pairwise([None, *stretches, None]):
        low, high = after_note(text, before.end) if before else 0, after.start if after else len(text)
        low = min(low, high)
        if after:
            after.start = high = _opening(text, low, after, before.lacks_after if before else 0)
        if not before:
            continue
        head = juan[bisect_right(juan, high) - 1] if after else juan[bisect_left(juan, low)]
        reach = head if low <= head and (not after or high - head < JUAN_HEAD) else high
        runs_on = after and 0 < after.atom - before.atom <= 1 + (before.atom + 1 in titles)
        if runs_on or np.count_nonzero(~text.in_note[low:reach]) <= before.lacks_after + _AWAY:
            before.end = reach
        else:
            before.end = low


def _opening(text: Text, low: int, stretch: _Stretch, lacks_before_it: int) -> int:
    """Where a passage begins, between the end of the last and the first of its own graphs that is paired."""
    high = stretch.start
    if low == high:
        return high
    lacking = stretch.lacks_before if stretch.lacks_before <= _AWAY else 0
    if lacking and high - low < lacking + lacks_before_it <= 2 * _AWAY:
        lacking = round((high - low) * lacking / (lacking + lacks_before_it))
    wanted = max(low, high - lacking)
    marked = [at for at, mark in text.marks.between(max(low, wanted - 3), min(high, wanted + 2) + 1) if mark]
    if marked:
        return after_note(text, min(marked, key=lambda at: abs(at - wanted)))
    lead = text.wording(max(low, wanted - 2), wanted)
    return after_note(text, wanted - next((len(word) for word in _OPENERS if lead.endswith(word)), 0))


def _pieces(stretches: list[_Stretch], indexes: list[int]) -> list[list[_Stretch]]:
    """A division's stretches, joined where they are neighbours; the piece with most of it first."""
    pieces: list[list[_Stretch]] = []
    for _, run in groupby(enumerate(indexes), key=lambda pair: pair[1] - pair[0]):
        piece = [stretches[index] for _, index in run]
        if pieces and piece[0].start - pieces[-1][-1].end < _NEAR:
            pieces[-1] += piece
        else:
            pieces.append(piece)
    return sorted(pieces, key=lambda piece: -sum(stretch.paired for stretch in piece))


def adds_to(held: list[Division], offered: list[Division]) -> bool:
    """Whether a lender has any division, or name for one, that the witness has not."""
    known = {(each.depth, each.number, name) for each in held for name in ("", each.name, *each.other_names)}
    return any((each.depth, each.number, each.name) not in known for each in offered)


def merge(held: list[Division], lent: list[Division]) -> list[Division]:
    """What the witness has stands, and gains the lender's name for it. The rest is added."""
    contents = Contents(held)
    merged = {each: each for each in held}
    for each in lent:
        around = [there for at in (each.body, (each.body + each.end) // 2) for there in contents.at(at)]
        level = [there for there in around if there.depth == each.depth]
        twin = next((there for there in level if _is_same(there, each)), None)
        if twin:
            kept = merged[twin]
            names = (name for name in (*kept.other_names, each.name) if name and name != kept.name)
            merged[twin] = kept._replace(
                number=kept.number or each.number, other_names=tuple(dict.fromkeys(names))
            )
        elif not any(there.start >= each.start for there in level):
            merged[each] = each
    return not_overlapping(merged.values())


def _is_same(held: Division, lent: Division) -> bool:
    if (held.number and held.number == lent.number) or (held.name and held.name == lent.name):
        return True
    return held.start - _NEAR <= lent.body <= held.body + _NEAR
