"""Turns labelled articles into rows of features, each article under several conditions."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ingest.article.model import Article
from ingest.keyphrases.gold import Labelled, match_key, match_keys
from ingest.keyphrases.options import KeyphraseOptions
from ingest.keyphrases.ranked.candidates import Candidates
from ingest.keyphrases.ranked.reading import Reading, read
from ingest.keyphrases.stoplists import Stoplists
from ingest.stoplist.corpus import Corpus
from ingest.stoplist.origin import origins_of
from ingest.stoplist.tally import tallies_of
from ingest.text.arrays import Bools
from ingest.text.document import Document
from ingest.text.frequencies import NO_LIST

VIEWS = 3
SMALL_CORPUS = (5, 60)
MIDDLING_CORPUS = (100, 800)
SMALL_WITH_TAGS = 0.4
WITHOUT_CLASSES = 0.25
WITHOUT_FREQUENCIES = 0.06
OTHER_LEAD = 0.4
MIN_LEAD, MAX_LEAD = 40, 400
NO_MATCH = "no gold keyphrase occurs in its article as a candidate, so there is nothing to learn from"
_match_key = lru_cache(maxsize=100_000)(match_key)


class Example(NamedTuple):
    reading: Reading
    gold: frozenset[str]

    def labels(self, candidates: Candidates) -> Bools:
        return matching(self.reading.document, candidates, self.gold)


def matching(document: Document, candidates: Candidates, gold: frozenset[str]) -> Bools:
    """Say which candidates are gold keyphrases."""
    starts = document.start[candidates.first].tolist()
    ends = document.end[candidates.first + candidates.length - 1].tolist()
    keys = (_match_key(document.text[start:end], document.language) for start, end in zip(starts, ends, strict=True))
    return np.array([key in gold for key in keys], bool)


def by_language(items: Sequence[Labelled]) -> dict[str, list[Labelled]]:
    groups = defaultdict(list)
    for item in items:
        groups[item.article.language].append(item)
    return groups


def corpus_of(items: Sequence[Labelled]) -> Corpus:
    """Count articles of one language."""
    return Corpus.from_tallies(items[0].article.language, tallies_of(article for article, _ in items))


def plain_examples(items: Sequence[Labelled], options: KeyphraseOptions) -> Iterator[Example]:
    """Yield each article, all of one language, with the statistics of them all, as `extract` would have."""
    corpus, stoplists = corpus_of(items), Stoplists(options.stoplist)
    for article, keyphrases in items:
        if len(document := Document(article)):
            yield Example(_read(document, article, corpus, options, stoplists), _keys(keyphrases, document))


def varied_examples(items: Sequence[Labelled], options: KeyphraseOptions) -> Iterator[Example]:
    """Yield each article `VIEWS` times: in a corpus whose publishers tag as the gold does, in one with no tags, and in
    a small one or none.

    The last view also varies what the sets hold constant: whether there is a word bank and a frequency list.
    """
    chance, stoplists = random.Random(0), Stoplists(options.stoplist)
    articles = [replace(article, tags=keyphrases) for article, keyphrases in items]
    tallies = tallies_of(articles)

    def corpora(sizes: tuple[int, int]) -> Iterator[tuple[Corpus, list[int]]]:
        rest = chance.sample(range(len(items)), len(items))
        while rest:
            size = chance.randint(*sizes)
            batch, rest = rest[:size], rest[size:]
            yield Corpus.from_tallies(articles[0].language, (tallies[at] for at in batch)), batch

    whole = Corpus.from_tallies(articles[0].language, tallies)
    for corpus, batch in corpora(MIDDLING_CORPUS):
        for at in batch:
            if len(document := Document(_with_or_without_lead(articles[at], chance))):
                gold = _keys(items[at].keyphrases, document)
                one, other = chance.sample((whole, corpus), 2)
                yield Example(_read(document, articles[at], one, options, stoplists), gold)
                yield Example(_read(document, articles[at], other, options, stoplists)._replace(tags=None), gold)
    for corpus, batch in corpora(SMALL_CORPUS):
        for at in batch:
            if len(document := _varied(articles[at], chance)):
                reading = _read(document, articles[at], corpus if chance.random() < 0.5 else None, options, stoplists)
                tags = reading.tags if chance.random() < SMALL_WITH_TAGS else None
                yield Example(reading._replace(tags=tags), _keys(items[at].keyphrases, document))


def _varied(article: Article, chance: random.Random) -> Document:
    document = Document(_with_or_without_lead(article, chance))
    if (luck := chance.random()) < WITHOUT_CLASSES:
        document.classes = np.zeros_like(document.classes)
    if luck < WITHOUT_FREQUENCIES:
        document.commonness = np.full_like(document.commonness, NO_LIST)
    return document


def _with_or_without_lead(article: Article, chance: random.Random) -> Article:
    """Now and then, move a lead into the body or take one out of it, lest having one tell the sets apart."""
    if chance.random() >= OTHER_LEAD:
        return article
    if article.lead:
        return replace(article, lead="", body=f"{article.lead}\n\n{article.body}")
    ends = [article.body.find(mark, MIN_LEAD, MAX_LEAD) + 1 for mark in ("\n\n", ". ")]
    if not any(ends):
        return article
    end = min(filter(None, ends))
    return replace(article, lead=article.body[:end], body=article.body[end:])


def _read(
    document: Document, article: Article, corpus: Corpus | None, options: KeyphraseOptions, stoplists: Stoplists
) -> Reading:
    return read(document, stoplists.mark(document, corpus), corpus, options, origins_of([article]))


def _keys(gold: Sequence[str], document: Document) -> frozenset[str]:
    return frozenset(match_keys(gold, document.language))
