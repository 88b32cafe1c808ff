"""One article's share of the corpus counts, as bytes that can be stored, added and later subtracted."""

import struct
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ingest.article.model import Article
from ingest.errors import InputError
from ingest.stoplist.groups import GROUPS, groups_of
from ingest.stoplist.habits import habit_uses
from ingest.stoplist.origin import origin_of
from ingest.stoplist.publisher_tags import ENTRY, tag_entries
from ingest.stoplist.sketch import keys_of
from ingest.text.arrays import Bools, Ints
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
    def from_bytes(cls, data: bytes) -> "Tally":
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
    joined = document.gap[1 : len(content)] == SPACE
    pairs = content[:-1] & content[1:] & joined
    triples = content[:-2] & inner[1:-1] & content[2:] & joined[:-1] & joined[1:]
    return pairs.nonzero()[0], triples.nonzero()[0]


def tally(document: Document, article: Article) -> bytes:
    """Count an article. The result depends on no option and on no learnt list."""
    content = (standard_stopwords(document.language).mark(document) == CONTENT)[:MAX_WORDS]
    flags = document.flags[:MAX_WORDS]
    is_word = flags & (NONWORD | CLITIC) == 0
    uses = _uses(document, content)

    at = is_word.nonzero()[0]
    # The words that could be learnt sort before the standard ones.
    keys = keys_of(document.word[at]) | (flags[at] & STANDARD).astype(np.int64) << 32
    words, firsts = _records(WORD, keys, uses[:1, at])
    at = at[firsts]
    spellings = _spellings(document, at[flags[at] & STANDARD == 0])

    at = content.nonzero()[0]
    stems = _records(STEM, keys_of(document.stem[at]), uses[:, at])[0]

    _, bigrams, trigrams = document.ngrams(3)
    pairs, triples = gram_starts(document, content, is_word)
    hashes = np.concatenate((bigrams[pairs], trigrams[triples]))
    grams = _records(GRAM, keys_of(hashes), np.ones((1, len(hashes)), _PACKED))[0]

    origin = origin_of(article)
    hashes, about = habit_uses(document, origin)
    habits = _records(GRAM, keys_of(hashes[:MAX_WORDS]), about[None, :MAX_WORDS].astype(_PACKED))[0]
    tags = tag_entries(document, article, origin)
    return Tally(int(is_word.sum()), groups_of(article), words, stems, grams, spellings, habits, tags).to_bytes()


def _uses(document: Document, content: Bools) -> NDArray[np.uint64]:
    """Say which of `STEM_FIELDS` each word counts for, in two `_PACKED` rows."""
    size = len(content)
    flags, joined = document.flags[:size], document.gap[1:size] == SPACE
    uses = np.ones((8, size), bool)
    uses[1] = document.telling[:size]
    uses[2] = uses[1] & (flags & CAPITAL > 0)
    before = flags[:-1] * joined
    uses[3:5, :1] = False
    uses[3, 1:] = before & NOMINAL
    uses[4, 1:] = before & VERBAL
    uses[5, 1:] = ~(joined & content[:-1])
    uses[6, :-1] = ~(joined & content[1:])
    return uses.T.astype(_COUNT, order="C").view(_PACKED).T


def _records(dtype: np.dtype[Any], keys: Ints, uses: NDArray[np.uint64]) -> tuple[bytes, Ints]:
    """Sum the uses of each distinct key; also return one place where each key stands."""
    order = keys.argsort()
    keys = keys[order]
    new = np.ones(len(keys), bool)
    np.not_equal(keys[1:], keys[:-1], out=new[1:])
    starts = new.nonzero()[0]
    records = np.empty(len(starts), dtype)
    records["key"] = keys[starts]
    sums = np.ascontiguousarray(np.add.reduceat(uses.take(order, axis=1), starts, axis=1).T, _PACKED)
    records["counts"] = np.minimum(sums.view(_COUNT)[:, : dtype["counts"].shape[0]], 255)
    return records.tobytes(), order[starts]


def _spellings(document: Document, at: Ints) -> bytes:
    text = document.text
    spans = zip(document.start[at].tolist(), document.end[at].tolist(), strict=True)
    return document.language.fold("\n".join([text[start:end] for start, end in spans])).encode(errors="replace")
