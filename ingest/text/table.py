"""A read-only table from words to small numbers. It takes six bytes a word, and processes share one that is a file."""

import mmap
from bisect import bisect_left
from collections.abc import Mapping
from pathlib import Path
from zlib import crc32

import numpy as np

_KEY, _VALUE = np.dtype("<u4"), np.dtype("<u2")


def pack(entries: Mapping[str, int]) -> bytes:
    """Return the words' checksums in order, and then their values. Of two words with one checksum, the first stays."""
    checksums = np.fromiter(map(_checksum, entries), _KEY, len(entries))
    keys, first = np.unique(checksums, return_index=True)
    return keys.tobytes() + np.fromiter(entries.values(), _VALUE, len(entries))[first].tobytes()


class Table:
    """Words are known by 32 bits, so of the words that a table of 40,000 lacks, one in 100,000 gets another's value."""

    def __init__(self, packed: bytes | mmap.mmap = b"") -> None:
        self._size = len(packed) // (_KEY.itemsize + _VALUE.itemsize)
        keys = np.frombuffer(packed, _KEY, self._size)
        values = np.frombuffer(packed, _VALUE, self._size, keys.nbytes)
        # For one word at a time, `bisect` on a memory view is several times quicker than NumPy.
        self._keys = keys.astype("I", copy=False).data.cast("B").cast("I") if self._size else ()
        self._values = values.astype("H", copy=False).data.cast("B").cast("H") if self._size else ()

    @classmethod
    def open(cls, path: Path) -> "Table":
        with path.open("rb") as file:
            return cls(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))

    def __len__(self) -> int:
        return self._size

    def get(self, word: str, default: int = 0) -> int:
        key = _checksum(word)
        at = bisect_left(self._keys, key)
        return self._values[at] if at < self._size and self._keys[at] == key else default


def _checksum(word: str) -> int:
    return crc32(word.encode("utf-8", "replace"))
