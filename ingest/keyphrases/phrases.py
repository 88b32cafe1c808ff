"""What RAKE and TextRank have in common: runs of words grouped into phrases, put in order and described."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from ingest.keyphrases.core import Runs, keyphrase
from ingest.keyphrases.options import KeyphraseOptions
from ingest.keyphrases.results import Keyphrase
from ingest.keyphrases.tagger import Tags, pipeline, tag
from ingest.text.arrays import Floats, Hashes, Ints
from ingest.text.document import Document

# Enough for any score, and few enough that 18.2 does not show as 18.200000000000003.
DECIMALS = 9


class Phrases:
    """The distinct phrases among some runs, in the order of their hashes."""

    def __init__(self, document: Document, runs: Runs, stem: bool) -> None:
        self.document, self.runs, self.stem = document, runs, stem
        lengths = runs.last - runs.first
        self.longest = int(lengths.max(initial=1))
        self._grams = np.zeros((self.longest, len(document)), np.int64)
        for row, grams in zip(self._grams, document.ngrams(self.longest, stem), strict=True):
            row[: len(grams)] = grams
        self.hashes, earliest, self.of_run, self.count = np.unique(
            self.hash_at(runs.first, lengths), return_index=True, return_inverse=True, return_counts=True
        )
        self.first: Ints = runs.first[earliest]
        self.length: Ints = lengths[earliest]

    def __len__(self) -> int:
        return len(self.hashes)

    def hash_at(self, first: Ints, length: Ints | int) -> Hashes:
        hashes: Hashes = self._grams[length - 1, first]
        return hashes

    def total(self, by_word: Floats | Ints) -> Floats:
        """Sum a value over the words of each phrase."""
        steps = np.arange(self.longest)[:, None]
        total: Floats = (by_word.take(self.first + steps, mode="clip") * (steps < self.length)).sum(0, np.float64)
        return total.round(DECIMALS)

    def keyphrase(self, phrase: int, score: float, rake_score: float) -> Keyphrase:
        firsts = sorted(self.runs.first[self.of_run == phrase].tolist())
        # Show it as it stands in mid-sentence, where capitals are not a headline's.
        shown = next(filter(self.document.telling.item, firsts), firsts[-1])
        return keyphrase(self.document, firsts, self.length.item(phrase), shown, score, rake_score, self.stem)


class Ranking(NamedTuple):
    phrases: Phrases
    scores: Floats
    best: Ints
    """The phrases that are kept, best first."""


def best_first(phrases: Phrases, scores: Floats, among: Ints) -> Ints:
    """Order some of the phrases by falling score; of equals, the earlier in the text comes first."""
    return among[np.lexsort((phrases.length[among], phrases.first[among], -scores[among]))]


class Method(ABC):
    def __init__(self, options: KeyphraseOptions) -> None:
        self.options = options
        if options.tagger:
            pipeline(options.tagger)  # A wrong name fails now, whether or not the options need word classes.

    def tags(self, document: Document) -> Tags:
        return tag(document, self.options.tagger)

    @abstractmethod
    def rank(self, document: Document, marks: Ints, tags: Tags) -> Ranking: ...
