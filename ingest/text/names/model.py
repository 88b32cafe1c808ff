"""The small network that says of a word whether it is in a name, and of what kind.

`benchmarks/language_data/fit_names.py` fits it. It knows its features only by their hashes.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ingest.text.arrays import Floats, Hashes, Ints
from ingest.text.wordlists import DATA

SHIPPED = DATA / "names" / "model.npz"
OUTSIDE, OPENS, CONTINUES = range(3)
PLACES = 3
"""The first outputs say where the word stands in a name. One for each kind of name follows."""
SLOTS = 1 << 18
_WORDS_AT_ONCE = 256
_MAX_ODDS = 30


class Weights(NamedTuple):
    hashes: Ints
    """The known features. No two share a slot."""
    embeddings: Ints
    """A row for each feature, in units of `scale`, after a row of zeros for the unknown ones."""
    scale: Floats
    hidden_bias: Floats
    output: Floats
    output_bias: Floats

    def save(self, path: Path) -> None:
        np.savez(path, **self._asdict())


class Model:
    def __init__(self, weights: Weights) -> None:
        # NumPy adds numbers of one type several times as fast as it converts them.
        self._weights = weights._replace(embeddings=weights.embeddings.astype(np.int16))
        self._hashes = np.concatenate(([0], weights.hashes)).astype(np.int32)
        self._rows = np.zeros(SLOTS, np.uint16)
        self._rows[weights.hashes % SLOTS] = np.arange(1, len(self._hashes))

    def rows(self, features: Hashes) -> Ints:
        rows: Ints = self._rows.take(features & (SLOTS - 1))
        rows *= self._hashes.take(rows) == features
        return rows

    def scores(self, features: Hashes) -> Floats:
        """Return a row of log-odds for each output, with a column for each word."""
        weights, rows = self._weights, self.rows(features)
        hidden = np.empty((rows.shape[1], len(weights.scale)), np.float32)
        for start in range(0, len(hidden), _WORDS_AT_ONCE):
            part = weights.embeddings.take(rows[:, start : start + _WORDS_AT_ONCE], axis=0)
            hidden[start : start + _WORDS_AT_ONCE] = part.sum(axis=0, dtype=np.int16)
        hidden = np.maximum(hidden * weights.scale + weights.hidden_bias, 0)
        scores: Floats = weights.output.T @ hidden.T + weights.output_bias[:, None]
        return scores.clip(-_MAX_ODDS, _MAX_ODDS)


@cache
def shipped() -> Model:
    with np.load(SHIPPED) as arrays:
        return Model(Weights(**arrays))
