"""One article's share of the corpus counts, as bytes that can be stored, added and later subtracted."""

import struct
from collections.abc import Iterable
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ingest.article.model import Article
from ingest.errors import InputError
from ingest.stoplist.groups import GROUPS, groups_of
from ingest.stoplist.habits import habit_uses
from ingest.stoplist.origin import origins_of
from ingest.stoplist.publisher_tags import ENTRY, tag_entries
from ingest.stoplist.sketch import keys_of
from ingest.text.arrays import Bools, Hashes, Ints, group_by_key
from ingest.text.batches import in_batches
from ingest.text.document import Document
from ingest.text.language import CAPITAL, CLITIC, NOMINAL, NONWORD, STANDARD, VERBAL
from ingest.text.patterns import SPACE
from ingest.text.stopwords import CONTENT, standard_stopwords

WORDS_FORMAT, FORMAT = 1, 2
"""The first lacks habits and tags, and is only read."""
MAX_WORDS = 5_000
"""Only the start of a longer text is counted, which bounds a tally's size."""

WORD_FIELDS = ("occurrences", "telling", "capitalised")
STEM_FIELDS = (*WORD_FIELDS, "after_nominal", "after_verbal", "after_stop", "before_stop")
WORD = np.dtype([("key", "<u4"), ("counts", "u1", len(WORD_FIELDS))])
STEM = np.dtype([("key", "<u4"), ("counts", "u1", len(STEM_FIELDS))])
GRAM = np.dtype([("key", "<u4"), ("counts", "u1", 1)])

# Four counts of two bytes in one number, which are summed many times quicker than four numbers. None passes MAX_WORDS.
_COUNT, _PACKED = np.dtype("<u2"), np.dtype("<u8")

# The format, the article's length in words, and the sizes in bytes of all parts but the last.
_HEADERS = {WORDS_FORMAT: struct.Struct("<BHBIII"), FORMAT: struct.Struct("<BHBIIIII")}


class Tally(NamedTuple):
    length: int
    groups: bytes
    words: bytes
    """`WORD` records: those that could be learnt as stopwords, then the standard ones."""
    stems: bytes
    grams: bytes
    spellings: bytes
    """One line for each word that could be learnt, in the order of `words`."""
    habits: bytes = b""
    """`GRAM` records of `habits.habit_uses`."""
    tags: bytes = b""
    """`publisher_tags.tag_entries`."""

    def to_bytes(self) -> bytes:
        return b"".join((_HEADERS[FORMAT].pack(FORMAT, self.length, *map(len, self[1:-1])), *self[1:]))

    @classmethod
    def from_bytes(cls, data: bytes) -> Tally:
        header = _HEADERS.get(data[0]) if data else None
        if header is None or len(data) < header.size:
            raise InputError("an article's counts are damaged, or were written by a newer newsrake")
        _, length, *sizes = header.unpack_from(data)
        parts, start = [], header.size
        for size in sizes:
            parts.append(data[start : start + size])
            start += size
        found = cls(length, *[*parts, data[start:]])
        if start > len(data) or not found._is_whole():
            raise InputError("an article's counts are damaged")
        return found

    def _is_whole(self) -> bool:
        records = (self.words, WORD), (self.stems, STEM), (self.grams, GRAM), (self.habits, GRAM), (self.tags, ENTRY)
        fits = all(len(part) % record.itemsize == 0 for part, record in records)
        return fits and self.length <= MAX_WORDS and max(self.groups, default=GROUPS) < GROUPS


def gram_starts(document: Document, content: Bools, inner: Bools) -> tuple[Ints, Ints]:
    """Return where the bigrams and the trigrams start: content at both ends, `inner` between, no punctuation."""
    joined = document.gap[1:] == SPACE
    pairs = content[:-1] & content[1:] & joined
    triples = content[:-2] & inner[1:-1] & content[2:] & joined[:-1] & joined[1:]
    return pairs.nonzero()[0], triples.nonzero()[0]


