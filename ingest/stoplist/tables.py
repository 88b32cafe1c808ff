"""The sum of a corpus's tallies, in tables whose size never changes, but for that of the tags."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ingest.stoplist import sketch
from ingest.stoplist.groups import GROUPS
from ingest.stoplist.origin import PARTS
from ingest.stoplist.publisher_tags import ENTRY, TagCounts, TagStatistics, tagged_part
from ingest.stoplist.sketch import GRAMS, GROUPED_WORDS, HABITS, STEMS, WORDS, Cells, Keys, Layout
from ingest.stoplist.statistics import Statistics
from ingest.stoplist.tally import GRAM, MAX_WORDS, STEM, STEM_FIELDS, WORD, WORD_FIELDS, Tally

# Spellings are kept for words in 1% of the articles, half of what it takes to stay on the stoplist.
SPELLING_SHARE = 0.01
SPELLING_FLOOR = 3
MAX_SPELLINGS = 20_000
_BATCH = 500
_LENGTH_BINS = 4 * MAX_WORDS.bit_length()


class Tables:
    def __init__(self) -> None:
        self.lengths = np.zeros((2, _LENGTH_BINS), np.int64)
        """For each band of lengths, its articles and their words."""
        self.group_sizes: Cells = np.zeros(GROUPS, np.int32)
        self.grouped: Cells = np.zeros((GROUPS, GROUPED_WORDS.width), np.int32)
        """For each group, its articles that hold a word. Even groups use the layout's first row, odd the second."""
        self.words: Cells = np.zeros((1 + len(WORD_FIELDS), WORDS.size), np.int32)
        """Articles, then `WORD_FIELDS`."""
        self.stems: Cells = np.zeros((2 + len(STEM_FIELDS), STEMS.size), np.int32)
        """Articles, articles that repeat the stem, then `STEM_FIELDS`."""
        self.grams: Cells = np.zeros((2, GRAMS.size), np.int32)
        """Articles, and articles that repeat the bigram or trigram."""
        self.habits: Cells = np.zeros((2, HABITS.size), np.int32)
        """A source's articles that hold a passage or a name, and those that are about the name."""
        self.tagged_stems: Cells = np.zeros((PARTS, STEMS.size), np.int32)
        """For each part of the corpus, its articles that have tags and hold the stem."""
        self.tags = TagCounts()
        self.spellings: dict[int, str] = {}

    @property
    def articles(self) -> int:
        return int(self.group_sizes[0])

    def fold(self, added: Iterable[bytes], removed: Iterable[bytes] = ()) -> None:
        for sign, source in ((-1, removed), (1, added)):
            tallies = map(Tally.from_bytes, source)
            while batch := list(islice(tallies, _BATCH)):
                self._fold(batch, np.int32(sign))

    def document_frequency(self, keys: Keys) -> Cells:
        """Return how many articles hold each word: never too few, and for a frequent word hardly too many."""
        frequency: Cells = np.minimum(
            self.words[0][WORDS.slots(keys)].min(axis=0), self.grouped.ravel()[GROUPED_WORDS.slots(keys)].min(axis=0)
        )
        return frequency.clip(0, self.articles)

    def statistics(self) -> Statistics:
        tags = TagStatistics.summarise(self.tags, self.tagged_stems, self.stems[0])
        stems, grams, habits = map(sketch.quantise, (self.stems, self.grams, self.habits))
        return Statistics(self.articles, stems, grams, habits, tags)

    def to_parts(self) -> list[bytes]:
        keys = np.array(list(self.spellings), "<u4").tobytes()
        return [keys, "\n".join(self.spellings.values()).encode(), *self.counters()]

    @classmethod
    def from_parts(cls, parts: Sequence[memoryview]) -> Tables:
        tables = cls()
        keys, spellings, lengths, *rest = parts
        tables.spellings = dict(zip(np.frombuffer(keys, "<u4").tolist(), str(spellings, "utf-8").split(), strict=True))
        tables.lengths.ravel()[:] = np.frombuffer(lengths, "<i8")
        if len(rest) > 2 * len(tables._tables()):
            *rest, entries, counts = rest
            tables.tags = TagCounts(bytes(entries), bytes(counts))
        # Counts in the first format end before the habits.
        for table, used, values in zip(tables._tables(), rest[::2], rest[1::2], strict=False):
            sketch.decode(used, values, table.ravel())
        return tables

    def _tables(self) -> tuple[Cells, ...]:
        return self.group_sizes, self.grouped, self.words, self.stems, self.grams, self.habits, self.tagged_stems

    def counters(self) -> list[bytes]:
        parts = [part for table in self._tables() for part in sketch.encode(table.ravel())]
        return [self.lengths.astype("<i8").tobytes(), *parts, *self.tags.to_parts()]

    def _fold(self, tallies: Sequence[Tally], sign: np.int32) -> None:
        lengths = np.array([tally.length for tally in tallies])
        bins = (4 * np.log2(lengths + 1)).astype(np.intp)
        np.add.at(self.lengths[0], bins, sign)
        np.add.at(self.lengths[1], bins, sign * lengths)

        words = np.frombuffer(b"".join(tally.words for tally in tallies), WORD)
        stems = np.frombuffer(b"".join(tally.stems for tally in tallies), STEM)
        grams = np.frombuffer(b"".join(tally.grams for tally in tallies), GRAM)
        _add(self.words, WORDS, words, sign, words["counts"].T)
        _add(self.stems, STEMS, stems, sign, [stems["counts"][:, 0] > 1, *stems["counts"].T])
        _add(self.grams, GRAMS, grams, sign, grams["counts"].T > 1)
        habits = np.frombuffer(b"".join(tally.habits for tally in tallies), GRAM)
        _add(self.habits, HABITS, habits, sign, habits["counts"].T > 0)
        self._fold_tags(tallies, sign)

        keys = words["key"].copy()
        starts = np.cumsum([0, *(len(tally.words) // WORD.itemsize for tally in tallies)])
        slots = GROUPED_WORDS.slots(keys) % GROUPED_WORDS.width
        cells = self.grouped.ravel()
        for tally, start, end in zip(tallies, starts[:-1].tolist(), starts[1:].tolist(), strict=True):
            groups = np.frombuffer(tally.groups, np.uint8).astype(np.intp)
            self.group_sizes[groups] += sign
            # Unlike `add.at`, this counts the article once where two of its words share a slot.
            cells[slots[groups & 1, start:end] + groups[:, None] * GROUPED_WORDS.width] += sign
        if sign > 0:
            self._remember(tallies, keys, starts)

    def _fold_tags(self, tallies: Sequence[Tally], sign: np.int32) -> None:
        self.tags.add(np.frombuffer(b"".join(tally.tags for tally in tallies), ENTRY), int(sign))
        by_part = defaultdict(list)
        for tally in tallies:
            if (part := tagged_part(tally.tags)) is not None:
                by_part[part].append(tally.stems)
        for part, stems in by_part.items():
            _add(self.tagged_stems[part : part + 1], STEMS, np.frombuffer(b"".join(stems), STEM), sign, ())

    def _remember(self, tallies: Sequence[Tally], keys: Keys, starts: NDArray[np.intp]) -> None:
        """Note how the words that are now frequent are spelt, and forget those that no longer are."""
        floor = max(SPELLING_FLOOR, SPELLING_SHARE * self.articles)
        known = np.fromiter(self.spellings, np.uint32, len(self.spellings))
        distinct, places = np.unique(keys, return_index=True)
        new = (self.document_frequency(distinct) >= floor) & ~np.isin(distinct, known, assume_unique=True)
        places = np.sort(places[new])
        owners = starts.searchsorted(places, side="right") - 1
        lines = {owner: tallies[owner].spellings.decode(errors="replace").split() for owner in set(owners.tolist())}
        line_numbers = places - starts[owners]
        for key, owner, line in zip(keys[places].tolist(), owners.tolist(), line_numbers.tolist(), strict=True):
            if line < len(lines[owner]):
                self.spellings[key] = lines[owner][line]

        known = np.fromiter(self.spellings, np.uint32, len(self.spellings))
        frequency = self.document_frequency(known)
        best = np.lexsort((known, -frequency))[: min(MAX_SPELLINGS, int((frequency >= floor).sum()))]
        self.spellings = {key: self.spellings[key] for key in known[best].tolist()}


def _add(table: Cells, layout: Layout, records: NDArray[Any], sign: np.int32, fields: Iterable[NDArray[Any]]) -> None:
    """Add one article for each record to the table's first field, and `fields` to the others."""
    slots = layout.slots(records["key"].copy())
    sketch.add(table[0], slots, np.full(len(records), sign))
    for cells, amounts in zip(table[1:], fields, strict=True):
        sketch.add(cells, slots, amounts * sign)
