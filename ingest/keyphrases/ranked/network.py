"""The default model: two small neural networks, evaluated in NumPy. One sifts the candidates, one scores the rest."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ingest.keyphrases.core import WordScores
from ingest.keyphrases.ranked.candidates import Candidates, propose
from ingest.keyphrases.ranked.features import Features, describe
from ingest.keyphrases.ranked.reading import Reading
from ingest.text.arrays import Floats
from ingest.text.language import HEAD_FIRST, Language

OTHER_LANGUAGES = "*"
FIRST_FORMAT_FEATURES = 137


class Layers:
    """Layers of rectified units. The first layer's bias depends on the language, and carries its annotators' taste."""

    def __init__(self, data: Mapping[str, Any]) -> None:
        # In single precision, a score's last digits would depend on how many candidates are scored at once.
        self._weights = [np.array(layer, float) for layer in data["weights"]]
        self._biases = [np.array(bias, float)[:, None] for bias in data["biases"]]
        self._tastes = {code: np.array(bias, float)[:, None] for code, bias in data["tastes"].items()}
        self._offsets = {code: float(offset) for code, offset in data.get("offsets", {}).items()}

    def taste_of(self, code: str) -> str:
        if code in self._tastes:
            return code
        romance = [other for other in self._tastes if other in HEAD_FIRST]
        return romance[0] if romance and code in HEAD_FIRST else OTHER_LANGUAGES

    def log_odds(self, values: Floats, language: str) -> Floats:
        taste = self.taste_of(language)
        units: Floats = self._weights[0] @ values
        units += self._tastes[taste]
        for weights, bias in zip(self._weights[1:], self._biases, strict=True):
            units = weights @ np.maximum(units, 0, out=units) + bias
        odds: Floats = units[0] + self._offsets.get(taste, 0.0)
        return odds


class Network:
    kind = "network"

    def __init__(self, data: Mapping[str, Any]) -> None:
        self._layers = Layers(data)
        # A model in the first format has no sieve, and reads only the features that come before those of tags.
        self._sieve = Layers(data["sieve"]) if "sieve" in data else None
        self.reads_tags = self._sieve is not None

    def knows(self, language: Language) -> bool:
        return self._layers.taste_of(language.code) != OTHER_LANGUAGES

    @staticmethod
    def propose(reading: Reading) -> Candidates:
        return propose(reading)

    def sift(self, glanced: Floats, language: str) -> Floats | None:
        return self._sieve.log_odds(glanced, language) if self._sieve else None

    @staticmethod
    def describe(candidates: Candidates, scores: WordScores, glanced: Features) -> Features:
        return describe(candidates, scores, glanced)

    def log_odds(self, values: Floats, language: str) -> Floats:
        return self._layers.log_odds(values if self._sieve else values[:FIRST_FORMAT_FEATURES], language)
