"""How well extracted keyphrases agree with gold ones."""

from collections.abc import Callable, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from ingest.analysis import knowledge_of
from ingest.keyphrases.extractor import Extractor
from ingest.keyphrases.gold import Labelled, match_key, match_keys
from ingest.keyphrases.ranked.examples import by_language, counts_of, matching
from ingest.text.arrays import Bools, Floats
from ingest.text.batches import batches
from ingest.text.document import Document


class Agreement(NamedTuple):
    """In percent."""

    precision: float
    recall: float
    f1: float


class Outcome(NamedTuple):
    """What the extractor made of one set."""

    hits: list[list[bool]]
    """For each article, which of its keyphrases are gold, best first."""
    gold: list[int]
    scores: Floats
    """The model's probability for every candidate of every article; empty for a method with no model."""
    labels: Bools
    listed: list[tuple[float, bool]]
    """For every keyphrase of every article, its score and whether it is gold."""

    def at(self, k: int) -> Agreement:
        """Average over the articles. Precision is out of k, also where fewer keyphrases were found."""
        pairs = [(sum(hits[:k]), gold) for hits, gold in zip(self.hits, self.gold, strict=True)]
        return mean([_agreement(right, k, gold) for right, gold in pairs])

    def above(self, score: float) -> tuple[float, float]:
        """Return how many keyphrases an article has from this score up, and the percentage of them that are gold."""
        kept = [right for own, right in self.listed if own >= score]
        return len(kept) / len(self.gold), 100 * sum(kept) / max(len(kept), 1)

    def pooled(self) -> Agreement:
        """Count all keyphrases of all articles together, as Rose et al. do."""
        return _agreement(sum(map(sum, self.hits)), sum(map(len, self.hits)), sum(self.gold))


def _agreement(right: int, found: int, gold: int) -> Agreement:
    return Agreement(100 * right / max(found, 1), 100 * right / gold, 200 * right / (found + gold))


def mean(agreements: Sequence[Agreement]) -> Agreement:
    return Agreement(*map(fmean, zip(*agreements, strict=True)))


def evaluate(
    extractor: Extractor, items: Sequence[Labelled], with_corpus: bool = True, tick: Callable[[int], object] = int
) -> Outcome:
    """As in `extract`, corpus statistics come from the set's own articles."""
    hits, sizes, listed = [], [], []
    scores: list[Floats] = [np.zeros(0)]
    labels: list[Bools] = [np.zeros(0, bool)]
    for group in by_language(items).values():
        corpus = knowledge_of(counts_of(group)).corpus if with_corpus else None
        for batch in batches([article for article, _ in group]):
            document = Document(*(group[at].article for at in batch))
            golds = [frozenset(match_keys(group[at].keyphrases, document.language)) for at in batch]
            marks = extractor.mark(document, corpus)
            if ranking := extractor.ranking(document, corpus, marks):
                lists = ranking.keyphrases()
                scores.append(ranking.all_scores())
                labels.append(matching(ranking.proposed, golds))
            else:
                lists = extractor.keyphrases(document, corpus, marks)
            for found, gold in zip(lists, golds, strict=True):
                hits.append([key in gold for key in match_keys((each.tag for each in found), document.language)])
                listed += [(each.score, match_key(each.tag, document.language) in gold) for each in found]
                sizes.append(len(gold))
            tick(len(batch))
    return Outcome(hits, sizes, np.concatenate(scores), np.concatenate(labels), listed)
