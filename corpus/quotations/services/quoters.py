"""Who quotes a passage: its parallels in every other work, and its short quotations that have a cue."""

from collections.abc import Mapping
from functools import lru_cache, partial
from itertools import takewhile
from typing import Any

import numpy as np

from common.errors import BadInput
from common.web.api import read_options
from corpus.dictionaries.services.lookup import dictionary_table
from corpus.editions.models import Edition
from corpus.engine.dynasties import first_year
from corpus.engine.graphs import encode, spell
from corpus.engine.text import Text
from corpus.engine.variants.table import VariantTable
from corpus.parallels.engine.finding import Ranked, find_parallels
from corpus.parallels.serializers import ParallelsQuerySerializer
from corpus.parallels.services.passage import Parallels
from corpus.quotations.engine.bounds import EDGE
from corpus.quotations.engine.cues import ANY_CUE, Cues, Names
from corpus.quotations.engine.flow import as_string
from corpus.quotations.engine.likeness import forms_of
from corpus.quotations.services.keeping import names_of
from corpus.search.engine.query import SHORTEST_PASSAGE
from corpus.search.engine.segment import Mask, Pattern
from corpus.search.services.library import Library

LONGEST, AROUND, SEATS = 1000, 8, 1500
AFTER_NAME, AFTER_VERB = 22, 38
"""The bits that a match needs after a cue that names the work, and after any 曰 or 云."""
_BEFORE = 14


@lru_cache(maxsize=8)
def _cues(names: Names, variants: VariantTable) -> Cues:
    return Cues(names, partial(forms_of, variants=variants))


def _neighbours(text: Text, position: int, step: int) -> list[int]:
    """The graphs beside a passage, up to a note's edge. With them, 普天之下 is found for 溥天之下."""
    onward = (
        at for at in range(position + step, position + step * (AROUND + 1), step) if 0 <= at < len(text)
    )
    return sorted(takewhile(lambda at: text.in_note[at] == text.in_note[position], onward))


class Quoters(Parallels):
    """Earliest first, with one hit for a place in collated witnesses."""

    def __init__(self, edition: Edition, start: int, end: int, library: Library) -> None:
        text = edition.text
        # A selection that runs over notes means the main text.
        in_note = bool(text.in_note[start:end].all())
        chosen = start + np.flatnonzero(text.in_note[start:end] == in_note)
        if not SHORTEST_PASSAGE <= len(chosen) <= LONGEST:
            raise BadInput(
                "Select a passage of {low} to {high:,} graphs.", low=SHORTEST_PASSAGE, high=LONGEST
            )
        before, after = _neighbours(text, int(chosen[0]), -1), _neighbours(text, int(chosen[-1]), 1)
        graphs = [spell(code, text.spellings) for code in text.codes[[*before, *chosen, *after]].tolist()]
        self._chosen = range(len(before), len(before) + len(chosen))
        self.passage = "".join(graphs[self._chosen.start : self._chosen.stop])
        self.edition, self.url = edition, edition.passage_url(start, end)
        number = library.edition_numbers.get(edition.pk)
        self.dynasty = "" if number is None else library.cite(number, int(chosen[0]), end)["dynasty"]
        self._cues, self._cue_of = _cues(names_of(edition), dictionary_table()), dict[int, str]()
        asked = {"text": " ".join(graphs), "not_work": [edition.work_id], "sort": "date", "fold": True}
        super().__init__(read_options(ParallelsQuerySerializer, asked), library)

    def _shared(self, found: Ranked) -> int:
        """How many of the chosen graphs it matches."""
        low, high = self._chosen.start, self._chosen.stop
        return sum(max(min(at + length, high) - max(at, low), 0) for at, _, length in found.parallel.runs)

    def _find(self, patterns: Mapping[str, Pattern], allowed: Mask) -> list[Ranked]:
        index = self.library.index
        found = find_parallels(
            index, encode(self.graphs), patterns, allowed, self.library.live, SEATS, AFTER_NAME
        )
        found = [one for one in found if self._shared(one) >= SHORTEST_PASSAGE - 1]
        places = np.array(
            [index.starts[one.parallel.document] + one.parallel.span[0] for one in found], np.int64
        )
        before = as_string(index.read(index.addresses(places)[:, None] + np.arange(-_BEFORE, 0)).ravel())
        kept = []
        for number, one in enumerate(found):
            words = before[number * _BEFORE : (number + 1) * _BEFORE]
            # The quotation's first graphs may differ, or lie before the passage.
            heads = [words[: _BEFORE - skipped] for skipped in range(EDGE + 1)]
            named = next(filter(None, map(self._cues.ending, heads)), "")
            verb = ANY_CUE.search(words)
            least = AFTER_NAME if named else AFTER_VERB if verb else np.inf
            is_announced = one.parallel.bits >= least and one.parallel.matched >= SHORTEST_PASSAGE
            if is_announced or not one.is_weak or self._shared(one) == len(self._chosen):
                self._cue_of[id(one)] = named or (verb[0] if verb else "")
                kept.append(one)
        return kept

    def summary(self) -> dict[str, Any]:
        return super().summary() | {"passage": self.passage, "places": len(self)}

    def _hit(self, found: Ranked) -> dict[str, Any]:
        hit = super()._hit(found)
        theirs, ours = first_year(hit["dynasty"]), first_year(self.dynasty)
        is_earlier = theirs is not None and ours is not None and theirs < ours
        # The passage was sought with its neighbours, which the reader did not choose.
        hit |= {"matched": (shared := self._shared(found)), "score": round(shared / len(self._chosen), 6)}
        return hit | {"cue": self._cue_of[id(found)], "is_earlier": is_earlier}
