"""The vocabulary and the topics, which are learnt from labelled and unlabelled articles alike."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import linalg, sparse

from ingest.labels.bag import Bag
from ingest.labels.vectors import TINY, Matrix, Topics, Vocabulary
from ingest.text.arrays import Floats

MAX_WEIGHTS = 40_000_000
"""Stems times labels: a model takes about this many bytes in each process."""
MAX_STEMS = 100_000
MIN_ARTICLES_A_STEM = 2
MAX_TOPICS = 128
MIN_TOPICS = 12
ARTICLES_A_TOPIC = 8
TOPIC_SAMPLE = 10_000
POWER_ITERATIONS = 2
SPARE_TOPICS = 16
SHORTEST_SHARE = 0.6
"""Of the median article's projection."""


class Rows(NamedTuple):
    """Articles as the linear model sees them."""

    stems: sparse.csr_array
    topics: Floats


class Space(NamedTuple):
    vocabulary: Vocabulary
    topics: Topics

    def rows(self, bags: Sequence[Bag]) -> Rows:
        stems = _stem_rows(self.vocabulary, bags)
        projections = self._project(stems)
        return Rows(stems, projections * self.topics.stretch(projections))

    def directions(self, bags: Sequence[Bag]) -> Floats:
        return self.topics.direction(self._project(_stem_rows(self.vocabulary, bags)))

    def _project(self, stems: sparse.csr_array) -> Floats:
        projections: Floats = stems @ self.topics.of_stems.rows(np.arange(stems.shape[1]))
        return projections


def learn_space(bags: Sequence[Bag], labels: int) -> Space:
    vocabulary = _vocabulary(bags, min(MAX_STEMS, MAX_WEIGHTS // labels))
    sample = bags[:: -(-len(bags) // TOPIC_SAMPLE)]
    return Space(vocabulary, _topics(_stem_rows(vocabulary, sample), [bag.language for bag in sample]))


def _vocabulary(bags: Sequence[Bag], size: int) -> Vocabulary:
    keys, articles = np.unique(np.concatenate([bag.stems["key"] for bag in bags]), return_counts=True)
    kept = np.sort((-articles).argsort(kind="stable")[:size])
    kept = kept[articles[kept] >= min(MIN_ARTICLES_A_STEM, int(articles.max()))]
    rarity = 1 + np.log((len(bags) + 1) / (np.append(articles[kept], articles[kept].min()) + 1))
    return Vocabulary(keys[kept], rarity.astype(np.float32))


def _stem_rows(vocabulary: Vocabulary, bags: Sequence[Bag]) -> sparse.csr_array:
    rows, weights = zip(*map(vocabulary.words, bags), strict=True)
    starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    parts = (np.concatenate(weights), np.concatenate(rows, dtype=np.int32), starts)
    return sparse.csr_array(parts, shape=(len(bags), len(vocabulary.keys)))


def _topics(stems: sparse.csr_array, languages: list[str]) -> Topics:
    """A randomised singular value decomposition (Halko et al., 2011), without what a language's articles all share."""
    count = min(MAX_TOPICS, max(MIN_TOPICS, stems.shape[0] // ARTICLES_A_TOPIC))
    in_language = np.array(languages)[:, None] == np.unique(languages)
    common = linalg.qr(stems.T @ in_language.astype(np.float32), mode="economic")[0]

    def gather(of_articles: Floats) -> Floats:
        of_stems: Floats = stems.T @ of_articles
        of_stems -= common @ (common.T @ of_stems)
        return of_stems

    basis: Floats = np.random.default_rng(0).standard_normal((stems.shape[0], count + SPARE_TOPICS), np.float32)
    for _ in range(POWER_ITERATIONS + 1):
        basis = linalg.qr(stems @ gather(basis), mode="economic")[0]
    of_stems, strengths, _ = linalg.svd(gather(basis), full_matrices=False)
    of_stems, strengths = of_stems[:, :count], strengths[:count]
    shortest = SHORTEST_SHARE * np.median(linalg.norm(stems @ of_stems, axis=1)) + TINY
    return Topics(Matrix.of(of_stems), strengths, np.array(shortest, np.float32))
