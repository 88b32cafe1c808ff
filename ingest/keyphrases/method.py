"""What RAKE and TextRank have in common: a phrase scores the sum of its words, and the best come first."""

from abc import ABC, abstractmethod
from copy import copy
from typing import NamedTuple

import numpy as np

from ingest.keyphrases.listing import Listing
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
    orders: list[Ints]
    """For each article the phrases that may be listed, best first."""
    keeps: list[int]

    def listed(self, rake_scores: Floats, aliases: Aliases) -> list[dict[int, Keyphrase]]:
        """Return each article's best by phrase, passing over any whose subject a better one has."""
        listing, lists = listing_of(self.phrases), []
        for order, keep in zip(self.orders, self.keeps, strict=True):
            chosen: dict[int, Keyphrase] = {}
            keys = set()
            for at in order.tolist():
                if len(chosen) == keep:
                    break
                found = aliases.apply(listing.keyphrase(at, self.scores.item(at), rake_scores.item(at)))
                if found.key not in keys:
                    keys.add(found.key)
                    chosen[at] = found
            lists.append(chosen)
        return lists


def summed(phrases: Phrases, by_word: Floats | Bools) -> Floats:
    return phrases.sum_words(by_word).round(DECIMALS)


def best_first(phrases: Phrases, scores: Floats, among: Ints) -> list[Ints]:
    """Order some of each article's phrases by falling score; of equals, the earlier in the text comes first."""
    owner = phrases.owner[among]
    order = among[np.lexsort((phrases.length[among], phrases.first[among], -scores[among], owner))]
    return [order[own] for own in phrases.document.ranges(owner)]


def listing_of(phrases: Phrases) -> Listing:
    """Show each phrase as it first stands in mid-sentence, where its capitals are its own; else as it last does."""
    ordered = copy(phrases)
    order = np.lexsort((phrases.starts, np.arange(len(phrases)).repeat(phrases.count)))
    ordered.starts, ordered.lengths = phrases.starts[order], phrases.lengths[order]
    return Listing(ordered, ordered.best(np.where(phrases.document.telling[ordered.starts], np.inf, ordered.starts)))


class Method(ABC):
    def __init__(self, options: KeyphraseOptions) -> None:
        self.options = options
        if options.tagger:
            pipeline(options.tagger)  # A wrong name fails now, whether or not the options need word classes.

    @abstractmethod
    def rank(self, document: Document, marks: Ints) -> Ranking: ...

    @abstractmethod
    def keyphrases(self, document: Document, marks: Ints, aliases: Aliases) -> list[list[Keyphrase]]: ...

    @abstractmethod
    def explain(self, document: Document, marks: Ints, aliases: Aliases) -> list[dict[str, object]]:
        """The document must hold one article."""
