"""The default model: a small neural network, evaluated in NumPy."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ingest.keyphrases.core import WordScores
from ingest.keyphrases.ranked.candidates import Candidates, propose
from ingest.keyphrases.ranked.features import Features, describe
from ingest.keyphrases.ranked.reading import Reading
from ingest.text.arrays import Floats

OTHER_LANGUAGES = "*"


class Network:
    """Layers of rectified units. The first layer's bias depends on the language, and carries its annotators' taste."""

    kind = "network"

    def __init__(self, data: Mapping[str, Any]) -> None:
        self._weights = [np.array(layer, np.float32) for layer in data["weights"]]
        self._biases = [np.array(bias, np.float32)[:, None] for bias in data["biases"]]
        self._tastes = {code: np.array(bias, np.float32)[:, None] for code, bias in data["tastes"].items()}

    @staticmethod
    def propose(reading: Reading) -> Candidates:
        return propose(reading.document, reading.marks, reading.options)

    @staticmethod
    def describe(reading: Reading, candidates: Candidates, scores: WordScores) -> Features:
        return describe(reading, candidates, scores)

    def log_odds(self, values: Floats, language: str) -> Floats:
        units = self._weights[0] @ values
        units += self._tastes.get(language, self._tastes[OTHER_LANGUAGES])
        for weights, bias in zip(self._weights[1:], self._biases, strict=True):
            units = weights @ np.maximum(units, 0, out=units) + bias
        odds: Floats = units[0]
        return odds
