"""Fitting the probabilities, on examples whose labels the scorer had not seen."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import optimize, special

from ingest.labels.calibration import Calibration, Network, sigmoid
from ingest.labels.evidence import Evidence
from ingest.text.arrays import Bools, Floats

UNFAMILIAR_SHARE = 0.04
"""At most this share of articles that do fit a label are taken to fit none."""
STRANGER_SHARE = 0.95
LEAST_FLOOR = 0.05
STEEPNESS_BOUNDS = (0.1, 100.0)
USUAL_LINE = (-4.0, 10.0)
"""Where an article may have several labels: the log odds at a score of zero, and what one unit of score adds."""
LINE_PENALTY = 0.05
LEAST_SPREAD = 0.05
HIDDEN_UNITS = 16
NETWORK_PENALTY = 10.0
NETWORK_STEPS = 100
MAX_NETWORK_ROWS = 150_000
NO_NETWORK = Network(*np.zeros((4, 0), np.float32))


class Trial(NamedTuple):
    evidence: Evidence
    right: Bools
    """Which of the evidence's labels the article has."""


def calibrate(trials: Sequence[Trial], has_floor: bool) -> Calibration:
    floor = np.array(_floor(trials) if has_floor else 0, np.float32)
    if trials[0].evidence.details is None:
        return Calibration(np.array(_steepness(trials), np.float32), floor, NO_NETWORK)
    return _with_network(trials, floor)


def _floor(trials: Sequence[Trial]) -> float:
    """An article's closeness to the labels that it lacks shows how close an article on another subject would come."""
    familiar = np.quantile([evidence.closeness.max() for evidence, _ in trials], UNFAMILIAR_SHARE, method="weibull")
    strange = np.quantile([evidence.closeness[~right].max(initial=0) for evidence, right in trials], STRANGER_SHARE)
    return float(max(LEAST_FLOOR, min(familiar, (familiar + strange) / 2)))


def _steepness(trials: Sequence[Trial]) -> float:
    scores = np.array([trial.evidence.scores for trial in trials])
    right = np.array([trial.right for trial in trials])
    right[~right.any(axis=1), -1] = True  # A label that is no candidate scored lower still.
    # One mistake is assumed beyond those seen, or a few trials that all went well would promise certainty.
    doubt = 1 / (len(trials) + 2)
    wanted = (1 - doubt) * right / right.sum(axis=1, keepdims=True) + doubt / scores.shape[1]

    def loss(steepness: float) -> float:
        return -float((wanted * special.log_softmax(steepness * scores, axis=1)).sum())

    return float(optimize.minimize_scalar(loss, bounds=STEEPNESS_BOUNDS).x)


def _with_network(trials: Sequence[Trial], floor: Floats) -> Calibration:
    """Fit a line through the scores' log odds, and a network that corrects it as far as the trials give it cause."""
    detailed = [trial.evidence.details for trial in trials if trial.evidence.details is not None]
    details = np.concatenate(detailed)[-MAX_NETWORK_ROWS:]
    scores = np.concatenate([trial.evidence.scores for trial in trials])[-MAX_NETWORK_ROWS:]
    right = np.concatenate([trial.right for trial in trials])[-MAX_NETWORK_ROWS:].astype(np.float32)
    mean, spread = details.mean(axis=0), details.std(axis=0) + np.float32(LEAST_SPREAD)
    details = (details - mean) / spread
    inputs = details.shape[1]

    # The optimiser sees one vector: the network's weights, its bias, and last the steepness.
    ends = np.cumsum([inputs * HIDDEN_UNITS, HIDDEN_UNITS, HIDDEN_UNITS, 1])
    usual = np.append(np.zeros(ends[-2]), USUAL_LINE)
    penalties = np.append(np.full(ends[-2], NETWORK_PENALTY), [LINE_PENALTY, LINE_PENALTY])

    def unpack(flat: Floats) -> tuple[Network, Floats]:
        hidden, *rest, steepness = np.split(flat.astype(np.float32), ends)
        return Network(hidden.reshape(inputs, HIDDEN_UNITS), *rest), steepness

    def loss(flat: Floats) -> tuple[float, Floats]:
        network, steepness = unpack(flat)
        active = network.activations(details)
        logits = steepness * scores + active @ network.output + network.bias
        errors = sigmoid(logits) - right
        inner = np.outer(errors, network.output) * (active > 0)
        slopes = [(details.T @ inner).ravel(), inner.sum(axis=0), errors @ active, [errors.sum(), errors @ scores]]
        surprise = (np.logaddexp(0, logits) - right * logits).sum(dtype=np.float64)
        pull = penalties * (flat - usual)
        return float(surprise + pull @ (flat - usual) / 2), np.concatenate(slopes) + pull

    start = usual + np.random.default_rng(0).normal(0, inputs**-0.5, len(usual))
    best = optimize.minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": NETWORK_STEPS}).x
    network, steepness = unpack(best)
    hidden = network.hidden / spread[:, None]
    return Calibration(
        steepness, floor, network._replace(hidden=hidden, hidden_bias=network.hidden_bias - mean @ hidden)
    )
