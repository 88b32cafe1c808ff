"""Count-min sketches: tables of a fixed size in which every key has one slot in each row.

Keys that share a slot add up, so the row with the least count is nearest the truth. Nothing is ever evicted, which
keeps the counts independent of order and lets an article be subtracted exactly.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import zstandard
from numpy.typing import NDArray

from ingest.errors import InputError
from ingest.text.arrays import Hashes

Keys = NDArray[np.uint32]
Cells = NDArray[np.int32]


class Layout(NamedTuple):
    bits: int
    multipliers: tuple[int, ...]
    """One odd number a row, for multiply-shift hashing."""

    @property
    def width(self) -> int:
        return 1 << self.bits

    @property
    def size(self) -> int:
        return len(self.multipliers) << self.bits

    def slots(self, keys: Keys) -> NDArray[np.intp]:
        """Return, for each row, the place of each key in the rows laid end to end."""
        slots = np.empty((len(self.multipliers), len(keys)), np.intp)
        for row, multiplier in enumerate(self.multipliers):
            slots[row] = (keys * np.uint32(multiplier) >> np.uint32(32 - self.bits)) + np.uint32(row << self.bits)
        return slots

    def cleanest(self, counts: NDArray[Any], keys: Keys) -> NDArray[np.intp]:
        """Return the slot that each key shares with least else."""
        slots = self.slots(keys)
        best = slots[0]
        for other in slots[1:]:
            best = np.where(counts.take(other) < counts.take(best), other, best)
        return best  # type: ignore[no-any-return]


# Changing one of these makes stored counts unreadable: raise the formats of Counts and Statistics with it.
WORDS = Layout(17, (0x9E3779B1, 0x85EBCA6B, 0xC2B2AE35))
GROUPED_WORDS = Layout(14, (0x27D4EB2F, 0x165667B1))
STEMS = Layout(16, (0x7FEB352D, 0x846CA68B))
GRAMS = Layout(19, (0x2C1B3C6D, 0x297A2D39))


def keys_of(hashes: Hashes) -> Keys:
    return (hashes >> 32).astype(np.uint32)


def add(cells: Cells, slots: NDArray[np.intp], amounts: Cells) -> None:
    for row in slots:
        np.add.at(cells, row, amounts)


def pack(version: int, parts: Sequence[bytes]) -> bytes:
    """Join and compress byte strings, behind the number of their format."""
    sizes = np.array([len(parts), *map(len, parts)], "<u4").tobytes()
    compressor = zstandard.ZstdCompressor(level=1, write_checksum=True)
    return bytes([version]) + compressor.compress(b"".join([sizes, *parts]))


def unpack(version: int, data: bytes) -> list[memoryview]:
    if data[:1] != bytes([version]):
        raise InputError("the corpus counts were written by another version of newsrake")
    try:
        raw = memoryview(zstandard.decompress(memoryview(data)[1:]))
    except zstandard.ZstdError as error:
        raise InputError(f"the corpus counts are damaged: {error}") from error
    count = int.from_bytes(raw[:4], "little")
    ends = np.cumsum([4 * (count + 1), *np.frombuffer(raw, "<u4", count, 4).tolist()]).tolist()
    return [raw[ends[part] : ends[part + 1]] for part in range(count)]


def encode(cells: Cells) -> list[bytes]:
    """Return a map of the cells in use, then their values by byte, most of which are zero and compress to nothing."""
    used = cells != 0
    values = cells[np.flatnonzero(used)].astype("<i4", copy=False)
    return [np.packbits(used).tobytes(), values.view(np.uint8).reshape(-1, 4).T.tobytes()]


def decode(used: memoryview, planes: memoryview, cells: Cells) -> None:
    """Fill empty cells from what `encode` gave."""
    values = np.stack(list(np.frombuffer(planes, np.uint8).reshape(4, -1)), axis=1).view("<i4")
    cells[np.flatnonzero(np.unpackbits(np.frombuffer(used, np.uint8)).view(bool))] = values[:, 0]
