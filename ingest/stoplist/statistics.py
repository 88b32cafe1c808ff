"""What a worker needs of the corpus counts, at one byte a counter."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ingest.stoplist import sketch
from ingest.stoplist.publisher_tags import TagStatistics
from ingest.stoplist.sketch import GRAMS, HABITS, LEVELS, STEMS, Layout, keys_of
from ingest.text.arrays import Floats, Hashes, Ints

Codes = NDArray[np.uint8]

WORDS_FORMAT, FORMAT = 1, 2
"""The first lacks habits and tags, and is only read."""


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
    def __init__(self, layout: Layout, codes: Codes) -> None:
        self.layout, self.codes = layout, codes.reshape(-1, layout.size)
        # A large corpus leaves something in every slot. Keys that stand for no word measure how much.
        probes = np.arange(2048, dtype=np.uint32) * np.uint32(0x61C88647)
        found = LEVELS[np.sort(self.codes[:, layout.cleanest(self.codes[0], probes)], kind="stable")]
        background = found[:, len(probes) // 2, None]
        self.noise = float(found[0, len(probes) * 19 // 20] - background[0, 0])
        # Row by row, what each code stands for once that is taken off.
        self._values = np.maximum(LEVELS - background, 0).ravel()
        self._offsets = np.arange(len(self.codes))[:, None] * len(LEVELS)

    def look_up(self, hashes: Hashes, fields: int | None = None) -> Floats:
        slots = self.layout.cleanest(self.codes[0], keys_of(hashes))
        found: Floats = self._values.take(self.codes[:fields].take(slots, axis=1) + self._offsets[:fields])
        return found


class Statistics:
    """Counts by the hash of a stem, or of two or three stems (`Document.ngrams`). What is unseen counts zero."""

    def __init__(self, articles: int, stems: Codes, grams: Codes, habits: Codes, tags: TagStatistics) -> None:
        self.articles, self.tags = articles, tags
        self._stems, self._grams, self._habits = _Table(STEMS, stems), _Table(GRAMS, grams), _Table(HABITS, habits)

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

    def habits(self, hashes: Hashes) -> tuple[Floats, Floats]:
        """Return how many articles surely hold each of `habits.habit_uses`, and how many are about it."""
        holding, about = self._habits.look_up(hashes)
        return holding - self._habits.noise, about

    def to_bytes(self) -> bytes:
        tables = [table.codes.tobytes() for table in (self._stems, self._grams, self._habits)]
        return sketch.pack(FORMAT, [self.articles.to_bytes(8, "little", signed=True), *tables, *self.tags.to_parts()])

    @classmethod
    def from_bytes(cls, data: bytes, hold: Callable[[bytes], memoryview] = memoryview) -> Statistics:
        articles, *parts = sketch.unpack(data, FORMAT, WORDS_FORMAT, hold=hold)
        if data[0] == WORDS_FORMAT:
            parts.append(memoryview(bytes(2 * HABITS.size)))
        stems, grams, habits = (np.frombuffer(part, np.uint8) for part in parts[:3])
        count = int.from_bytes(articles, "little", signed=True)
        return cls(count, stems, grams, habits, TagStatistics.from_parts(*parts[3:]))
