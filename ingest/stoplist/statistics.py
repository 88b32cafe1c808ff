"""What a worker needs of the corpus counts, at one byte a counter."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ingest.stoplist import sketch
from ingest.stoplist.sketch import GRAMS, STEMS, Cells, Layout, keys_of
from ingest.text.arrays import Floats, Hashes, Ints

FORMAT = 1
# A count is exact up to this, and then within 5% up to the largest that a cell can hold.
_EXACT = 64
_LEVELS = np.concatenate((np.arange(_EXACT), np.geomspace(_EXACT, 2**31, 192).round())).astype(np.float32)
_BOUNDS = (_LEVELS[:-1] + _LEVELS[1:]) / 2


class StemCounts(NamedTuple):
    df: Floats
    repeated_df: Floats
    """Articles that use the stem more than once."""
    occurrences: Floats
    telling: Floats
    """Occurrences whose case tells whether the word is a name."""
    capitalised: Floats
    """Telling occurrences with a capital."""
    after_nominal: Floats
    after_verbal: Floats
    after_stop: Floats
    """Occurrences right after a standard stopword, a number or punctuation."""
    before_stop: Floats


class GramCounts(NamedTuple):
    df: Floats
    repeated_df: Floats


class _Table:
    def __init__(self, layout: Layout, codes: NDArray[np.uint8]) -> None:
        self.layout, self.codes = layout, codes.reshape(-1, layout.size)
        # A large corpus leaves something in every slot. Keys that stand for no word measure how much.
        probes = np.arange(2048, dtype=np.uint32) * np.uint32(0x61C88647)
        found = _LEVELS[np.sort(self.codes[:, layout.cleanest(self.codes[0], probes)], kind="stable")]
        background = found[:, len(probes) // 2, None]
        self.noise = float(found[0, len(probes) * 19 // 20] - background[0, 0])
        # Row by row, what each code stands for once that is taken off.
        self._values = np.maximum(_LEVELS - background, 0).ravel()
        self._offsets = np.arange(len(self.codes))[:, None] * len(_LEVELS)

    def look_up(self, hashes: Hashes, fields: int | None = None) -> Floats:
        slots = self.layout.cleanest(self.codes[0], keys_of(hashes))
        found: Floats = self._values.take(self.codes[:fields].take(slots, axis=1) + self._offsets[:fields])
        return found


class Statistics:
    """Counts by the hash of a stem, or of two or three stems (`Document.ngrams`). What is unseen counts zero."""

    def __init__(self, articles: int, stems: NDArray[np.uint8], grams: NDArray[np.uint8]) -> None:
        self.articles = articles
        self._stems, self._grams = _Table(STEMS, stems), _Table(GRAMS, grams)

    @classmethod
    def summarise(cls, articles: int, stems: Cells, grams: Cells) -> "Statistics":
        return cls(articles, _quantise(stems.ravel()), _quantise(grams.ravel()))

    @property
    def noise(self) -> tuple[float, float]:
        """The document frequency that one in twenty unseen stems, and unseen n-grams, seem to have."""
        return self._stems.noise, self._grams.noise

    def stems(self, hashes: Hashes) -> StemCounts:
        """Standard stopwords and numbers are not counted."""
        return StemCounts(*self._stems.look_up(hashes))

    def phrases(self, hashes: Hashes, lengths: Ints) -> GramCounts:
        """Look up stems and n-grams together.

        N-grams are counted up to three words, unless they start or end in a standard stopword or span punctuation.
        """
        counts = np.zeros((len(GramCounts._fields), len(hashes)), np.float32)
        for table, chosen in ((self._stems, lengths == 1), (self._grams, (lengths == 2) | (lengths == 3))):
            at = chosen.nonzero()[0]
            counts[:, at] = table.look_up(hashes[at], len(counts))
        return GramCounts(*counts)

    def to_bytes(self) -> bytes:
        tables = (self._stems.codes.tobytes(), self._grams.codes.tobytes())
        return sketch.pack(FORMAT, [self.articles.to_bytes(8, "little", signed=True), *tables])

    @classmethod
    def from_bytes(cls, data: bytes) -> "Statistics":
        articles, stems, grams = sketch.unpack(FORMAT, data)
        count = int.from_bytes(articles, "little", signed=True)
        return cls(count, np.frombuffer(stems, np.uint8), np.frombuffer(grams, np.uint8))


def _quantise(cells: Cells) -> NDArray[np.uint8]:
    codes = cells.astype(np.uint8)
    large = np.flatnonzero(cells.view(np.uint32) > _EXACT)  # A count below zero is caught too, and becomes zero.
    codes[large] = _BOUNDS.searchsorted(cells[large].astype(np.float32))
    return codes
