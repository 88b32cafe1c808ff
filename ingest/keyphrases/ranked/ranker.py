"""Scores an article's candidates with a model, picks the best, and says what moved each."""

import numpy as np

from ingest.keyphrases.core import keyphrase
from ingest.keyphrases.ranked import shifts
from ingest.keyphrases.ranked.candidates import Candidates
from ingest.keyphrases.ranked.model import Model
from ingest.keyphrases.ranked.reading import FITTED_WEIGHTS, Reading
from ingest.keyphrases.ranked.selection import Selection, display_merit
from ingest.keyphrases.ranked.wholeness import bound_words, embellished, fragments, short_forms
from ingest.keyphrases.results import Keyphrase
from ingest.text.arrays import Bools, Floats, Ints

EFFECTS_SHOWN = 8
CLUSTER_POOL = 3
"""Clusters are formed among so many times the phrases to keep; every single word would otherwise head one."""


def rank(model: Model, reading: Reading) -> "Ranking | None":
    """Return None if the article has no candidate."""
    candidates = model.propose(reading)
    return Ranking(model, reading, candidates) if len(candidates) else None


def probability(odds: Floats) -> Floats:
    result: Floats = 1 / (1 + np.exp(-odds.astype(float).clip(-50, 50)))
    return result


class Ranking:
    def __init__(self, model: Model, reading: Reading, candidates: Candidates) -> None:
        self._model, self._reading, self.candidates = model, reading, candidates
        document, _, statistics, options = reading
        fitted = reading.word_scores(FITTED_WEIGHTS)
        self._scores = fitted if options.weights == FITTED_WEIGHTS else reading.word_scores(options.weights)
        self._rake = candidates.sum_words(self._scores.by(options.word_score))
        self._features = model.describe(reading, candidates, fitted)
        self.model_odds = self._odds = model.log_odds(self._features.values, document.language.code)
        self._shifts: list[shifts.Shift] = []

        nouns = shifts.has_noun(reading, candidates)
        self._shift(shifts.stray(reading, candidates, nouns))
        if not model.knows(document.language):
            self._shift(shifts.unvouched(reading, candidates))
        if statistics:
            self._shift(shifts.subject(reading, candidates))
        if self._scores is not fitted or options.word_score != "degree":
            self._shift(shifts.reweighted(self._rake, candidates.sum_words(fitted.degree)))
        allowed = ~fragments(document, candidates, options.max_words) & (nouns | (not options.nouns_only))
        self._chosen = self._choose(allowed)

    def _shift(self, shift: shifts.Shift) -> None:
        self._shifts.append(shift)
        self._odds = self._odds + shift.effect

    def _best_first(self, allowed: Bools) -> Ints:
        among = allowed.nonzero()[0]
        return among[(-self._odds[among]).argsort(kind="stable")]

    def _choose(self, allowed: Bools) -> list[int]:
        document, _, _, options = self._reading
        short, full = np.hstack(
            [
                short_forms(document, self.candidates),
                bound_words(document, self.candidates),
                embellished(document, self.candidates),
            ]
        )
        short, full = short[allowed[full]], full[allowed[full]]
        self._shift(shifts.inherited(self._odds, short, full))
        allowed[short] = False
        keep = options.keep(int(allowed.sum()))
        if options.cluster:
            pool = self._best_first(allowed)[: CLUSTER_POOL * keep]
            shift, absorbed = shifts.cluster(self.candidates, self._odds, pool)
            self._shift(shift)
            allowed[absorbed] = False
        selection = Selection(document, self.candidates, options.stem)
        for phrase in self._best_first(allowed).tolist():
            selection.offer(phrase)
            if len(selection.chosen) == keep:
                break
        return selection.chosen

    def keyphrases(self) -> list[Keyphrase]:
        document, candidates, stem = self._reading.document, self.candidates, self._reading.options.stem
        merit = display_merit(document, candidates)
        scores, rakes = probability(self._odds[self._chosen]).round(6), self._rake[self._chosen].round(6)
        found = []
        for phrase, score, rake in zip(self._chosen, scores.tolist(), rakes.tolist(), strict=True):
            starts, head = candidates.occurrences(phrase), candidates.bounds.item(phrase)
            shown = starts[merit[head : head + len(starts)].argmax() if len(starts) > 1 else 0]
            found.append(keyphrase(document, starts, candidates.length.item(phrase), shown, score, rake, stem))
        return found

    def explain(self) -> list[dict[str, object]]:
        document, _, _, options = self._reading
        average = self._features.values.mean(axis=1)
        rows: list[dict[str, object]] = []
        for phrase, found in zip(self._chosen, self.keyphrases(), strict=True):
            first = self.candidates.first.item(phrase)
            last = first + self.candidates.length.item(phrase)
            words = self._scores.describe(document, first, last, options.word_score)
            rows.append(found._asdict() | {"words": words, "effects": self._effects(phrase, average)})
        return rows

    def _effects(self, phrase: int, average: Floats) -> list[dict[str, object]]:
        """An effect is the log-odds that the phrase would lose if that feature were average for the article."""
        values, names = self._features
        own = values[:, phrase]
        probes = np.where(np.eye(len(own), dtype=bool), average[:, None], own[:, None])
        lost = self.model_odds[phrase] - self._model.log_odds(probes, self._reading.document.language.code)
        effects = [(f"{part}: {name}", own[row], lost[row]) for row, (part, name) in enumerate(names)]
        effects += [(name, value[phrase], effect[phrase]) for name, value, effect in self._shifts if effect[phrase]]
        effects.sort(key=lambda effect: -abs(effect[2]))
        return [
            {"feature": name, "value": round(float(value), 3), "effect": round(float(effect), 3)}
            for name, value, effect in effects[:EFFECTS_SHOWN]
        ]
