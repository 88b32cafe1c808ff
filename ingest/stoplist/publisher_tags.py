"""How often a phrase is a publisher's tag: an article's entries, their sum, and the table that workers read.

An entry is one number, whose bits from the highest are: the tag, the source, the part of the corpus, and whether the
tag stands in the text. An article's first entry has no tag, and its last bit says whether it has any tags.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ingest.article.model import Article
from ingest.stoplist import sketch
from ingest.stoplist.origin import PARTS, Origins, is_own_name
from ingest.stoplist.sketch import STEMS, Cells, keys_of
from ingest.text.arrays import Bools, Floats, Hashes, Ints
from ingest.text.document import Document
from ingest.text.patterns import PARAGRAPH

Buffer = bytes | memoryview

ENTRY = np.dtype("<i8")
MAX_TAGS = 20
MAX_TAG_LETTERS = 80
MAX_PUBLISHED = 50_000
"""A version holds the commonest tags only."""
HOUSEKEEPING_ARTICLES = 10
HOUSEKEEPING_SHARE = 0.75
"""A tag on this share of a source's articles tells nothing apart."""

_PART_SHIFT, _SOURCE_SHIFT, _TAG_SHIFT = 1, 4, 24
_SOURCE_MASK = (1 << _TAG_SHIFT - _SOURCE_SHIFT) - 1
_FULL_SHARE = 255
_GLOSS = re.compile(r"\s\([^()]*\)$")
_SLUG_JOINTS = str.maketrans("-_", "  ")


def tag_entries(document: Document, origins: Origins) -> list[bytes]:
    """Return each article's entries."""
    places = ((origins.source & _SOURCE_MASK) << _SOURCE_SHIFT | origins.part << _PART_SHIFT).tolist()
    entries: list[set[int]] = [set() for _ in places]
    for article, tag, in_text in _tags(document, origins):
        entries[article].add(tag >> _TAG_SHIFT << _TAG_SHIFT | places[article] | in_text)
    rows = ([place | bool(own), *sorted(own)] for place, own in zip(places, entries, strict=True))
    return [np.array(row, ENTRY).tobytes() for row in rows]


def _tags(document: Document, origins: Origins) -> Iterator[tuple[int, int, bool]]:
    """Yield for each tag its article's number, its hash, and whether it stands in that article."""
    lists = [_spellings(each.tags, host) for each, host in zip(document.articles, origins.hosts, strict=True)]
    if not any(lists):
        return
    tags = Document(*(Article("", "", "\n\n".join(listed), document.articles[0].language) for listed in lists))
    firsts = (tags.gap == PARAGRAPH).nonzero()[0]
    lengths = np.diff(firsts, append=len(tags)).tolist()
    longest = max(lengths, default=1)
    own, in_text, bounds = tags.ngrams(longest), document.ngrams(longest), document.bounds.tolist()
    for article, first, length in zip(tags.owner[firsts].tolist(), firsts.tolist(), lengths, strict=True):
        tag, start = own[length - 1].item(first), bounds[article]
        yield article, tag, tag in in_text[length - 1][start : max(start, bounds[article + 1] - length + 1)]


def tagged_part(entries: bytes) -> int | None:
    """Return the part of the corpus that an article's entries belong to; None if it has no tags."""
    return entries[0] >> _PART_SHIFT & PARTS - 1 if entries and entries[0] & 1 else None


def _spellings(tags: Sequence[str], host: str) -> list[str]:
    """Return the tags as a text would have them: "Mercury (planet)" as "Mercury", a slug also with spaces."""
    spellings = []
    for tag in tags[:MAX_TAGS]:
        tag = _GLOSS.sub("", " ".join(tag.split()))
        if len(tag) <= MAX_TAG_LETTERS and not is_own_name(tag, host):
            spellings.append(tag)
            if " " not in tag and (spaced := tag.translate(_SLUG_JOINTS)) != tag:
                spellings.append(spaced)
    return spellings


