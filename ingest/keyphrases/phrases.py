"""Stretches of words grouped into phrases, and which phrases contain which. All methods share both."""

import numpy as np

from ingest.keyphrases.core import Runs
from ingest.text.arrays import Bools, Floats, Hashes, Ints
from ingest.text.document import Document


class Phrases:
    """Occurrences grouped by phrase. Phrases are in the order of their hashes, and their occurrences as given."""

    def __init__(self, document: Document, runs: Runs, stem: bool) -> None:
        self.document, self.stem = document, stem
        lengths = runs.last - runs.first
        self.longest = int(lengths.max(initial=1))
        self._grams = gram_table(document, self.longest, stem)
        hashes = self.hash_at(runs.first, lengths)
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

    def hash_at(self, first: Ints, length: Ints | int) -> Hashes:
        hashes: Hashes = self._grams[length - 1, first]
        return hashes

    def find(self, hashes: Hashes) -> tuple[Ints, Bools]:
        """Return the phrase that has each hash, and whether there is one. There must be some phrases."""
        at = self.hashes.searchsorted(hashes) % len(self)
        return at, self.hashes[at] == hashes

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
        pairs = [np.zeros(0, np.intp)]
        offsets = np.arange(self.longest)
        for length in range(1, self.longest):
            fits = self.length[:, None] >= length + offsets
            outer, offset = (among[:, None] & fits).nonzero()
            inner, found = self.find(self.hash_at(self.first[outer] + offset, length))
            found &= among[inner] & (inner != outer)
            pairs.append(inner[found] * len(self) + outer[found])
        return np.divmod(np.unique(np.concatenate(pairs)), max(1, len(self)))


def gram_table(document: Document, longest: int, stem: bool) -> Hashes:
    """Return `Document.ngrams` as one array, with a row for each length."""
    table = np.zeros((longest, len(document)), np.int64)
    for row, grams in zip(table, document.ngrams(longest, stem), strict=True):
        row[: len(grams)] = grams
    return table
