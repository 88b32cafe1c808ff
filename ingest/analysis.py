"""The one function that analyses an article. It needs no database: what the corpus has taught is passed in."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ingest.article.model import Article
from ingest.keyphrases.extractor import Extractor
from ingest.keyphrases.results import Keyphrase, Term
from ingest.keyphrases.terms import terms
from ingest.labels.classifier import Classifier, Verdict, classify
from ingest.stoplist.corpus import Corpus
from ingest.stoplist.tally import tally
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


class Tokenised:
    """An article with the part of its analysis that needs no corpus. `extract` makes its corpus of these tallies."""

    def __init__(self, article: Article) -> None:
        self.article = article
        self.document = Document(article)
        self.tally = tally(self.document, article)


@dataclass(frozen=True, slots=True)
class Analysis:
    keyphrases: list[Keyphrase]
    terms: list[Term]
    tally: bytes
    """The article's share of the corpus counts."""
    note: str = ""
    """Why there are no keyphrases, when there are none."""
    labels: tuple[Verdict, ...] = ()


def analyse(article: Article | Tokenised, extractor: Extractor, knowledge: Knowledge = NO_KNOWLEDGE) -> Analysis:
    tokenised = article if isinstance(article, Tokenised) else Tokenised(article)
    document, corpus = tokenised.document, knowledge.corpus
    labels = classify(document, knowledge.classifiers)
    if document.unsegmented:
        return Analysis([], [], tokenised.tally, UNSEGMENTED, labels)
    if not len(document):
        return Analysis([], [], tokenised.tally, NO_CANDIDATES, labels)
    marks = extractor.mark(document, corpus)
    keyphrases = extractor.keyphrases(tokenised.article, document, corpus, marks)
    note = "" if keyphrases else NO_CANDIDATES
    return Analysis(keyphrases, terms(document, marks, corpus), tokenised.tally, note, labels)
