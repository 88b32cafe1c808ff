"""The heart of weighted RAKE, shared by the methods: runs of words between stopwords, and the words' scores."""

from typing import NamedTuple

import numpy as np

from ingest.keyphrases.results import Keyphrase
from ingest.keyphrases.tags import subject
from ingest.text.arrays import Bools, Floats, Ints
from ingest.text.document import SECTIONS, Document
from ingest.text.language import UPPER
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
        inside = np.arange(lengths.sum()) + (runs.last - lengths.cumsum()).repeat(lengths)
        self.run_length[inside] = lengths.repeat(lengths)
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


def keyphrase(
    document: Document,
    firsts: list[int],
    length: int | list[int],
    shown: int,
    score: float,
    rake_score: float,
    stem: bool,
) -> Keyphrase:
    """Describe the phrase of `length` words that starts at each of `firsts` (ascending), in its form at `shown`.

    The forms of a name differ in length, so `length` may be a list with a number for each of `firsts`.
    """
    lengths = [length] * len(firsts) if isinstance(length, int) else length
    end = shown + lengths[firsts.index(shown)]
    section = document.section.item(firsts[0])
    base = document.section_starts.item(section)
    offsets = [
        (document.start.item(first) - base, document.end.item(first + size - 1) - base)
        for first, size in zip(firsts, lengths, strict=True)
        if document.section.item(first) == section
    ]
    key, tag, kind = subject(document, shown, end)
    if not stem:
        key = document.key(shown, end, stem=False)
    phrase = _phrase(document, firsts, lengths, shown, end)
    return Keyphrase(phrase, key, score, rake_score, SECTIONS[section], offsets, tag, kind)


def _phrase(document: Document, firsts: list[int], lengths: list[int], shown: int, end: int) -> str:
    """Where the article mostly says "WHO", that is the phrase, and the tag spells it out."""
    phrase = document.written(shown, end)
    if end - shown > 1 and 2 * lengths.count(1) > len(lengths):
        short = [first for first, size in zip(firsts, lengths, strict=True) if size == 1]
        abbreviations = [first for first in short if document.has_at(first, UPPER) and document.telling.item(first)]
        if abbreviations:
            abbreviation = document.written(abbreviations[0], abbreviations[0] + 1)
            return phrase if abbreviation in phrase.upper().split() else abbreviation
    return phrase
