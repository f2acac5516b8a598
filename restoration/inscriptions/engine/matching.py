"""Decide which stored inscription each row of a sheet is, so that a corrected row doubles nothing.

A number does not settle it: sheets may have none, BIRD gives some twice, and two scholars read one vessel
differently. So a row with a new text revises only an inscription that came from the same sheet.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from rapidfuzz import process
from rapidfuzz.distance import Indel

from restoration.inscriptions.engine.revising import Particulars
from restoration.inscriptions.engine.tables.inscriptions import JICHENG

ALIKE = 0.5
VERY_ALIKE = 0.75
MOST_GROWTH = 10  # a sheet is still itself with this many times its rows


@dataclass(frozen=True)
class Stored:
    now: Particulars
    imports: Mapping[str, Particulars]
    """Its row as each sheet last gave it, by the sheet's source."""

    @cached_property
    def forms(self) -> list[Particulars]:
        return [*self.imports.values(), self.now]


def match(rows: Sequence[Particulars], source: str, stored: Sequence[Stored]) -> dict[int, int]:
    """The index of the stored inscription for each row that has one. The surest evidence goes first."""
    pairs = _Pairs(rows, stored)
    same_name = {at for at, it in enumerate(stored) if source in it.imports}
    everyone = sorted(range(len(stored)), key=lambda at: at not in same_name)
    pairs.equal(everyone, lambda it: it)
    pairs.equal(everyone, lambda it: (it.catalogue, it.number, it.text, "" if it.number else it.name))
    pairs.equal(everyone, lambda it: None if it.number else it.text, _may_be_one_vessel)

    sheets = _earlier_forms(rows, stored)
    same_sheet = [at for at in everyone if sheets & stored[at].imports.keys()]
    # Copies of one text on several vessels differ only in their numbers, so a new number needs more proof.
    proven = {name for at in pairs.found.values() for name in stored[at].imports}
    proven = sheets & (proven | ({source} if len(same_name) > 1 else set()))
    renumbering = [at for at in same_sheet if proven & stored[at].imports.keys()]
    renumbering += [at for at in same_sheet if at in same_name and not stored[at].now.number]
    before = len(pairs.found)
    pairs.equal(renumbering, lambda it: it.text)
    if len(pairs.found) > before + 1:  # The numbers only count the rows, which have moved.
        pairs.nearest(renumbering, ALIKE, numbered=True)

    pairs.equal(same_sheet, _number)
    pairs.equal(same_sheet, lambda it: None if it.number else it.name or None)
    pairs.equal(sorted(same_name), _number, _alike)
    pairs.equal(sorted(same_name), lambda it: None if it.number else it.name or None, _alike)
    pairs.equal(everyone, lambda it: None if it.catalogue in ("", JICHENG) else _number(it), _alike)
    pairs.nearest(same_sheet, ALIKE)
    if len(same_name) == len(rows):
        pairs.nearest(sorted(same_name), VERY_ALIKE)
    return pairs.found


def _earlier_forms(rows: Sequence[Particulars], stored: Sequence[Stored]) -> set[str]:
    """The sources of which half is in these rows, whatever the file is now called."""
    texts, size, shared = {row.text for row in rows}, Counter[str](), Counter[str]()
    for it in stored:
        size.update(it.imports.keys())
        if any(form.text in texts for form in it.forms):
            shared.update(it.imports.keys())
    return {name for name, count in shared.items() if 2 * count >= size[name] >= len(rows) / MOST_GROWTH}


def _number(it: Particulars) -> Hashable:
    return (it.catalogue, it.number) if it.number else None


def _likeness(row: Particulars, it: Stored) -> float:
    return max(Indel.normalized_similarity(row.text, form.text) for form in it.forms)


def _alike(row: Particulars, it: Stored) -> bool:
    return _likeness(row, it) >= ALIKE


def _may_be_one_vessel(row: Particulars, it: Stored) -> bool:
    return not row.name or any(form.name in ("", row.name) for form in it.forms)


class _Pairs:
    """Rows and stored inscriptions, each paired at most once."""

    def __init__(self, rows: Sequence[Particulars], stored: Sequence[Stored]) -> None:
        self.rows, self.stored = rows, stored
        self.found: dict[int, int] = {}

    def equal(
        self,
        among: Iterable[int],
        key: Callable[[Particulars], Hashable],
        allowed: Callable[[Particulars, Stored], bool] = lambda row, it: True,
    ) -> None:
        """Pair those with the same key, unless it is None."""
        by_key = defaultdict(list)
        for at in self._free(among):
            for each in {key(form) for form in self.stored[at].forms} - {None}:
                by_key[each].append(at)
        self._take(
            (line, at)
            for line, row in self._waiting()
            for at in by_key.get(key(row), [])
            if allowed(row, self.stored[at])
        )

    def nearest(self, among: Iterable[int], least: float, numbered: bool = False) -> None:
        """Pair by their wording those that have no number, or else all."""
        forms = [
            (at, form)
            for at in self._free(among)
            for form in self.stored[at].forms
            if numbered or not form.number
        ]
        texts = [form.text for _, form in forms]
        self._take(
            (line, forms[index][0])
            for line, row in self._waiting()
            if numbered or not row.number
            for _, _, index in process.extract(
                row.text, texts, scorer=Indel.normalized_similarity, score_cutoff=least, limit=20
            )
            if _may_be_one_vessel(row, self.stored[forms[index][0]])
        )

    def _waiting(self) -> list[tuple[int, Particulars]]:
        return [(line, row) for line, row in enumerate(self.rows) if line not in self.found]

    def _free(self, among: Iterable[int]) -> list[int]:
        taken = set(self.found.values())
        return [at for at in among if at not in taken]

    def _take(self, candidates: Iterable[tuple[int, int]]) -> None:
        taken = set()
        for line, at in sorted(candidates, key=lambda p: -_likeness(self.rows[p[0]], self.stored[p[1]])):
            if line not in self.found and at not in taken:
                self.found[line] = at
                taken.add(at)
