"""TextRank (Mihalcea and Tarau, 2004), the thesis's baseline: PageRank over neighbouring nouns and adjectives."""

from math import ceil

import numpy as np

from ingest.keyphrases.core import WordScores, find_runs
from ingest.keyphrases.method import Method, Ranking, best_first, summed
from ingest.keyphrases.phrases import Phrases
from ingest.keyphrases.rake import short_runs
from ingest.keyphrases.results import Keyphrase
from ingest.keyphrases.tagger import ADJECTIVE, Tags
from ingest.stoplist.aliases import Aliases
from ingest.text.arrays import Bools, Floats, Ints
from ingest.text.document import Document
from ingest.text.patterns import SPACE
from ingest.text.stopwords import CONTENT

DAMPING = 0.85
TOLERANCE = 1e-4
MAX_ROUNDS = 100


class TextRank(Method):
    def rank(self, document: Document, marks: Ints) -> Ranking:
        return self._work(document, marks)[0]

    def keyphrases(self, document: Document, marks: Ints, aliases: Aliases) -> list[list[Keyphrase]]:
        return [list(chosen.values()) for chosen in self._listed(self.rank(document, marks), marks, aliases)]

    def explain(self, document: Document, marks: Ints, aliases: Aliases) -> list[dict[str, object]]:
        ranking, ranks = self._work(document, marks)
        explanations: list[dict[str, object]] = []
        for at, found in self._listed(ranking, marks, aliases)[0].items():
            first = ranking.phrases.first.item(at)
            words = enumerate(document.folded(first, first + ranking.phrases.length.item(at)), first)
            explanations.append(found._asdict() | {"words": [{"word": w, "score": ranks.item(i)} for i, w in words]})
        return explanations

    def _listed(self, ranking: Ranking, marks: Ints, aliases: Aliases) -> list[dict[int, Keyphrase]]:
        document, options = ranking.phrases.document, self.options
        words = WordScores(document, find_runs(document, marks == CONTENT), options.weights, options.stem)
        return ranking.listed(summed(ranking.phrases, words.by(options.word_score)), aliases)

    def _work(self, document: Document, marks: Ints) -> tuple[Ranking, Floats]:
        options, tags = self.options, Tags(document.classes, document.proper)
        node = (marks == CONTENT) & (tags.noun | (tags.classes[:, ADJECTIVE] > 0))
        if not options.proper_nouns:
            node &= ~tags.proper
        ids = document.types if options.stem else document.forms
        ranks = _page_rank(document, ids, node)

        words, earliest = np.unique(ids[node], return_index=True)
        owner = document.owner[node][earliest]
        by_rank = words[np.lexsort((earliest, -ranks[words], owner))]
        keywords = np.concatenate([by_rank[own][: ceil(len(owner[own]) / 3)] for own in document.ranges(owner)])
        chosen = node & np.isin(ids, keywords)
        # A keyword inside a name brings the rest of the name.
        names = find_runs(document, node & tags.proper)
        for first, last in zip(names.first.tolist(), names.last.tolist(), strict=True):
            chosen[first:last] = chosen[first:last].any()

        phrases = Phrases(document, short_runs(document, chosen, options.max_words), options.stem)
        scores = summed(phrases, ranks[ids])
        best = best_first(phrases, scores, np.arange(len(phrases)))
        # The top third is already taken: of the words, as the paper has it.
        keeps = [len(order) if options.top == "third" else options.top for order in best]
        return Ranking(phrases, scores, best, keeps), ranks[ids]


def _page_rank(document: Document, ids: Ints, node: Bools) -> Floats:
    """Return each id's rank in the undirected, unweighted graph of nodes that stand side by side."""
    size = int(ids.max(initial=0)) + 1
    linked = node[:-1] & node[1:] & (document.gap[1:] == SPACE) & (ids[:-1] != ids[1:])
    left, right = ids[:-1][linked].astype(np.int64), ids[1:][linked].astype(np.int64)
    source, target = np.divmod(np.unique(np.concatenate((left * size + right, right * size + left))), size)
    shares = DAMPING / np.bincount(source)[source]
    ranks: Floats = np.ones(size)
    owner, moving = np.zeros(size, np.intp), np.ones(size, bool)
    owner[ids] = document.owner
    for _ in range(MAX_ROUNDS):
        before = ranks
        ranks = np.where(moving, 1 - DAMPING + np.bincount(target, ranks[source] * shares, size), ranks)
        moving = document.highest(np.abs(ranks - before), owner) >= TOLERANCE
        if not moving.any():
            break
    return ranks.round(6)
