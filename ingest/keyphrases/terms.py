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


def terms(document: Document, marks: Ints, corpus: Corpus | None) -> list[Term]:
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
        statistics = corpus.statistics
        counts = statistics.phrases(hashes, length)
        weight *= _worth(counts[0], counts[1], corpus.articles)
        worthy |= counts[0] >= MIN_GRAM_FREQUENCY + statistics.noise[1]

    kept = worthy.nonzero()[0]
    kept = kept[(-weight[kept]).argsort(kind="stable")[:TERMS]]
    best = weight[kept]
    shares = (best / np.sqrt(best @ best)).round(6).tolist()
    return list(map(Term, _keys(document, first[kept], length[kept]), shares))


def _keys(document: Document, first: Ints, length: Ints) -> list[str]:
    text, fold, stem = document.text, document.language.fold, document.language.stem
    spans = zip(
        *(column.tolist() for column in (first, length, document.start[first], document.end[first])), strict=True
    )
    # Most terms are single words, for which this is several times quicker than `Document.key`.
    return [stem(fold(text[start:end])) if size == 1 else document.key(at, at + size) for at, size, start, end in spans]


def _worth(frequency: Floats, repeated: Floats, articles: int) -> Floats:
    """A subject is repeated by the articles that name it, and is in enough of them to learn from, but not in all."""
    frequency = np.maximum(frequency, 1)
    repetition = (np.minimum(repeated, frequency) + 1) / (frequency + 5)
    rarity = np.log1p(max(articles, 1) / frequency)
    worth: Floats = repetition**1.5 * frequency / (frequency + SHARED_BY) * rarity**0.25
    return worth
