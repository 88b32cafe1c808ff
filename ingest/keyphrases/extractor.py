"""The keyphrases of a text, by the method, stoplist and model that the options name."""

from dataclasses import astuple, replace
from hashlib import blake2b

from ingest.article.model import Article
from ingest.keyphrases.options import KeyphraseOptions
from ingest.keyphrases.rake import Rake
from ingest.keyphrases.ranked import model
from ingest.keyphrases.ranked.ranker import Ranking, rank
from ingest.keyphrases.ranked.reading import read
from ingest.keyphrases.results import Keyphrase
from ingest.keyphrases.stoplists import Stoplists
from ingest.keyphrases.tagger import pipeline, tagged
from ingest.keyphrases.textrank import TextRank
from ingest.stoplist.aliases import NO_ALIASES, Aliases
from ingest.stoplist.corpus import Corpus
from ingest.stoplist.origin import origins_of
from ingest.text.arrays import Ints
from ingest.text.document import Document
from ingest.text.language import language
from ingest.text.stopwords import standard_stopwords
from ingest.text.word_classes import languages_with_classes

REVISION = 2
"""Raise this with any change to the code or the word lists that alters results: it marks stored articles as stale."""


class Extractor:
    """Reads the stoplist and model files at once, so that a bad one fails before any work starts."""

    def __init__(self, options: KeyphraseOptions) -> None:
        self.options = options
        self._stoplists = Stoplists(options.stoplist)
        self._method: Rake | TextRank | None = None
        self._model: model.Model | None = None
        model_digest = ""
        if options.method != "ranked":
            self._method = Rake(options) if options.method == "rake" else TextRank(options)
        else:
            self._model, model_digest = model.load(options.model or model.SHIPPED)

        # Files count by what they hold, so that two machines agree wherever each keeps them.
        words = None if self._stoplists.words is None else sorted(self._stoplists.words)
        settings = replace(options, stoplist=None, model=None, weights=_floats(options.weights))
        digest = blake2b(repr((astuple(settings), words, model_digest)).encode(), digest_size=4).hexdigest()
        self.version = f"{options.method}-{REVISION}-{digest}"

    def preload(self) -> None:
        """Load what is otherwise loaded on first use, so that forked workers share it."""
        for code in languages_with_classes():
            standard_stopwords(language(code))
            Document(Article("", "", "word", code))
        if self.options.tagger:
            pipeline(self.options.tagger)
        self.explain(Article("Pier vote", "", "The council votes on the pier.", "en"))

    def mark(self, document: Document, corpus: Corpus | None) -> Ints:
        """Say which words are stopwords, by the list that applies."""
        return self._stoplists.mark(document, corpus)

    def keyphrases(self, document: Document, corpus: Corpus | None, marks: Ints) -> list[list[Keyphrase]]:
        """Return each article's. `marks` are from `mark`."""
        found: list[list[Keyphrase]] = [[] for _ in document.articles]
        if self._method and len(document):
            found = self._method.keyphrases(tagged(document, self.options.tagger), marks, _aliases(corpus))
        elif ranking := self.ranking(document, corpus, marks):
            found = ranking.keyphrases()
        return [[] if unreadable else own for own, unreadable in zip(found, document.unsegmented, strict=True)]

    def explain(self, article: Article, corpus: Corpus | None = None) -> list[dict[str, object]]:
        """Say for each keyphrase, best first, how it got its score."""
        document = Document(article)
        if not len(document) or document.unsegmented.item():
            return []
        marks = self.mark(document, corpus)
        if self._method:
            return self._method.explain(tagged(document, self.options.tagger), marks, _aliases(corpus))
        ranking = self.ranking(document, corpus, marks)
        return ranking.explain() if ranking else []

    def ranking(self, document: Document, corpus: Corpus | None, marks: Ints) -> Ranking | None:
        """Return the model's view of the candidates; None if there is no model, or nothing to rank."""
        if self._model is None or not len(document):
            return None
        return rank(self._model, read(document, marks, corpus, self.options, origins_of(document.articles)))


def _aliases(corpus: Corpus | None) -> Aliases:
    return corpus.aliases if corpus else NO_ALIASES


def _floats(weights: tuple[float, float, float]) -> tuple[float, float, float]:
    return float(weights[0]), float(weights[1]), float(weights[2])
