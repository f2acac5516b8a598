"""The phrases that most favour each form: evidence that needs no model, and that a reader can check."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from corpus.engine.text import Text

SPANS = ((1, 0), (0, 1), (2, 0), (0, 2), (1, 1))
"""How many graphs before and after the sample make up each of its phrases."""
MIN_COUNT, MIN_EXCESS = 3, 1.5


class Phrase(NamedTuple):
    form: int
    before: str
    after: str
    samples: int
    """How many samples have this form in this phrase."""
    of: int
    """How many have any form in it."""
    example: int
    """The position of the first that has this form."""


def favouring_phrases(text: Text, positions: np.ndarray, forms: np.ndarray, most: int = 8) -> list[Phrase]:
    """Ranked by how many standard deviations the form's count lies above its share of all samples."""
    kept: list[Phrase] = []
    found = [one for span in SPANS for one in _candidates(text, positions, forms, *span)]
    for _, phrase in sorted(found, key=lambda one: -one[0]):
        others = [other for other in kept if other.form == phrase.form]
        repeats = any(phrase.before.endswith(o.before) and phrase.after.startswith(o.after) for o in others)
        if len(others) < most and not repeats:
            kept.append(phrase)
    return kept


def _candidates(
    text: Text, positions: np.ndarray, forms: np.ndarray, left: int, right: int
) -> Iterator[tuple[float, Phrase]]:
    shares = np.bincount(forms) / len(forms)
    inside = (positions >= left) & (positions + right < len(text))
    positions, forms = positions[inside], forms[inside]
    keys = np.zeros(len(positions), np.uint64)
    for offset in (*range(-left, 0), *range(1, right + 1)):  # At most two codes, of 32 bits each.
        keys = keys << np.uint64(32) | text.codes[positions + offset]
    _, phrase_of, totals = np.unique(keys, return_inverse=True, return_counts=True)
    for form in np.flatnonzero((shares > 0) & (shares < 1)).tolist():
        share, rows = shares[form], np.flatnonzero(forms == form)
        phrases, first, counts = np.unique(phrase_of[rows], return_index=True, return_counts=True)
        total = totals[phrases]
        excess = (counts - share * total) / np.sqrt(total * share * (1 - share))
        for n in np.flatnonzero((counts >= MIN_COUNT) & (excess >= MIN_EXCESS)):
            at = int(positions[rows[first[n]]])
            before, after = text.wording(at - left, at), text.wording(at + 1, at + 1 + right)
            yield excess[n], Phrase(form, before, after, int(counts[n]), int(total[n]), at)
