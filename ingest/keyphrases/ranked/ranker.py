"""Scores articles' candidates with a model, picks the best, and says what moved each."""

import numpy as np

from ingest.keyphrases.ranked import shifts
from ingest.keyphrases.ranked.candidates import Candidates
from ingest.keyphrases.ranked.features import Features, glance
from ingest.keyphrases.ranked.model import Model
from ingest.keyphrases.ranked.reading import FITTED_WEIGHTS, Reading
from ingest.keyphrases.ranked.selection import Pool, Selection
from ingest.keyphrases.ranked.wholeness import fragments
from ingest.keyphrases.results import Keyphrase
from ingest.text.arrays import Bools, Floats, Ints

EFFECTS_SHOWN = 8
MIN_POOL = 60
POOL = 3
"""So many times the phrases to keep pass the sieve. Clusters are formed among as many."""


def rank(model: Model, reading: Reading) -> Ranking | None:
    """Return None if no article has a candidate that could be listed."""
    proposed = model.propose(reading)
    if not len(proposed):
        return None
    allowed = listable(proposed)
    return Ranking(model, proposed, allowed) if allowed.any() else None


def listable(candidates: Candidates) -> Bools:
    allowed = ~fragments(candidates)
    if candidates.reading.habits.names.any():
        allowed &= ~shifts.habitual(candidates)
    if candidates.reading.options.nouns_only:
        allowed &= shifts.has_noun(candidates)
    return allowed


def probability(odds: Floats) -> Floats:
    result: Floats = 0.5 + 0.5 * np.tanh(odds.astype(float) / 2)
    return result


class Ranking:
    def __init__(self, model: Model, proposed: Candidates, allowed: Bools) -> None:
        self._model, self.proposed = model, proposed
        reading = proposed.reading
        self._options = options = reading.options
        self._language = reading.document.language
        self._fitted = reading.word_scores(FITTED_WEIGHTS)
        self._scores = self._fitted if options.weights == FITTED_WEIGHTS else reading.word_scores(options.weights)
        counts = np.bincount(proposed.owner[allowed], minlength=len(reading.document.articles))
        self._keeps = list(map(options.keep, counts.tolist()))

        self._glanced = glance(proposed, self._fitted)
        pool = self._pool(allowed)
        self._candidates = candidates = proposed.only(pool)
        glanced = Features(self._glanced.values.compress(pool, axis=1), self._glanced.parts)
        self._features = model.describe(candidates, self._fitted, glanced)
        self._model_odds = self._odds = model.log_odds(self._features.values, self._language.code)
        self._rake = candidates.sum_words(self._scores.by(options.word_score))

        self._shifts: list[shifts.Shift] = []
        self._apply_shifts()
        self._chosen = self._choose()

    def _apply_shifts(self) -> None:
        candidates, reading = self._candidates, self._candidates.reading
        self._shift(shifts.stray(candidates))
        self._shift(shifts.weak(candidates))
        if not self._model.knows(self._language):
            self._shift(shifts.unvouched(candidates))
            if not self._language.capitalises_nouns:
                self._shift(shifts.not_nominal(candidates))
        if reading.statistics:
            self._shift(shifts.everywhere(candidates, reading.statistics.articles))
        if reading.tags:
            self._shift(shifts.tagged(candidates, self._model.reads_tags))
        self._shift(shifts.most_named(candidates, self._odds))
        if self._reweighted:
            self._shift(shifts.reweighted(candidates, self._rake, candidates.sum_words(self._fitted.degree)))

    @property
    def _reweighted(self) -> bool:
        return self._scores is not self._fitted or self._options.word_score != "degree"

    def _pool(self, allowed: Bools) -> Bools:
        """Leave out the hopeless, which are most, before their features are built."""
        # The sieve knows nothing of the user's weights, which may lift any phrase.
        rough = None if self._reweighted else self._model.sift(self._glanced.values, self._language.code)
        if rough is None:
            return allowed
        pool, doubts = allowed.copy(), np.where(allowed, -rough, np.inf)
        for own, keep in zip(self.proposed.document.ranges(self.proposed.owner), self._keeps, strict=True):
            size = max(MIN_POOL, POOL * keep)
            if own.stop - own.start > size:
                pool[own][doubts[own].argpartition(size)[size:]] = False
        return pool

    def _shift(self, shift: shifts.Shift) -> None:
        self._shifts.append(shift)
        self._odds = self._odds + shift.effect

    def _best_first(self) -> list[Ints]:
        owner = self._candidates.owner
        order = np.lexsort((-self._odds, owner))
        return [order[own] for own in self._candidates.document.ranges(owner)]

    def _choose(self) -> list[dict[int, Keyphrase]]:
        absorbed: set[int] = set()
        if self._options.cluster:
            best = [order[: POOL * keep] for order, keep in zip(self._best_first(), self._keeps, strict=True)]
            shift, members = shifts.cluster(self._candidates, self._odds, np.concatenate(best))
            self._shift(shift)
            absorbed.update(members.tolist())
        pool, lists = Pool(self._candidates), []
        scores, rake_scores = probability(self._odds).round(6).tolist(), self._rake.round(6).tolist()
        for article, (order, keep) in enumerate(zip(self._best_first(), self._keeps, strict=True)):
            selection = Selection(pool, article)
            for phrase in order.tolist():
                if phrase not in absorbed:
                    selection.offer(phrase, scores[phrase], rake_scores[phrase])
                if len(selection.chosen) == keep:
                    break
            lists.append(selection.chosen)
        return lists

    def keyphrases(self) -> list[list[Keyphrase]]:
        return [list(chosen.values()) for chosen in self._chosen]

    def all_scores(self) -> Floats:
        """Return the model's own probability for each of `proposed`."""
        features = self._model.describe(self.proposed, self._fitted, self._glanced)
        return probability(self._model.log_odds(features.values, self._language.code))

    def explain(self) -> list[dict[str, object]]:
        """The document must hold one article."""
        candidates = self._candidates
        average = self._features.values.mean(axis=1)
        rows: list[dict[str, object]] = []
        for phrase, found in self._chosen[0].items():
            first = candidates.first.item(phrase)
            last = first + candidates.length.item(phrase)
            words = self._scores.describe(candidates.document, first, last, self._options.word_score)
            rows.append(found._asdict() | {"words": words, "effects": self._effects(phrase, average)})
        return rows

    def _effects(self, phrase: int, average: Floats) -> list[dict[str, object]]:
        """An effect is the log-odds that the phrase would lose if that feature were average for the article."""
        own = self._features.values[:, phrase]
        probes = np.where(np.eye(len(own), dtype=bool), average[:, None], own[:, None])
        lost = self._model_odds[phrase] - self._model.log_odds(probes, self._language.code)
        effects = list(zip(self._features.names, own, lost, strict=True))
        effects += [(name, value[phrase], effect[phrase]) for name, value, effect in self._shifts if effect[phrase]]
        effects.sort(key=lambda effect: -abs(effect[2]))
        return [
            {"feature": name, "value": round(float(value), 3), "effect": round(float(effect), 3)}
            for name, value, effect in effects[:EFFECTS_SHOWN]
        ]
