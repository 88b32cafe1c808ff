"""Stretches of words grouped into phrases, and which phrases contain which. All methods share both."""

import numpy as np

from ingest.keyphrases.core import Runs
from ingest.text.arrays import Bools, Floats, Hashes, Ints, extend
from ingest.text.document import Document


class Phrases:
    """Occurrences grouped by phrase. Phrases are in the order of their hashes, and their occurrences as given."""

    def __init__(self, document: Document, runs: Runs, stem: bool, hashes: Hashes | None = None) -> None:
        """Runs with equal `hashes` make one phrase; by default, those with equal words or stems."""
        self.document, self.stem = document, stem
        lengths = runs.last - runs.first
        if hashes is None:
            hashes = hashes_at(document.stem if stem else document.word, runs.first, lengths)
        order = hashes.argsort(kind="stable")
        hashes = hashes[order]
        opens = np.ones(len(hashes) + 1, bool)
        opens[1:-1] = hashes[1:] != hashes[:-1]
        self.starts: Ints = runs.first[order]
        self.lengths: Ints = lengths[order]
        """By occurrence, as `starts` is. All that follow are by phrase."""
        self.bounds: Ints = opens.nonzero()[0]
        heads = self.bounds[:-1]
        self.count: Ints = self.bounds[1:] - heads
        self.first: Ints = self.starts[heads]
        self.length: Ints = self.lengths[heads]
        self.hashes: Hashes = hashes[heads]

    def __len__(self) -> int:
        return len(self.count)

    @property
    def longest(self) -> int:
        return int(self.length.max(initial=1))

    def occurrences(self, phrase: int) -> list[int]:
        starts: list[int] = self.starts[self.bounds[phrase] : self.bounds[phrase + 1]].tolist()
        return starts

    def total(self, values: Floats) -> Floats:
        """Sum values, one for each occurrence, by phrase."""
        return np.add.reduceat(values, self.bounds[:-1])

    def any(self, values: Bools) -> Bools:
        found: Bools = np.logical_or.reduceat(values, self.bounds[:-1])
        return found

    def sum_words(self, values: Floats) -> Floats:
        """Sum values, one for each word of the document along the last axis, over each phrase's first occurrence."""
        sums = values.take(self.first, axis=-1)
        for extra in range(1, self.longest):
            longer = (self.length > extra).nonzero()[0]
            sums[..., longer] += values.take(self.first[longer] + extra, axis=-1)
        return sums

    def containments(self, among: Bools) -> tuple[Ints, Ints]:
        """Return pairs out of `among`, for clustering: a phrase, and a longer one that contains it."""
        words = self.document.stem if self.stem else self.document.word
        phrases = among.nonzero()[0]
        first, length = self.first[phrases], self.length[phrases]
        own = hashes_at(words, first, length)
        order = own.argsort()
        pairs = [np.zeros(0, np.intp)]
        offsets = np.arange(self.longest)
        for size in range(1, int(length.max(initial=1))):
            outer, offset = (length[:, None] >= size + offsets).nonzero()
            parts = hashes_at(words, first[outer] + offset, np.full(len(outer), size))
            inner = order.take(own[order].searchsorted(parts), mode="clip")
            found = (own[inner] == parts) & (inner != outer)
            pairs.append(phrases[inner[found]] * len(self) + phrases[outer[found]])
        return np.divmod(np.unique(np.concatenate(pairs)), max(1, len(self)))


def hashes_at(words: Hashes, first: Ints, length: Ints) -> Hashes:
    """Return the hashes that `Document.ngrams` has for these stretches of words."""
    hashes = words[first]
    for extra in range(1, int(length.max(initial=1))):
        hashes = np.where(length > extra, extend(hashes, words.take(first + extra, mode="clip")), hashes)
    return hashes