def tallies(document: Document) -> list[bytes]:
    """Count each article. The result depends on no option and on no learnt list."""
    owner, counted = document.owner, document.position < MAX_WORDS
    content = (standard_stopwords(document.language).mark(document) == CONTENT) & counted
    is_word = ~document.has(NONWORD | CLITIC) & counted
    uses = _uses(document, content)

    at = is_word.nonzero()[0]
    standard = document.has(STANDARD)
    # The words that could be learnt sort before the standard ones.
    records, firsts = _records(WORD, 2 * owner[at] + standard[at], document.word[at], uses[:1, at])
    at = at[firsts]
    words = _by_article(document, records, owner[at])
    spellings = _spellings(document, at[~standard[at]])

    at = content.nonzero()[0]
    stems = _counted(document, STEM, owner[at], document.stem[at], uses.take(at, axis=1))

    _, bigrams, trigrams = document.ngrams(3)
    pairs, triples = gram_starts(document, content, is_word)
    hashes = np.concatenate((bigrams[pairs], trigrams[triples]))
    grams = _counted(
        document, GRAM, owner[np.concatenate((pairs, triples))], hashes, np.ones((1, len(hashes)), _PACKED)
    )

    origins = origins_of(document.articles)
    owners, hashes, about = habit_uses(document, origins, counted)
    habits = _counted(document, GRAM, owners, hashes, about[None].astype(_PACKED))

    lengths = [int(np.count_nonzero(is_word[first:last])) for first, last in pairwise(document.bounds.tolist())]
    groups, tags = map(groups_of, document.articles), tag_entries(document, origins)
    parts = zip(lengths, groups, words, stems, grams, spellings, habits, tags, strict=True)
    return [Tally(*own).to_bytes() for own in parts]


def tallies_of(articles: Iterable[Article]) -> list[bytes]:
    """Count any number of articles, in any languages."""
    return in_batches(lambda batch: tallies(Document(*batch)), list(articles))


def _uses(document: Document, content: Bools) -> NDArray[np.uint64]:
    """Say which of `STEM_FIELDS` each word counts for, in two `_PACKED` rows."""
    joined = document.gap[1:] == SPACE
    uses = np.ones((8, len(document)), bool)
    uses[1] = document.telling
    uses[2] = document.telling & document.has(CAPITAL)
    uses[3] = document.follows(document.has(NOMINAL))
    uses[4] = document.follows(document.has(VERBAL))
    uses[5, 1:] = ~(joined & content[:-1])
    uses[6, :-1] = ~(joined & content[1:])
    return uses.T.astype(_COUNT, order="C").view(_PACKED).T


def _records(dtype: np.dtype[Any], owners: Ints, hashes: Hashes, uses: NDArray[np.uint64]) -> tuple[NDArray[Any], Ints]:
    """Sum the uses of each owner's distinct keys; also return where each first stands."""
    keys = keys_of(hashes)
    same = group_by_key(owners, keys)
    firsts = same.firsts
    records = np.empty(len(firsts), dtype)
    records["key"] = keys[firsts]
    sums = np.ascontiguousarray(np.add.reduceat(uses.take(same.order, axis=1), same.bounds[:-1], axis=1).T, _PACKED)
    records["counts"] = np.minimum(sums.view(_COUNT)[:, : dtype["counts"].shape[0]], 255)
    return records, firsts


def _counted(
    document: Document, dtype: np.dtype[Any], owners: Ints, hashes: Hashes, uses: NDArray[np.uint64]
) -> list[bytes]:
    records, firsts = _records(dtype, owners, hashes, uses)
    return _by_article(document, records, owners[firsts])


def _by_article(document: Document, records: NDArray[Any], owners: Ints) -> list[bytes]:
    return [records[own].tobytes() for own in document.ranges(owners)]


def _spellings(document: Document, at: Ints) -> list[bytes]:
    text = document.lines(at)
    ends = np.concatenate(([0], (document.end[at] - document.start[at] + 1).cumsum()))
    texts = (text[ends[own.start] : ends[own.stop]] for own in document.ranges(document.owner[at]))
    return [document.language.fold(lines[:-1]).encode(errors="replace") for lines in texts]
