"""Terms for classifiers: the stemmed 1- to 3-grams that mark an article's subject and that other articles share."""

import numpy as np

from ingest.keyphrases.results import Term
from ingest.stoplist.corpus import Corpus
from ingest.stoplist.tally import gram_starts
from ingest.text.arrays import Floats, Ints
from ingest.text.document import Document
from ingest.text.stopwords import LEARNT, NOT_A_WORD

TERMS = 20
# Not the keyphrases' weights: features should not shift under a trained classifier when those are tuned.
SECTION_WEIGHTS = np.array([6.0, 2.0, 1.0])
OPENING_WORDS = 30
SHARED_BY = 8
"""A term in this many articles gets half the weight of one in very many."""
MIN_GRAM_FREQUENCY = 3


def terms(document: Document, marks: Ints, corpus: Corpus | None, options: object = None) -> list[Term]:
    """Return the best terms, with weights whose squares add up to one."""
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

    weight = np.bincount(ids, SECTION_WEIGHTS[document.section[places]]) ** 0.7 * (1 + np.exp(-first / OPENING_WORDS))
    # A stoplist learnt without categories may hold a telling word, so learnt words are only held back.
    weight[np.maximum(marks[first], marks[first + length - 1]) == LEARNT] /= 2
    worthy = single | (np.bincount(ids) > 1)
    if corpus:
        frequency, repeated = counts = np.empty((2, len(hashes)))
        counts[:, single] = corpus.statistics.stems(hashes[single])[:2]
        counts[:, ~single] = corpus.statistics.grams(hashes[~single])
        weight *= _worth(frequency, repeated, corpus.articles)
        worthy |= frequency >= MIN_GRAM_FREQUENCY + corpus.statistics.noise[1]

    kept = worthy.nonzero()[0]
    best = kept[np.lexsort((first[kept], -weight[kept]))[:TERMS]]
    weights = (weight[best] / np.sqrt(np.square(weight[best]).sum())).round(6)
    rows = zip(first[best].tolist(), length[best].tolist(), weights.tolist(), strict=True)
    return [Term(document.key(start, start + size), share) for start, size, share in rows]


def _worth(frequency: Floats, repeated: Floats, articles: int) -> Floats:
    """A subject is repeated by the articles that name it, and is in enough of them to learn from, but not in all."""
    frequency = np.maximum(frequency, 1)
    repetition = (np.minimum(repeated, frequency) + 1) / (frequency + 5)
    rarity = np.log1p(max(articles, 1) / frequency)
    worth: Floats = repetition**1.5 * frequency / (frequency + SHARED_BY) * rarity**0.25
    return worth
