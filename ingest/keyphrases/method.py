"""What RAKE and TextRank have in common: a phrase scores the sum of its words, and the best come first."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from ingest.keyphrases.core import keyphrase
from ingest.keyphrases.options import KeyphraseOptions
from ingest.keyphrases.phrases import Phrases
from ingest.keyphrases.results import Keyphrase
from ingest.keyphrases.tagger import pipeline
from ingest.stoplist.aliases import Aliases
from ingest.text.arrays import Bools, Floats, Ints
from ingest.text.document import Document

# Enough for any score, and few enough that 18.2 does not show as 18.200000000000003.
DECIMALS = 9


class Ranking(NamedTuple):
    phrases: Phrases
    scores: Floats
    order: Ints
    """The phrases that may be listed, best first."""
    keep: int

    def listed(self, rake_scores: Floats, aliases: Aliases) -> dict[int, Keyphrase]:
        """Return the best by phrase, passing over any whose subject a better one has."""
        chosen: dict[int, Keyphrase] = {}
        keys = set()
        for at in self.order.tolist():
            if len(chosen) == self.keep:
                break
            found = aliases.apply(as_keyphrase(self.phrases, at, self.scores.item(at), rake_scores.item(at)))
            if found.key not in keys:
                keys.add(found.key)
                chosen[at] = found
        return chosen


def summed(phrases: Phrases, by_word: Floats | Bools) -> Floats:
    return phrases.sum_words(by_word.astype(float)).round(DECIMALS)


def best_first(phrases: Phrases, scores: Floats, among: Ints) -> Ints:
    """Order some of the phrases by falling score; of equals, the earlier in the text comes first."""
    return among[np.lexsort((phrases.length[among], phrases.first[among], -scores[among]))]


def as_keyphrase(phrases: Phrases, phrase: int, score: float, rake_score: float) -> Keyphrase:
    document = phrases.document
    firsts = sorted(phrases.occurrences(phrase))
    # Show it as it stands in mid-sentence, where capitals are not a headline's.
    shown = next(filter(document.telling.item, firsts), firsts[-1])
    return keyphrase(document, firsts, phrases.length.item(phrase), shown, score, rake_score, phrases.stem)


class Method(ABC):
    def __init__(self, options: KeyphraseOptions) -> None:
        self.options = options
        if options.tagger:
            pipeline(options.tagger)  # A wrong name fails now, whether or not the options need word classes.

    @abstractmethod
    def rank(self, document: Document, marks: Ints) -> Ranking: ...

    @abstractmethod
    def keyphrases(self, document: Document, marks: Ints, aliases: Aliases) -> list[Keyphrase]: ...

    @abstractmethod
    def explain(self, document: Document, marks: Ints, aliases: Aliases) -> list[dict[str, object]]: ...
