"""Scores an article's candidates with a model, and says what moved each."""

from functools import cached_property

import numpy as np

from ingest.keyphrases.core import keyphrase
from ingest.keyphrases.ranked.model import Model
from ingest.keyphrases.ranked.reading import FITTED_WEIGHTS, Reading
from ingest.keyphrases.ranked.selection import display_merit, fragments, select
from ingest.keyphrases.results import Keyphrase
from ingest.text.arrays import Floats

EFFECTS_SHOWN = 8


class Ranking:
    def __init__(self, model: Model, reading: Reading) -> None:
        self._model, self._reading = model, reading
        self.candidates = model.propose(reading)
        if not len(self.candidates):
            return
        options = reading.options
        fitted = reading.word_scores(FITTED_WEIGHTS)
        self._scores = fitted if options.weights == FITTED_WEIGHTS else reading.word_scores(options.weights)
        self._rake = self.candidates.sum_words(self._scores.by(options.word_score))
        self.features = model.describe(reading, self.candidates, fitted)
        self.model_odds = model.log_odds(self.features.values, reading.document.language.code)
        self._shifts: dict[str, tuple[Floats, Floats]] = {}
        self.odds = self.model_odds + sum(effect for _, effect in self._shifts.values())

    @cached_property
    def chosen(self) -> list[int]:
        if not len(self.candidates):
            return []
        document, _, _, options = self._reading
        allowed = ~fragments(document, self.candidates, options.max_words)
        return select(document, self.candidates, self.odds, allowed, options.keep(int(allowed.sum())))

    def keyphrases(self) -> list[Keyphrase]:
        if not self.chosen:
            return []
        document, candidates = self._reading.document, self.candidates
        merit = display_merit(document, candidates)
        scores = (1 / (1 + np.exp(-self.odds[self.chosen].astype(float).clip(-50, 50)))).round(6).tolist()
        found = []
        for phrase, score in zip(self.chosen, scores, strict=True):
            starts = candidates.occurrences(phrase)
            head = candidates.bounds.item(phrase)
            shown = starts[merit[head : head + len(starts)].argmax()]
            rake = round(self._rake.item(phrase), 6)
            length = candidates.length.item(phrase)
            found.append(keyphrase(document, starts, length, shown, score, rake, self._reading.options.stem))
        return found

    def explain(self) -> list[dict[str, object]]:
        document, _, _, options = self._reading
        rows: list[dict[str, object]] = []
        for phrase, found in zip(self.chosen, self.keyphrases(), strict=True):
            first = self.candidates.first.item(phrase)
            last = first + self.candidates.length.item(phrase)
            rows.append(
                {
                    "phrase": found.phrase,
                    "score": found.score,
                    "rake_score": found.rake_score,
                    "words": self._scores.describe(document, first, last, options.word_score),
                    "effects": self._effects(phrase),
                }
            )
        return rows

    def _effects(self, phrase: int) -> list[dict[str, object]]:
        """An effect is the log-odds that the phrase would lose if that feature were average for the article."""
        values, names = self.features
        own = values[:, phrase]
        probes = np.where(np.eye(len(own), dtype=bool), self._average[:, None], own[:, None])
        lost = self.model_odds[phrase] - self._model.log_odds(probes, self._reading.document.language.code)
        effects = [(f"{part}: {name}", *pair) for (part, name), *pair in zip(names, own, lost, strict=True)]
        effects += [(name, value[phrase], effect[phrase]) for name, (value, effect) in self._shifts.items()]
        effects.sort(key=lambda effect: -abs(effect[2]))
        return [
            {"feature": name, "value": round(float(value), 3), "effect": round(float(effect), 3)}
            for name, value, effect in effects[:EFFECTS_SHOWN]
        ]

    @cached_property
    def _average(self) -> Floats:
        average: Floats = self.features.values.mean(axis=1)
        return average
