"""Stable hashes of words and phrases, and the array types that carry them."""

from collections.abc import Iterable
from hashlib import blake2b
from typing import Any

import numpy as np
from numpy.typing import NDArray

Bools = NDArray[np.bool_]
Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Hashes = NDArray[np.int64]

_BLANK = blake2b(digest_size=8)
_MULTIPLIER = np.int64(0x5851F42D4C957F2D)


def digest(word: str) -> bytes:
    """Return eight bytes that are the same for this word in every process and release."""
    hasher = _BLANK.copy()  # Quicker than making one.
    hasher.update(word.encode("utf-8", "replace"))
    return hasher.digest()


def hashes(words: Iterable[str]) -> Hashes:
    return np.frombuffer(b"".join(map(digest, words)), "<i8")


def extend(phrases: Hashes, words: Hashes) -> Hashes:
    """Return the hash of each phrase with one more word. A phrase of one word has that word's hash."""
    return phrases * _MULTIPLIER + words


def contains(ordered: Hashes, wanted: Hashes) -> Bools:
    """Say which of `wanted` are in the sorted array `ordered`."""
    if not len(ordered):
        return np.zeros(len(wanted), bool)
    found: Bools = ordered.take(ordered.searchsorted(wanted), mode="clip") == wanted
    return found


def dense_ids(values: Hashes) -> Ints:
    """Number the distinct values from 0, as `np.unique` does at twice the cost."""
    order = values.argsort()
    ordered = values[order]
    ids = np.zeros(len(values), np.intp)
    ids[order[1:]] = (ordered[1:] != ordered[:-1]).cumsum()
    return ids


def covered(first: Ints, last: Ints, size: int) -> Bools:
    """Say which of `size` positions lie in a span from `first` up to `last`. The spans must not overlap."""
    steps = np.zeros(size + 1, np.int8)
    steps[first] = 1
    steps[last] -= 1
    return steps[:-1].cumsum(dtype=np.int8).view(bool)
