"""Fits a network to weighted yes-or-no examples by gradient descent (AdamW), with dropout on its inputs."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ingest.text.arrays import Floats

BATCH = 256
MIN_STEPS = 600
RATE = 3e-3
WARM_UP = 100
DECAY = 0.4
DROPOUT = 0.1
SEED = 0


class Shape(NamedTuple):
    hidden: tuple[int, ...]
    """The units of each hidden layer."""
    epochs: int


def descend(
    inputs: Floats, targets: Floats, weights: Floats, shape: Shape, undropped: int, tick: Callable[[], object]
) -> tuple[list[Floats], list[Floats]]:
    """Return each layer's matrix (inputs by units) and bias. The first `undropped` inputs are always kept."""
    chance = np.random.default_rng(SEED)
    sizes = (inputs.shape[1], *shape.hidden, 1)
    matrices: list[Floats] = [chance.standard_normal(pair, np.float32) / pair[0] ** 0.5 for pair in pairwise(sizes)]
    biases: list[Floats] = [np.zeros(size, np.float32) for size in sizes[1:]]
    biases[-1] -= 3  # Keyphrases are rare.
    parameters = matrices + biases
    means, squares = ([np.zeros_like(parameter) for parameter in parameters] for _ in range(2))
    masks = (chance.random((16 * BATCH, sizes[0])) >= DROPOUT).astype(np.float32) / (1 - DROPOUT)
    masks[:, :undropped] = 1

    steps = max(MIN_STEPS, shape.epochs * len(inputs) // BATCH)
    order = np.concatenate([chance.permutation(len(inputs)) for _ in range(steps * BATCH // len(inputs) + 1)])
    for step in range(steps):
        batch = order[step * BATCH : (step + 1) * BATCH]
        mask = masks[chance.integers(len(masks) - BATCH) :][:BATCH]
        gradients = _gradients(matrices, biases, inputs[batch] * mask, targets[batch], weights[batch])
        rate = RATE * min(1, (step + 1) / WARM_UP) * (1 - step / steps)
        for parameter, gradient, mean, square in zip(parameters, gradients, means, squares, strict=True):
            mean += 0.1 * (gradient - mean)
            # The floor keeps a dead unit's averages from decaying into subnormal numbers, which are very slow.
            square += 0.01 * (gradient * gradient + 1e-20 - square)
            parameter -= rate * mean / (np.sqrt(square) + 1e-6)
        for matrix in matrices:
            matrix *= 1 - rate * DECAY
        tick()
    return matrices, biases


def _gradients(
    matrices: list[Floats], biases: list[Floats], inputs: Floats, targets: Floats, weights: Floats
) -> list[Floats]:
    layers = [inputs]
    for matrix, bias in zip(matrices[:-1], biases[:-1], strict=True):
        layers.append(np.maximum(layers[-1] @ matrix + bias, 0))
    predicted = 0.5 + 0.5 * np.tanh((layers[-1] @ matrices[-1] + biases[-1]) / 2)
    error = (predicted - targets[:, None]) * (weights[:, None] / len(inputs))
    of_matrices, of_biases = [], []
    for depth in reversed(range(len(matrices))):
        of_matrices.append(layers[depth].T @ error + 1e-20)
        of_biases.append(error.sum(axis=0) + 1e-20)
        if depth:
            error = (error @ matrices[depth].T) * (layers[depth] > 0)
    return of_matrices[::-1] + of_biases[::-1]
