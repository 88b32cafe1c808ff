"""Turns labelled articles into rows of features, each article under several conditions."""

import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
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
from ingest.stoplist.counts import Counts
from ingest.stoplist.origin import origins_of
from ingest.stoplist.tally import tallies_of
from ingest.text.arrays import Bools
from ingest.text.batches import batches
from ingest.text.document import Document
from ingest.text.frequencies import NO_LIST

VIEWS = 3
SMALL_CORPUS = (5, 60)
MIDDLING_CORPUS = (100, 800)
WITH_SMALL_CORPUS = 0.5
SMALL_WITH_TAGS = 0.4
WITHOUT_CLASSES = 0.25
WITHOUT_FREQUENCIES = 0.06
OTHER_LEAD = 0.4
MIN_LEAD, MAX_LEAD = 40, 400
NO_MATCH = "no gold keyphrase occurs in its article as a candidate, so there is nothing to learn from"
_match_key = lru_cache(maxsize=100_000)(match_key)


class Example(NamedTuple):
    """A batch of articles, with each one's gold keyphrases."""

    reading: Reading
    gold: list[frozenset[str]]

    def labels(self, candidates: Candidates) -> Bools:
        return matching(candidates, self.gold)


class _View(NamedTuple):
    """What the ranker is told about an article."""

    corpus: Corpus | None
    with_tags: bool = True
    with_classes: bool = True
    with_frequencies: bool = True


class _Shown(NamedTuple):
    item: Labelled
    article: Article
    """The item's article, perhaps with another lead."""


def matching(candidates: Candidates, gold: Sequence[frozenset[str]]) -> Bools:
    """Say which candidates are gold keyphrases of their articles."""
    document = candidates.document
    starts = document.start[candidates.first].tolist()
    ends = document.end[candidates.first + candidates.length - 1].tolist()
    keys = (_match_key(document.text[start:end], document.language) for start, end in zip(starts, ends, strict=True))
    return np.array([key in gold[owner] for key, owner in zip(keys, candidates.owner.tolist(), strict=True)], bool)


def by_language(items: Sequence[Labelled]) -> dict[str, list[Labelled]]:
    groups = defaultdict(list)
    for item in items:
        groups[item.article.language].append(item)
    return groups


def counts_of(items: Sequence[Labelled]) -> Counts:
    """Count articles of one language."""
    return Counts.of(items[0].article.language, tallies_of(article for article, _ in items))


def plain_examples(items: Sequence[Labelled], options: KeyphraseOptions) -> Iterator[Example]:
    """Yield the articles, all of one language, with the statistics of them all, as `extract` would have."""
    corpus = Corpus.from_counts(counts_of(items))
    return _examples({_View(corpus): [_Shown(item, item.article) for item in items]}, options)


def varied_examples(items: Sequence[Labelled], options: KeyphraseOptions) -> Iterator[Example]:
    """Yield each article `VIEWS` times: in a corpus whose publishers tag as the gold does, in one with no tags, and in
    a small one or none.

    The last view also varies what the sets hold constant: whether there is a word bank and a frequency list.
    """
    chance, language = random.Random(0), items[0].article.language
    tallies = tallies_of(replace(article, tags=keyphrases) for article, keyphrases in items)

    def corpora(sizes: tuple[int, int]) -> Iterator[tuple[Corpus, list[_Shown]]]:
        rest = chance.sample(range(len(items)), len(items))
        while rest:
            size = chance.randint(*sizes)
            some, rest = rest[:size], rest[size:]
            shown = [_Shown(items[at], _with_or_without_lead(items[at].article, chance)) for at in some]
            yield Corpus.from_tallies(language, (tallies[at] for at in some)), shown

    whole = Corpus.from_tallies(language, tallies)
    for corpus, members in corpora(MIDDLING_CORPUS):
        views = defaultdict(list)
        for shown in members:
            one, other = chance.sample((whole, corpus), 2)
            views[_View(one)].append(shown)
            views[_View(other, with_tags=False)].append(shown)
        yield from _examples(views, options)
    for corpus, members in corpora(SMALL_CORPUS):
        views = defaultdict(list)
        for shown in members:
            luck, counts = chance.random(), corpus if chance.random() < WITH_SMALL_CORPUS else None
            with_tags = chance.random() < SMALL_WITH_TAGS
            views[_View(counts, with_tags, luck >= WITHOUT_CLASSES, luck >= WITHOUT_FREQUENCIES)].append(shown)
        yield from _examples(views, options)


def _examples(views: Mapping[_View, Sequence[_Shown]], options: KeyphraseOptions) -> Iterator[Example]:
    stoplists = Stoplists(options.stoplist)
    for view, shown in views.items():
        for batch in batches([each.article for each in shown]):
            document, items = Document(*(shown[at].article for at in batch)), [shown[at].item for at in batch]
            if not view.with_classes:
                document.classes = np.zeros_like(document.classes)
            if not view.with_frequencies:
                document.commonness = np.full_like(document.commonness, NO_LIST)
            # Another lead must not move an article to a part of the corpus that holds its own tags.
            origins = origins_of([item.article for item in items])
            reading = read(document, stoplists.mark(document, view.corpus), view.corpus, options, origins)
            gold = [frozenset(match_keys(item.keyphrases, document.language)) for item in items]
            yield Example(reading if view.with_tags else reading._replace(tags=None), gold)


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
