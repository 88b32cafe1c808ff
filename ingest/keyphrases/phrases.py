"""Stretches of words grouped into phrases, and which phrases contain which. All methods share both."""

import numpy as np

from ingest.keyphrases.core import Runs
from ingest.text.arrays import Bools, Floats, Hashes, Ints, extend, group
from ingest.text.document import Document


class Phrases:
    """Occurrences grouped by phrase. Phrases are in the order of their articles, and their occurrences as given."""

    def __init__(self, document: Document, runs: Runs, stem: bool, hashes: Hashes | None = None) -> None:
        """An article's runs with equal `hashes` make one phrase; by default, those with equal words or stems."""
        self.document, self.stem = document, stem
        lengths = runs.last - runs.first
        if hashes is None:
            hashes = hashes_at(document.stem if stem else document.word, runs.first, lengths)
        same = group(document.owner[runs.first], hashes)
        self.starts: Ints = runs.first[same.order]
        self.lengths: Ints = lengths[same.order]
        """By occurrence, as `starts` is. All that follow are by phrase."""
        self.bounds: Ints = same.bounds
        self.count: Ints = same.sizes
        firsts = same.firsts
        self.first: Ints = runs.first[firsts]
        self.length: Ints = lengths[firsts]
        self.hashes: Hashes = hashes[firsts]
        self.owner: Ints = document.owner[self.first]

    def __len__(self) -> int:
        return len(self.count)

    @property
    def longest(self) -> int:
        return int(self.length.max(initial=1))

    def total(self, values: Floats) -> Floats:
        """Sum values, one for each occurrence, by phrase."""
        return np.add.reduceat(values, self.bounds[:-1])

    def any(self, values: Bools) -> Bools:
        found: Bools = np.logical_or.reduceat(values, self.bounds[:-1])
        return found

    def best(self, merits: Floats | Ints) -> Ints:
        """Return for each phrase the occurrence with the highest merit; of equals, the first."""
        highest = np.maximum.reduceat(merits, self.bounds[:-1])
        best: Ints = (merits == highest.repeat(self.count)).nonzero()[0]
        return best[best.searchsorted(self.bounds[:-1])]

    def sum_words(self, values: Floats | Bools) -> Floats:
        """Sum values, one for each word of the document, over each phrase's first occurrence."""
        sums = values[self.first].astype(float)
        for extra in range(1, self.longest):
            longer = (self.length > extra).nonzero()[0]
            sums[longer] += values[self.first[longer] + extra]
        return sums

    def containments(self, among: Bools) -> tuple[Ints, Ints]:
        """Return pairs out of `among`, for clustering: a phrase, and a longer one that contains it."""
        words = self.document.stem if self.stem else self.document.word
        phrases = among.nonzero()[0]
        first, length = self.first[phrases], self.length[phrases]
        owner = self.owner[phrases]
        own = hashes_at(words, first, length) + owner
        # Of a name and a word that have one stem, the commoner absorbs the other.
        order = np.lexsort((-self.count[phrases], own))
        pairs = [np.zeros(0, np.intp)]
        offsets = np.arange(self.longest)
        for size in range(1, int(length.max(initial=1))):
            outer, offset = (length[:, None] >= size + offsets).nonzero()
            parts = hashes_at(words, first[outer] + offset, np.full(len(outer), size)) + owner[outer]
            inner = order.take(own[order].searchsorted(parts), mode="clip")
            found = (own[inner] == parts) & (inner != outer)
            pairs.append(phrases[inner[found]] * len(self) + phrases[outer[found]])
        return np.divmod(np.unique(np.concatenate(pairs)), max(1, len(self)))


def hashes_at(words: Hashes, first: Ints, length: Ints) -> Hashes:
    """Return the hashes that `Document.ngrams` has for these stretches of words."""
    hashes = words[first]
    for extra in range(1, int(length.max(initial=1))):
        longer = (length > extra).nonzero()[0]
        hashes[longer] = extend(hashes[longer], words[first[longer] + extra])
    return hashes
