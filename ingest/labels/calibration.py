"""From the evidence for an article's labels to their probabilities."""

from typing import NamedTuple

import numpy as np

from ingest.labels.evidence import Evidence
from ingest.text.arrays import Floats


def sigmoid(logits: Floats) -> Floats:
    probabilities: Floats = 0.5 + 0.5 * np.tanh(logits / 2)
    return probabilities


def softmax(logits: Floats) -> Floats:
    powers = np.exp(logits - logits.max(axis=-1, keepdims=True))
    probabilities: Floats = powers / powers.sum(axis=-1, keepdims=True)
    return probabilities


class Network(NamedTuple):
    """A small network that corrects a label's score by its details."""

    hidden: Floats
    hidden_bias: Floats
    output: Floats
    bias: Floats

    def activations(self, details: Floats) -> Floats:
        active: Floats = np.maximum(details @ self.hidden + self.hidden_bias, 0)
        return active


class Calibration(NamedTuple):
    steepness: Floats
    """The log odds that one unit of score is worth."""
    floor: Floats
    """An article that is not this close to any label's examples fits none, and its scores fall with the distance."""
    network: Network
    """Empty where an article has one label."""

    def probabilities(self, evidence: Evidence) -> Floats:
        logits = self.steepness * evidence.scores
        if evidence.details is None:
            probabilities = softmax(logits)
        else:
            network = self.network
            probabilities = sigmoid(logits + network.activations(evidence.details) @ network.output + network.bias)
        if self.fits(evidence):
            return probabilities
        lowered: Floats = probabilities * (evidence.closeness.max(initial=0) / self.floor)
        return lowered

    def fits(self, evidence: Evidence) -> bool:
        return bool(evidence.closeness.max(initial=0) >= self.floor)
