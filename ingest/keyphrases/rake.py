"""RAKE (Rose et al., 2010) with the section weights and the options of Lund's thesis (2011)."""

import numpy as np

from ingest.keyphrases.core import Runs, WordScores, find_runs
from ingest.keyphrases.method import DECIMALS, Method, Ranking, best_first, listing_of, summed
from ingest.keyphrases.phrases import Phrases
from ingest.keyphrases.results import Keyphrase
from ingest.keyphrases.tagger import Tags
from ingest.stoplist.aliases import Aliases
from ingest.text.arrays import Bools, Ints
from ingest.text.document import Document
from ingest.text.patterns import SPACE
from ingest.text.stopwords import CONTENT, FIXED, LEARNT


class Rake(Method):
    def rank(self, document: Document, marks: Ints) -> Ranking:
        return self._work(document, marks)[0]

    def keyphrases(self, document: Document, marks: Ints, aliases: Aliases) -> list[list[Keyphrase]]:
        ranking = self.rank(document, marks)
        return [list(chosen.values()) for chosen in ranking.listed(ranking.scores, aliases)]

    def explain(self, document: Document, marks: Ints, aliases: Aliases) -> list[dict[str, object]]:
        ranking, words, (heads, absorbed) = self._work(document, marks)
        phrases, listing = ranking.phrases, listing_of(ranking.phrases)
        own = summed(phrases, words.by(self.options.word_score))
        explanations: list[dict[str, object]] = []
        for at, found in ranking.listed(ranking.scores, aliases)[0].items():
            first = phrases.first.item(at)
            last = first + phrases.length.item(at)
            explanation = found._asdict()
            explanation["words"] = words.describe(document, first, last, self.options.word_score)
            members = [listing.keyphrase(member, own.item(member), 0) for member in absorbed[heads == at].tolist()]
            if members:
                explanation["absorbed"] = [{"phrase": member.phrase, "score": member.score} for member in members]
            explanations.append(explanation)
        return explanations

    def _work(self, document: Document, marks: Ints) -> tuple[Ranking, WordScores, Ints]:
        options, tags = self.options, Tags(document.classes, document.proper)
        content = marks == CONTENT
        if not options.proper_nouns:
            content &= ~tags.proper
        runs = short_runs(document, content, options.max_words)
        words = WordScores(document, runs, options.weights, options.stem)
        if options.trigrams:
            bridged = _trigrams(document, marks, words.run_length > 0, tags.proper, options.max_words)
            runs = Runs(*map(np.concatenate, zip(runs, bridged, strict=True)))
        phrases = Phrases(document, runs, options.stem)
        scores = summed(phrases, words.by(options.word_score))

        kept = np.ones(len(phrases), bool)
        if options.trigrams:
            kept = (phrases.count > 1) | (summed(phrases, content) == phrases.length)
        if options.nouns_only:
            kept &= phrases.any(_holds(phrases, tags.noun & content))
        absorbed: Ints = np.zeros((2, 0), np.intp)
        if options.cluster:
            heads, members = absorbed = np.stack(phrases.containments(kept))
            scores = (scores + np.bincount(heads, scores[members], len(scores))).round(DECIMALS)
            kept[members] = False
        best = best_first(phrases, scores, kept.nonzero()[0])
        return Ranking(phrases, scores, best, [options.keep(len(order)) for order in best]), words, absorbed


def short_runs(document: Document, content: Bools, max_words: int) -> Runs:
    first, last = find_runs(document, content)
    short = last - first <= max_words
    return Runs(first[short], last[short])


def _holds(phrases: Phrases, wanted: Bools) -> Bools:
    """Say which occurrences hold a wanted word."""
    before = np.concatenate(([0], wanted.cumsum()))
    holds: Bools = before[phrases.starts + phrases.lengths] > before[phrases.starts]
    return holds


def _trigrams(document: Document, marks: Ints, content: Bools, proper: Bools, max_words: int) -> Runs:
    """Return each word, stopword, word. An end that is part of a name takes all of it: Bank of New York."""
    joined = document.gap[1:] == SPACE
    stopword = (marks == FIXED) | (marks == LEARNT)
    left = (content[:-2] & stopword[1:-1] & content[2:] & joined[:-1] & joined[1:]).nonzero()[0]
    names = find_runs(document, content & proper)
    starts = np.arange(len(marks))
    ends = starts + 1
    starts[names.last - 1], ends[names.first] = names.first, names.last
    first, last = starts[left], ends[left + 2]
    short = last - first <= max_words
    return Runs(first[short], last[short])
