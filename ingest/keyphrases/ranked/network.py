"""The default model: a small neural network, evaluated in NumPy."""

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


class Network:
    """Layers of rectified units. The first layer's bias depends on the language, and carries its annotators' taste."""

    kind = "network"

    def __init__(self, data: Mapping[str, Any]) -> None:
        self._weights = [np.array(layer, np.float32) for layer in data["weights"]]
        self._biases = [np.array(bias, np.float32)[:, None] for bias in data["biases"]]
        self._tastes = {code: np.array(bias, np.float32)[:, None] for code, bias in data["tastes"].items()}

    def knows(self, language: Language) -> bool:
        return self._taste(language.code) is not self._tastes[OTHER_LANGUAGES]

    def _taste(self, code: str) -> Floats:
        if code in self._tastes:
            return self._tastes[code]
        romance = [other for other in self._tastes if other in HEAD_FIRST]
        return self._tastes[romance[0] if romance and code in HEAD_FIRST else OTHER_LANGUAGES]

    @staticmethod
    def propose(reading: Reading) -> Candidates:
        return propose(reading.document, reading.marks, reading.options)

    @staticmethod
    def describe(reading: Reading, candidates: Candidates, scores: WordScores) -> Features:
        return describe(reading, candidates, scores)

    def log_odds(self, values: Floats, language: str) -> Floats:
        units: Floats = self._weights[0] @ values
        units += self._taste(language)
        for weights, bias in zip(self._weights[1:], self._biases, strict=True):
            units = weights @ np.maximum(units, 0, out=units) + bias
        odds: Floats = units[0]
        return odds
