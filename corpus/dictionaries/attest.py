"""Tell a spelling that two witnesses attest from a slip of the brush."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

# A variant recurs, in unlike places, and accounts for a fair part of the rarer graph's uses. Without the
# last condition a long book would link 二 to 三 and 之 to 也 by sheer weight of errors.
MIN_CONTEXTS = 5
MIN_SHARE = 0.1


class Attested(NamedTuple):
    """Two codes, the lower first, and the number of places where they face each other."""

    first: int
    second: int
    places: int


def attested_pairs(
    a: NDArray[np.uint32], b: NDArray[np.uint32], at_a: NDArray[np.int64], at_b: NDArray[np.int64]
) -> Iterator[Attested]:
    """The variants in two witnesses' codes, given the positions at which they reliably face each other."""
    left, right = a[at_a], b[at_b]
    differ = left != right
    low, high = np.minimum(left, right)[differ], np.maximum(left, right)[differ]
    pairs = _join(low, high)
    where = at_a[differ]
    contexts = _join(a.take(where - 1, mode="clip"), a.take(where + 1, mode="clip"))

    keys, places = np.unique(pairs, return_counts=True)
    unlike = np.unique(np.column_stack([pairs, contexts]), axis=0)[:, 0]
    frequent = np.unique(unlike, return_counts=True)[1] >= MIN_CONTEXTS
    codes, counts = np.unique(np.concatenate([left, right[differ]]), return_counts=True)
    uses = dict(zip(codes.tolist(), counts.tolist(), strict=True))
    for key, count in zip(keys[frequent].tolist(), places[frequent].tolist(), strict=True):
        first, second = divmod(key, 1 << 32)
        if count >= MIN_SHARE * min(uses[first], uses[second]):
            yield Attested(first, second, count)


def _join(high: NDArray[np.uint32], low: NDArray[np.uint32]) -> NDArray[np.uint64]:
    return high.astype(np.uint64) << np.uint64(32) | low
