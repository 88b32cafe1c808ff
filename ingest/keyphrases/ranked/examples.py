"""Turns labelled articles into rows of features, each article under several conditions."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ingest.article.model import Article
from ingest.keyphrases.gold import Labelled, match_key, match_keys
from ingest.keyphrases.options import KeyphraseOptions
from ingest.keyphrases.ranked.candidates import Candidates
from ingest.keyphrases.ranked.reading import Reading, read
from ingest.keyphrases.stoplists import Stoplists
from ingest.stoplist.corpus import Corpus
from ingest.stoplist.tally import tally
from ingest.text.arrays import Bools
from ingest.text.document import Document
from ingest.text.frequencies import NO_LIST

VIEWS = 3
SMALL_CORPUS = (5, 60)
WITHOUT_CLASSES = 0.25
WITHOUT_FREQUENCIES = 0.06
WITH_LEAD = 0.7
MIN_LEAD, MAX_LEAD = 40, 400
NO_MATCH = "no gold keyphrase occurs in its article as a candidate, so there is nothing to learn from"


class Example(NamedTuple):
    reading: Reading
    gold: frozenset[str]

    def labels(self, candidates: Candidates) -> Bools:
        return matching(self.reading.document, candidates, self.gold)


def matching(document: Document, candidates: Candidates, gold: frozenset[str]) -> Bools:
    """Say which candidates are gold keyphrases."""
    spans = zip(candidates.first.tolist(), (candidates.first + candidates.length).tolist(), strict=True)
    return np.array([match_key(document.written(*span), document.language) in gold for span in spans], bool)


def by_language(items: Sequence[Labelled]) -> dict[str, list[Labelled]]:
    groups = defaultdict(list)
    for item in items:
        groups[item.article.language].append(item)
    return groups


def corpus_of(items: Sequence[Labelled]) -> Corpus:
    """Count articles of one language."""
    tallies = (tally(Document(article), article) for article, _ in items)
    return Corpus.from_tallies(items[0].article.language, tallies)


def plain_examples(items: Sequence[Labelled], options: KeyphraseOptions) -> Iterator[Example]:
    """Yield each article, all of one language, with the statistics of them all, as `extract` would have."""
    corpus, stoplists = corpus_of(items), Stoplists(options.stoplist)
    for article, keyphrases in items:
        yield _example(Document(article), keyphrases, corpus, options, stoplists)


def varied_examples(items: Sequence[Labelled], options: KeyphraseOptions) -> Iterator[Example]:
    """Yield each article `VIEWS` times: with the whole corpus, a small one and none.

    The last two also vary what the sets hold constant: whether there is a lead, a word bank and a frequency list.
    """
    yield from plain_examples(items, options)
    chance, stoplists = random.Random(0), Stoplists(options.stoplist)
    rest = chance.sample(items, len(items))
    while rest:
        size = chance.randint(*SMALL_CORPUS)
        batch, rest = rest[:size], rest[size:]
        for corpus in (corpus_of(batch), None):
            for article, keyphrases in batch:
                document = Document(_with_lead(article) if chance.random() < WITH_LEAD else article)
                if (luck := chance.random()) < WITHOUT_CLASSES:
                    document.classes = np.zeros_like(document.classes)
                if luck < WITHOUT_FREQUENCIES:
                    document.commonness = np.full_like(document.commonness, NO_LIST)
                yield _example(document, keyphrases, corpus, options, stoplists)


def _with_lead(article: Article) -> Article:
    """Make the body's first sentence the lead, if there is none."""
    ends = [article.body.find(mark, MIN_LEAD, MAX_LEAD) + 1 for mark in ("\n\n", ". ")]
    if article.lead or not any(ends):
        return article
    end = min(filter(None, ends))
    return replace(article, lead=article.body[:end], body=article.body[end:])


def _example(
    document: Document, gold: Sequence[str], corpus: Corpus | None, options: KeyphraseOptions, stoplists: Stoplists
) -> Example:
    reading = read(document, stoplists.mark(document, corpus), corpus, options)
    return Example(reading, frozenset(match_keys(gold, document.language)))
