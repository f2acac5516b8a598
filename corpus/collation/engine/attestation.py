"""Tell a spelling that two witnesses attest from a slip of the brush."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corpus.engine.graphs import Codes, encode
from corpus.engine.tallies import join_codes, part_codes, tally
from corpus.engine.variants.builtin import common_headwords

# A variant recurs: in several unlike places, or very often.
MIN_CONTEXTS = 5
MIN_PLACES_IN_FORMULA = 20
# It makes up a fair part of the rarer graph's uses, or a long book would link 之 to 也 by mere errors.
MIN_SHARE = 0.1
# Two common words must also trade places in a fair part of the commoner's uses, and not only in a formula.
MIN_SHARE_OF_WORDS = 0.05
# Witnesses that number their juan differently set one numeral against another throughout.
NUMERALS = frozenset(encode("一二三四五六七八九十百千").tolist())


class Attested(NamedTuple):
    """Two codes, the lower first; in how many places they face each other; and the first of those in a."""

    first: int
    second: int
    places: int
    example_at: int


@cache
def _words() -> frozenset[int]:
    return frozenset(map(ord, common_headwords()))


def attested_pairs(
    a: Codes, b: Codes, at_a: NDArray[np.int64], at_b: NDArray[np.int64]
) -> Iterator[Attested]:
    """The variants in two witnesses' codes, given the positions at which they reliably face each other."""
    left, right = a[at_a], b[at_b]
    differ = left != right
    where = at_a[differ]
    pairs = join_codes(np.minimum(left, right)[differ], np.maximum(left, right)[differ])
    contexts = join_codes(a.take(where - 1, mode="clip"), a.take(where + 1, mode="clip"))

    keys, firsts, places = np.unique(pairs, return_index=True, return_counts=True)
    settings = np.unique(keys.searchsorted(pairs) << 32 | np.unique(contexts, return_inverse=True)[1])
    unlike = np.bincount(settings >> 32, minlength=len(keys))
    recurs = (unlike >= MIN_CONTEXTS) | (places >= MIN_PLACES_IN_FORMULA)
    uses = tally(np.concatenate([left, right[differ]]))
    columns = (column[recurs].tolist() for column in (keys, places, unlike, where[firsts]))
    for key, count, context_count, at in zip(*columns, strict=True):
        pair = part_codes(key)
        rarer, commoner = sorted(uses[code] for code in pair)
        if count < MIN_SHARE * rarer or NUMERALS.issuperset(pair):
            continue
        if not _words().issuperset(pair) or (
            count >= MIN_SHARE_OF_WORDS * commoner and context_count >= MIN_CONTEXTS
        ):
            yield Attested(*pair, count, at)
