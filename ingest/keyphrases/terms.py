"""Terms for classifiers: the stemmed 1- to 3-grams that mark an article's subject and that other articles share."""

import numpy as np

from ingest.keyphrases.results import Term
from ingest.stoplist.corpus import Corpus
from ingest.stoplist.tally import gram_starts
from ingest.text.arrays import Floats, Ints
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


def terms(document: Document, marks: Ints, corpus: Corpus | None) -> list[Term]:
    """Return the best terms, with weights whose squares add up to one.

    Linear models take the weights as they are, and learn best when no few terms outweigh the rest: hence the roots.
    """
    # A stoplist learnt without categories may hold a telling word, so learnt words count like any other.
    usable = marks <= LEARNT
    starts = (usable.nonzero()[0], *gram_starts(document, usable, marks != NOT_A_WORD))
    found = np.concatenate([grams[at] for grams, at in zip(document.ngrams(3), starts, strict=True)])
    if not len(found):
        return []
    hashes, earliest, ids = np.unique(found, return_index=True, return_inverse=True)
    places = np.concatenate(starts)
    first = places[earliest]
    length = 1 + (earliest >= len(starts[0])) + (earliest >= len(starts[0]) + len(starts[1]))
    single = length == 1

    weight = np.sqrt(np.bincount(ids, SECTION_WEIGHTS[document.section[places]]))
    weight *= 1 + OPENING_BONUS * np.exp(-first / OPENING_WORDS)
    weight[~single] *= PHRASE_WEIGHT
    worthy = single | (np.bincount(ids) > 1)
    if corpus:
        statistics = corpus.statistics
        counts = statistics.phrases(hashes, length)
        weight *= _worth(counts[0], counts[1], corpus.articles)
        worthy |= counts[0] >= MIN_GRAM_FREQUENCY + statistics.noise[1]

    kept = worthy.nonzero()[0]
    kept = kept[(-weight[kept]).argsort(kind="stable")[:TERMS]]
    best = weight[kept]
    shares = (best / np.sqrt(best @ best)).round(WEIGHT_DECIMALS).tolist()
    return list(map(Term._make, zip(_spellings(document, first[kept], length[kept]), shares, strict=True)))


def _spellings(document: Document, first: Ints, length: Ints) -> list[str]:
    text, stems = document.text, document.language.stems
    spans = zip(document.start[first].tolist(), document.end[first].tolist(), strict=True)
    spellings = [stems[text[start:end]] for start, end in spans]
    for term in (length > 1).nonzero()[0].tolist():
        at = first.item(term)
        spellings[term] = " ".join(map(document.language.stem, document.folded(at, at + length.item(term))))
    return spellings


def _worth(frequency: Floats, repeated: Floats, articles: int) -> Floats:
    """A subject is repeated by the articles that name it, and is in enough of them to learn from, but not in all."""
    frequency = np.maximum(frequency, 1)
    repetition = (np.minimum(repeated, frequency) + 1) / (frequency + 5)
    rarity = np.log1p(max(articles, 1) / frequency)
    worth: Floats = np.sqrt(repetition) * frequency / (frequency + SHARED_BY) * rarity
    return worth
