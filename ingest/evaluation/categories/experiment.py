"""Cross-validation with the stoplist learnt inside each training fold."""

from collections.abc import Callable, Iterator
from functools import cache
from statistics import fmean, pstdev
from typing import NamedTuple

import numpy as np

from ingest.article.model import Article
from ingest.evaluation.categories.classifiers import accuracies, count_matrix
from ingest.evaluation.categories.labels import Labelled, held_out
from ingest.keyphrases.extractor import Extractor
from ingest.keyphrases.options import KeyphraseOptions
from ingest.keyphrases.rake import Rake
from ingest.keyphrases.results import Keyphrase
from ingest.keyphrases.stoplists import Stoplists
from ingest.keyphrases.tagger import tagged
from ingest.keyphrases.textrank import TextRank
from ingest.stoplist.corpus import Corpus
from ingest.stoplist.tally import tallies_of
from ingest.text.arrays import Bools, Hashes, Ints, hashes
from ingest.text.batches import in_batches
from ingest.text.document import Document
from ingest.text.stopwords import CONTENT


class Accuracy(NamedTuple):
    """Percentages: the mean over all folds, and the standard deviation between folds."""

    stoplist: str
    svm: float
    bayes: float
    svm_sd: float
    bayes_sd: float


class Experiment:
    """Articles are tokenised and tagged once, and each is analysed once for each way that a stoplist cuts it."""

    def __init__(
        self, data: Labelled, options: KeyphraseOptions, folds: int, repeats: int, whole_phrases: bool
    ) -> None:
        self.data, self.whole_phrases = data, whole_phrases
        self.tests = list(held_out(data.labels, folds, repeats))
        self.documents = [Document(article) for article in data.articles]
        self.tallies = tallies_of(data.articles)
        self.tagged = [tagged(document, options.tagger) for document in self.documents]
        stoplists = Stoplists(options.stoplist)
        self.fixed_list = "file" if options.stoplist else "standard"
        self.marks: list[list[Ints]] = [[stoplists.mark(document, None)] for document in self.documents]
        """Each article's distinct marks; the first are by the fixed list."""
        self.learnt_marks: list[list[int]] = []
        """For each fold, which of its marks each article gets from the learnt list."""

    def learn_stoplists(self) -> Iterator[None]:
        """Yield after each fold. A stoplist file is used alone, so with one there is nothing to learn."""
        known = [{own[0].tobytes(): 0} for own in self.marks]
        for test in self.tests if self.fixed_list == "standard" else ():
            corpora, chosen = self._corpora(test), []
            for document, own, numbers in zip(self.documents, self.marks, known, strict=True):
                marks = corpora[document.language.code].stopwords.mark(document)
                chosen.append(numbers.setdefault(marks.tobytes(), len(own)))
                if chosen[-1] == len(own):
                    own.append(marks)
            self.learnt_marks.append(chosen)
            yield

    def run(self, options: KeyphraseOptions) -> list[Accuracy]:
        if options.method == "ranked":
            return self._run_ranked(options)
        method = Rake(options) if options.method == "rake" else TextRank(options)

        @cache
        def bag(article: int, marks: int) -> Hashes:
            document = self.tagged[article]
            phrases, _, (order,), (keep,) = method.rank(document, self.marks[article][marks])
            best = order[:keep]
            if self.whole_phrases:
                return phrases.hashes[best]
            steps = np.arange(phrases.longest)
            places = (phrases.first[best, None] + steps)[steps < phrases.length[best, None]]
            places = places[self.marks[article][marks][places] == CONTENT]
            words: Hashes = (document.stem if options.stem else document.word)[places]
            return words

        fixed = [bag(article, 0) for article in range(len(self.documents))]
        return self._score(lambda fold: [bag(*pair) for pair in enumerate(self.learnt_marks[fold])], fixed)

    def _run_ranked(self, options: KeyphraseOptions) -> list[Accuracy]:
        # The ranker also weighs the fold's statistics, so nothing carries over from one fold to the next.
        extractor = Extractor(options)

        @cache
        def document_of(*articles: Article) -> Document:
            return tagged(Document(*articles), options.tagger)

        def bags(corpora: dict[str, Corpus]) -> list[Hashes]:
            def keyphrases(batch: list[Article]) -> list[list[Keyphrase]]:
                document = document_of(*batch)
                corpus = corpora.get(document.language.code)
                return extractor.keyphrases(document, corpus, extractor.mark(document, corpus))

            keys = ([found.key for found in listed] for listed in in_batches(keyphrases, self.data.articles))
            return [hashes(own if self.whole_phrases else " ".join(own).split()) for own in keys]

        return self._score(lambda fold: bags(self._corpora(self.tests[fold])), bags({}))

    def _score(self, learnt: Callable[[int], list[Hashes]], fixed: list[Hashes]) -> list[Accuracy]:
        labels, counts = self.data.labels, count_matrix(fixed)
        scores = {
            "corpus": [
                accuracies(count_matrix(learnt(n)), labels, self.tests[n]) for n in range(len(self.learnt_marks))
            ],
            self.fixed_list: [accuracies(counts, labels, test) for test in self.tests],
        }
        return [_summary(name, folds) for name, folds in scores.items() if folds]

    def _corpora(self, test: Bools) -> dict[str, Corpus]:
        training: dict[str, list[bytes]] = {document.language.code: [] for document in self.documents}
        for article in np.flatnonzero(~test):
            training[self.documents[article].language.code].append(self.tallies[article])
        return {code: Corpus.from_tallies(code, tallies) for code, tallies in training.items()}


def _summary(stoplist: str, folds: list[tuple[float, float]]) -> Accuracy:
    svm, bayes = zip(*folds, strict=True)
    figures = fmean(svm), fmean(bayes), pstdev(svm), pstdev(bayes)
    return Accuracy(stoplist, *(round(figure, 2) for figure in figures))
