"""Derive the table of `ingest.text.language_model` from py3langid's model.

python -m benchmarks.language_data.build_language_model
"""

from collections import deque

import numpy as np
from py3langid.langid import MODEL_FILE, LanguageIdentifier

from ingest.text.language_model import PATH, WEIGHT_UNIT, WINDOW_BYTES, Model, pack

BYTE_VALUES = 256
NO_RUN = -1
COMMON_LABELS = 70
"""From so many labels on, a whole row takes little more room than its entries, and is far quicker to add."""


def runs_of(identifier: LanguageIdentifier) -> dict[bytes, int]:
    """Return each run's number. Its bytes are the shortest way to a state of the automaton that counts it."""
    moves = np.asarray(identifier.tk_nextmove).reshape(-1, BYTE_VALUES)
    ways, waiting = {0: b""}, deque([0])
    while waiting:
        state = waiting.popleft()
        for byte, following in enumerate(moves[identifier.tk_row[state]].tolist()):
            if following not in ways:
                ways[following] = ways[state] + bytes([byte])
                waiting.append(following)
    shortest: dict[int, bytes] = {}
    for state, way in ways.items():
        shortest.setdefault(identifier.tk_output[state], way)
    return {way: number for number, way in shortest.items() if number != NO_RUN}


def ranges_of(runs: dict[bytes, int]) -> dict[int, int]:
    """Return the run that counts from each window on, up to the next."""
    edges = {0}
    for run in runs:
        edges.add(int.from_bytes(run.rjust(WINDOW_BYTES, b"\0"), "little"))
        edges.add(int.from_bytes(run.rjust(WINDOW_BYTES, b"\xff"), "little") + 1)
    ranges = {}
    for edge in sorted(edges):
        window = edge.to_bytes(WINDOW_BYTES, "little")
        endings = (window[start:] for start in range(WINDOW_BYTES))
        ranges[edge] = next((runs[ending] for ending in endings if ending in runs), NO_RUN)
    return ranges


def main() -> None:
    identifier = LanguageIdentifier.from_model_file(MODEL_FILE)
    weights = identifier.nb_ptc.astype(np.float32)
    floors = weights.min(axis=0)
    above_floors = (weights - floors) / WEIGHT_UNIT
    assert (above_floors == above_floors.round()).all()
    is_common = np.count_nonzero(above_floors, axis=1) >= COMMON_LABELS
    order = np.argsort(~is_common, kind="stable")
    places = order.argsort()
    ranges = ranges_of({run: places[number] for run, number in runs_of(identifier).items()})
    rare = np.where(is_common[:, None], 0, above_floors)[order]
    runs, labels = rare.nonzero()
    model = Model(
        labels=np.array(identifier.nb_classes),
        priors=identifier.nb_pc,
        floors=floors,
        range_starts=np.array(list(ranges), np.uint64),
        run_of_range=np.array(list(ranges.values())),
        common_weights=above_floors[is_common].ravel(),
        run_starts=runs.searchsorted(np.arange(len(weights) + 1)),
        entry_labels=labels,
        entry_weights=rare[runs, labels],
    )
    PATH.write_bytes(pack(model))


if __name__ == "__main__":
    main()