class TagCounts:
    """The articles that have each entry. Tags are few beside words, so they are counted exactly."""

    def __init__(self, entries: bytes = b"", counts: bytes = b"") -> None:
        self.entries: Hashes = np.frombuffer(entries, ENTRY)
        self.counts: Cells = np.frombuffer(counts, "<i4")

    def add(self, entries: Hashes, sign: int) -> None:
        distinct, ids = np.unique(np.concatenate((self.entries, entries)), return_inverse=True)
        amounts = np.concatenate((self.counts, np.full(len(entries), sign)))
        counts = np.bincount(ids, amounts, len(distinct)).astype("<i4")
        self.entries, self.counts = distinct[counts != 0], counts[counts != 0]

    def to_parts(self) -> list[bytes]:
        return [self.entries.astype(ENTRY).tobytes(), self.counts.tobytes()]

    def summarise(self) -> tuple[Hashes, NDArray[np.uint8]]:
        """Return the tags, and for each part of the corpus what the other parts say of them."""
        pairs, pair_of = np.unique(self.entries >> _SOURCE_SHIFT, return_inverse=True)
        tags, tag_of = np.unique(pairs >> _TAG_SHIFT - _SOURCE_SHIFT, return_inverse=True)
        part_of = self.entries >> _PART_SHIFT & PARTS - 1
        codes = np.zeros((PARTS, len(TagUses._fields), len(tags)), np.uint8)
        for part in range(PARTS):
            counts = self.counts.clip(0) * (part_of != part)
            tagged = np.bincount(pair_of, counts, len(pairs))
            held = np.bincount(pair_of, counts * (self.entries & 1), len(pairs))
            telling = ~_housekeeping(pairs, tagged, held)
            uses = np.stack([np.bincount(tag_of, each * telling, len(tags)) for each in (tagged, held)])
            best = np.lexsort(-uses)[:MAX_PUBLISHED]
            codes[part][:, best] = sketch.quantise(uses[:, best].astype(np.int32))
        known = codes.any(axis=(0, 1))
        return tags[known], codes[:, :, known]


def _housekeeping(pairs: Ints, tagged: NDArray[Any], held: NDArray[Any]) -> Bools:
    """Say which pairs of a tag and a source teach nothing. The pairs with no tag, which count the sources, are such."""
    totals = pairs.searchsorted(pairs & _SOURCE_MASK).clip(max=len(pairs) - 1)
    articles, with_tags = tagged[totals], held[totals]
    on_all = tagged >= HOUSEKEEPING_SHARE * articles
    # Where a source tags only some of its articles, it is housekeeping if it mostly does not stand in the text.
    on_all_tagged = (tagged >= HOUSEKEEPING_SHARE * with_tags) & (2 * held < tagged)
    found: Bools = ((on_all | on_all_tagged) & (tagged >= HOUSEKEEPING_ARTICLES)) | (pairs & _SOURCE_MASK == pairs)
    return found


class TagUses(NamedTuple):
    tagged: Floats
    """Articles that have the phrase as a tag."""
    held: Floats
    """Those of them in whose text it stands."""


class TagStatistics:
    """What each part of the corpus learns from the tags of the others."""

    def __init__(self, tags: Hashes, codes: NDArray[np.uint8], shares: NDArray[np.uint8]) -> None:
        self._tags = tags
        self._codes = codes.reshape(PARTS, len(TagUses._fields), len(tags))
        self._shares = shares.reshape(PARTS, -1)
        self._any: Bools = np.array([codes.any() for codes in self._codes], bool)

    @classmethod
    def summarise(cls, counts: TagCounts, tagged_stems: Cells, stems: Cells) -> TagStatistics:
        tags, codes = counts.summarise()
        if not len(tags):
            return cls.from_parts()
        others = tagged_stems.sum(axis=0, dtype=np.int32) - tagged_stems
        shares = (others.astype(np.float32) / np.maximum(stems, 1).astype(np.float32)).clip(0, 1)
        return cls(tags, codes, (shares * _FULL_SHARE).astype(np.uint8))

    @classmethod
    def from_parts(cls, tags: Buffer = b"", codes: Buffer = b"", shares: Buffer = b"") -> TagStatistics:
        return cls(np.frombuffer(tags, "<i8").copy(), np.frombuffer(codes, np.uint8), np.frombuffer(shares, np.uint8))

    def to_parts(self) -> list[bytes]:
        return [self._tags.astype("<i8").tobytes(), self._codes.tobytes(), self._shares.tobytes()]

    def teaches(self, parts: Ints) -> Bools:
        return self._any[parts]

    def look_up(self, parts: Ints, hashes: Hashes) -> TagUses:
        """Look up phrases by `Document.ngrams`, each for its part. The table must hold some tags."""
        wanted = hashes >> _TAG_SHIFT
        at = self._tags.searchsorted(wanted)
        found = (self._tags.take(at, mode="clip") == wanted).nonzero()[0]
        uses = np.zeros((len(TagUses._fields), len(hashes)), np.float32)
        uses[:, found] = sketch.LEVELS.take(self._codes[parts[found], :, at[found]]).T
        return TagUses(*uses)

    def share(self, parts: Ints, stems: Hashes) -> Floats:
        """Return the share of the articles with each stem that teach its part: those in other parts that have tags."""
        shares: Floats = self._shares[parts, STEMS.slots(keys_of(stems))].mean(axis=0, dtype=np.float32)
        return shares / _FULL_SHARE
