"""The heart of weighted RAKE, shared by the methods: runs of words between stopwords, and the words' scores."""

from typing import NamedTuple

import numpy as np

from ingest.text.arrays import Bools, Floats, Ints, within
from ingest.text.document import Document
from ingest.text.patterns import SPACE


class Runs(NamedTuple):
    """Stretches of words, each from `first` up to but not including `last`."""

    first: Ints
    last: Ints


def find_runs(document: Document, content: Bools) -> Runs:
    """Return the longest stretches of content words that no punctuation parts."""
    joined = np.zeros(len(content) + 1, bool)
    joined[1:-1] = content[1:] & content[:-1] & (document.gap[1:] == SPACE)
    return Runs((content & ~joined[:-1]).nonzero()[0], (content & ~joined[1:]).nonzero()[0] + 1)


class WordScores:
    """Frequency, degree and ratio, each indexed by position in the document. Words outside every run score zero."""

    def __init__(self, document: Document, runs: Runs, weights: tuple[float, float, float], stem: bool) -> None:
        ids = document.types if stem else document.forms
        lengths = runs.last - runs.first
        self.run_length: Ints = np.zeros(len(ids), np.int64)
        self.run_length[within(*runs)] = lengths.repeat(lengths)
        counted = self.run_length > 0
        self.frequency: Floats = np.multiply(np.bincount(ids, counted)[ids], counted, dtype=float)
        shares = self.run_length * np.array(weights)[document.section]
        self.degree: Floats = np.multiply(np.bincount(ids, shares)[ids], counted, dtype=float)
        self.ratio: Floats = self.degree / np.maximum(self.frequency, 1)

    def by(self, word_score: str) -> Floats:
        return {"frequency": self.frequency, "degree": self.degree, "ratio": self.ratio}[word_score]

    def describe(self, document: Document, first: int, last: int, word_score: str) -> list[dict[str, object]]:
        """Return the `words` of an explanation."""
        scores = self.by(word_score)
        return [
            {
                "word": word,
                "frequency": int(self.frequency[at]),
                "degree": float(self.degree[at]),
                "score": float(scores[at]),
            }
            for at, word in enumerate(document.folded(first, last), first)
        ]
