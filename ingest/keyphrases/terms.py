"""Terms for classifiers: the stemmed 1- to 3-grams that mark an article's subject and that other articles share."""

import numpy as np

from ingest.stoplist.corpus import Corpus
from ingest.stoplist.tally import gram_starts
from ingest.text.arrays import Floats, Ints, group, within
from ingest.text.document import Document
from ingest.text.stopwords import LEARNT, NOT_A_WORD

FEATURES_VERSION = 2
"""Raise this only when terms, their weights or their stems change so much that classifiers must be trained again."""

TERMS = 100
# Not the keyphrases' weights: features should not shift under a trained classifier when those are tuned.
SECTION_WEIGHTS = np.array([3.0, 2.0, 1.0])
OPENING_WORDS = 30
OPENING_BONUS = 0.5
PHRASE_WEIGHT = 0.7
"""A phrase's words are terms too, so it adds less than a word does."""
SHARED_BY = 3
"""A term in this many articles gets half the weight of one in very many."""
MIN_GRAM_FREQUENCY = 3
WEIGHT_DECIMALS = 4


def terms(document: Document, marks: Ints, corpus: Corpus | None) -> list[list[tuple[str, float]]]:
    """Return each article's best terms, with weights whose squares add up to one.

    Linear models take the weights as they are, and learn best when no few terms outweigh the rest: hence the roots.
    """
    # A stoplist learnt without categories may hold a telling word, so learnt words count like any other.
    usable = marks <= LEARNT
    starts = (usable.nonzero()[0], *gram_starts(document, usable, marks != NOT_A_WORD))
    found = np.concatenate([grams[at] for grams, at in zip(document.ngrams(3), starts, strict=True)])
    places = np.concatenate(starts)
    same = group(document.owner[places], found)
    earliest = same.firsts
    first = places[earliest]
    length = 1 + (earliest >= len(starts[0])) + (earliest >= len(starts[0]) + len(starts[1]))
    single = length == 1

    sections = document.section[places[same.order]]
    counted = SECTION_WEIGHTS[sections]
    summed = np.add.reduceat(counted, same.bounds[:-1])
    weight = np.sqrt(summed)
    weight *= 1 + OPENING_BONUS * np.exp(-document.position[first] / OPENING_WORDS)
    weight *= np.where(single, 1, PHRASE_WEIGHT)
    worthy = single | (same.sizes > 1)
    if corpus:
        statistics = corpus.statistics
        counts = statistics.phrases(found[earliest], length)
        weight *= _worth(counts[0], counts[1], corpus.articles)
        worthy |= counts[0] >= MIN_GRAM_FREQUENCY + statistics.noise[1]

    kept = worthy.nonzero()[0]
    ranges = document.ranges(document.owner[first[kept]])
    kept = np.concatenate([kept[own][(-weight[kept[own]]).argsort(kind="stable")[:TERMS]] for own in ranges])
    first, best = first[kept], weight[kept]
    owner = document.owner[first]
    shares = (best / np.sqrt(np.bincount(owner, best * best))[owner]).round(WEIGHT_DECIMALS).tolist()
    listed = list(zip(_spellings(document, first, length[kept]), shares, strict=True))
    return [listed[own] for own in document.ranges(owner)]


def _spellings(document: Document, first: Ints, length: Ints) -> list[str]:
    words = document.lines(within(first, first + length)).split("\n")[:-1]
    stems = list(map(document.language.stems.__getitem__, words))
    starts = (length.cumsum() - length).tolist()
    spellings = list(map(stems.__getitem__, starts))
    for term in (length > 1).nonzero()[0].tolist():
        spellings[term] = " ".join(stems[starts[term] : starts[term] + length.item(term)])
    return spellings


def _worth(frequency: Floats, repeated: Floats, articles: int) -> Floats:
    """A subject is repeated by the articles that name it, and is in enough of them to learn from, but not in all."""
    frequency = np.maximum(frequency, 1)
    repetition = (np.minimum(repeated, frequency) + 1) / (frequency + 5)
    rarity = np.log1p(max(articles, 1) / frequency)
    worth: Floats = np.sqrt(repetition) * frequency / (frequency + SHARED_BY) * rarity
    return worth
