"""Stable hashes of words and phrases, and the array types that carry them."""

from collections.abc import Iterable
from hashlib import blake2b
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Bools = NDArray[np.bool_]
Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Hashes = NDArray[np.int64]

_OWNER_BITS = 7
MAX_OWNERS = 1 << _OWNER_BITS
_SLOTS_A_HASH = 8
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


class HashSet:
    """Says which hashes it holds several times quicker than `contains`, since most have a slot to themselves."""

    def __init__(self, hashes: Hashes) -> None:
        self._ordered = np.sort(hashes)
        self._mask = (1 << (_SLOTS_A_HASH * len(hashes)).bit_length()) - 1
        self._slots = np.zeros(self._mask + 1, np.int64)
        self._slots[hashes & self._mask] = hashes
        self._crowded = np.bincount(hashes & self._mask, minlength=len(self._slots)) > 1

    def __bool__(self) -> bool:
        return len(self._ordered) > 0

    def holds(self, wanted: Hashes) -> Bools:
        slots = wanted & self._mask
        found: Bools = self._slots[slots] == wanted
        unsure = self._crowded[slots].nonzero()[0]
        found[unsure] = contains(self._ordered, wanted[unsure])
        return found


def dense_ids(values: Hashes) -> Ints:
    """Number the distinct values from 0, as `np.unique` does at twice the cost."""
    order = values.argsort()
    ordered = values[order]
    ids = np.zeros(len(values), np.intp)
    ids[order[1:]] = (ordered[1:] != ordered[:-1]).cumsum()
    return ids


class Groups(NamedTuple):
    order: Ints
    """The places of the entries, group by group."""
    bounds: Ints
    """Where in `order` each group starts, and the end of the last."""

    @property
    def firsts(self) -> Ints:
        """The place of each group's first entry."""
        return self.order[self.bounds[:-1]]

    @property
    def sizes(self) -> Ints:
        return self.bounds[1:] - self.bounds[:-1]

    def ids(self) -> Ints:
        """Return the number of each entry's group."""
        ids = np.empty(len(self.order), np.intp)
        ids[self.order] = np.arange(len(self.bounds) - 1).repeat(self.sizes)
        return ids


def group(owners: Ints, hashes: Hashes) -> Groups:
    """Group the entries that have one owner and one hash: by owner, then by hash, and else in the order given."""
    # Sorting owner, hash and place as one number is several times quicker than a stable `argsort`.
    place_bits = len(hashes).bit_length()
    keys = (hashes >> (_OWNER_BITS + 1 + place_bits) << place_bits) + np.arange(len(hashes))
    keys += owners << (63 - _OWNER_BITS)
    keys.sort()
    order = keys & ((1 << place_bits) - 1)
    ordered = hashes[order] + owners[order]
    opens = np.ones(len(hashes) + 1, bool)
    opens[1:-1] = ordered[1:] != ordered[:-1]
    return Groups(order, opens.nonzero()[0])


def group_by_key(owners: Ints, keys: NDArray[np.uint32]) -> Groups:
    """As `group`, with each owner's groups in the order of their keys."""
    return group(owners, (keys.astype(np.int64) - 2**31) << 32)


def within(first: Ints, last: Ints) -> Ints:
    """Return the positions from each `first` up to its `last`, one span after the other."""
    lengths = last - first
    positions: Ints = np.arange(lengths.sum()) + (last - lengths.cumsum()).repeat(lengths)
    return positions


def covered(first: Ints, last: Ints, size: int) -> Bools:
    """Say which of `size` positions lie in a span from `first` up to `last`. The spans must not overlap."""
    steps = np.zeros(size + 1, np.int8)
    steps[first] = 1
    steps[last] -= 1
    return steps[:-1].cumsum(dtype=np.int8).view(bool)
