"""The one function that analyses articles. It needs no database: what the corpus has taught is passed in."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ingest.article.model import Article
from ingest.keyphrases.extractor import Extractor
from ingest.keyphrases.results import Keyphrase
from ingest.keyphrases.terms import terms
from ingest.labels.classifier import Classifier, Verdict, classify
from ingest.stoplist.corpus import Corpus
from ingest.stoplist.counts import Counts
from ingest.stoplist.tally import tallies
from ingest.text.batches import in_batches
from ingest.text.document import Document

UNSEGMENTED = "unsupported script: it has no spaces between words"
NO_CANDIDATES = "no candidates: the text is empty, or the stoplist and the options leave no phrase"


class Knowledge(NamedTuple):
    """What the corpus of an article's language has taught."""

    corpus: Corpus | None = None
    stoplist_version: int | None = None
    provisional: bool = True
    """The language has no statistics yet, so the article is to be analysed again once it has."""
    classifiers: Sequence[Classifier] = ()


NO_KNOWLEDGE = Knowledge()


def knowledge_of(counts: Counts) -> Knowledge:
    """An article alone is no corpus: it says nothing of what is common."""
    return Knowledge(Corpus.from_counts(counts)) if counts.articles > 1 else NO_KNOWLEDGE


class Tokenised:
    """A batch of articles with the part of their analysis that needs no corpus. `extract` counts these tallies."""

    def __init__(self, articles: Iterable[Article]) -> None:
        self.document = Document(*articles)
        self.tallies = tallies(self.document)


@dataclass(frozen=True, slots=True)
class Analysis:
    keyphrases: list[Keyphrase]
    terms: list[tuple[str, float]]
    """Each with its weight."""
    tally: bytes
    """The article's share of the corpus counts."""
    note: str = ""
    """Why there are no keyphrases, when there are none."""
    labels: tuple[Verdict, ...] = ()


def analyse_batch(tokenised: Tokenised, extractor: Extractor, knowledge: Knowledge = NO_KNOWLEDGE) -> list[Analysis]:
    """Return each article's analysis, which is the same in any batch."""
    document, corpus = tokenised.document, knowledge.corpus
    marks = extractor.mark(document, corpus)
    parts = zip(
        extractor.keyphrases(document, corpus, marks),
        terms(document, marks, corpus),
        tokenised.tallies,
        classify(document, knowledge.classifiers),
        document.unsegmented,
        strict=True,
    )
    return [
        Analysis([], [], tally, UNSEGMENTED, labels)
        if unsegmented
        else Analysis(keyphrases, own_terms, tally, "" if keyphrases else NO_CANDIDATES, labels)
        for keyphrases, own_terms, tally, labels, unsegmented in parts
    ]


def analyse(article: Article, extractor: Extractor, knowledge: Knowledge = NO_KNOWLEDGE) -> Analysis:
    return analyse_batch(Tokenised([article]), extractor, knowledge)[0]


def analyse_together(articles: Sequence[Article], extractor: Extractor) -> list[Analysis]:
    """Analyse articles in any languages against the corpus that they make up themselves, as `extract` does."""
    tokenised: dict[tuple[Article, ...], Tokenised] = {}
    by_language: dict[str, list[bytes]] = {}
    knowledge: dict[str, Knowledge] = {}

    def count(batch: list[Article]) -> list[bytes]:
        tokenised[tuple(batch)] = Tokenised(batch)
        return tokenised[tuple(batch)].tallies

    def rank(batch: list[Article]) -> list[Analysis]:
        return analyse_batch(tokenised[tuple(batch)], extractor, knowledge[batch[0].language])

    for article, tally in zip(articles, in_batches(count, articles), strict=True):
        by_language.setdefault(article.language, []).append(tally)
    for language, own in by_language.items():
        knowledge[language] = knowledge_of(Counts.of(language, own))
    return in_batches(rank, articles)
