"""Count-min sketches: tables of a fixed size in which every key has one slot in each row.

Keys that share a slot add up, so the row with the least count is nearest the truth. Nothing is ever evicted, which
keeps the counts independent of order and lets an article be subtracted exactly.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import zstandard
from numpy.typing import NDArray

from ingest.errors import InputError
from ingest.text.arrays import Hashes

Keys = NDArray[np.uint32]
Cells = NDArray[np.int32]


# A published count is one byte: exact up to this, and then within 5% up to the largest that a cell can hold.
_EXACT = 64
LEVELS = np.concatenate((np.arange(_EXACT), np.geomspace(_EXACT, 2**31, 192).round())).astype(np.float32)
_BOUNDS = (LEVELS[:-1] + LEVELS[1:]) / 2


class Layout:
    def __init__(self, bits: int, multipliers: tuple[int, ...]) -> None:
        """`multipliers` has one odd number a row, for multiply-shift hashing."""
        self.width = 1 << bits
        self.size = len(multipliers) * self.width
        self._multipliers = np.array(multipliers, np.uint32)[:, None]
        self._shift = np.uint32(32 - bits)
        self._row_starts = np.arange(0, self.size, self.width)[:, None]

    def slots(self, keys: Keys) -> NDArray[np.intp]:
        """Return, for each row, the place of each key in the rows laid end to end."""
        slots: NDArray[np.intp] = (keys * self._multipliers >> self._shift) + self._row_starts
        return slots

    def cleanest(self, counts: NDArray[Any], keys: Keys) -> NDArray[np.intp]:
        """Return the slot that each key shares with least else."""
        slots = self.slots(keys)
        found = counts.take(slots)
        best, least = slots[0], found[0]
        for row in range(1, len(slots)):
            best, least = np.where(found[row] < least, slots[row], best), np.minimum(found[row], least)
        return best  # type: ignore[no-any-return]


# Changing one of these makes stored counts unreadable: raise the formats of Counts and Statistics with it.
WORDS = Layout(17, (0x9E3779B1, 0x85EBCA6B, 0xC2B2AE35))
GROUPED_WORDS = Layout(14, (0x27D4EB2F, 0x165667B1))
STEMS = Layout(16, (0x7FEB352D, 0x846CA68B))
GRAMS = Layout(19, (0x2C1B3C6D, 0x297A2D39))
HABITS = Layout(18, (0x68E31DA5, 0xB5297A4D))


def keys_of(hashes: Hashes) -> Keys:
    return (hashes >> 32).astype(np.uint32)


def add(cells: Cells, slots: NDArray[np.intp], amounts: Cells) -> None:
    for row in slots:
        np.add.at(cells, row, amounts)


def quantise(cells: Cells) -> NDArray[np.uint8]:
    """Return the nearest of `LEVELS` for each count."""
    codes = cells.astype(np.uint8)
    large = np.flatnonzero(cells.view(np.uint32) > _EXACT)  # A count below zero is caught too, and becomes zero.
    codes.flat[large] = _BOUNDS.searchsorted(cells.flat[large].astype(np.float32))
    return codes


def pack(version: int, parts: Sequence[bytes]) -> bytes:
    """Join and compress byte strings, behind the number of their format."""
    sizes = np.array([len(parts), *map(len, parts)], "<u4").tobytes()
    compressor = zstandard.ZstdCompressor(level=1, write_checksum=True)
    return bytes([version]) + compressor.compress(b"".join([sizes, *parts]))


def unpack(data: bytes, *versions: int, hold: Callable[[bytes], memoryview] = memoryview) -> list[memoryview]:
    """The parts are views of what `hold` returns, which may move the bytes to shared memory."""
    if not data or data[0] not in versions:
        raise InputError("the corpus counts were written by another version of newsrake")
    try:
        raw = hold(zstandard.decompress(memoryview(data)[1:]))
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
