"""The measures by which a word is judged a stopword, worked out from the counts."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ingest.stoplist.sketch import GROUPED_WORDS, WORDS, Keys, keys_of
from ingest.stoplist.tables import Tables
from ingest.text.arrays import Floats, Ints, hashes

MIN_GROUP = 10
# A row of the grouped sketch is heeded when other words add at most this share to the word's own slot.
_CLEAN = 0.25


class Figures(NamedTuple):
    document_frequency: Ints
    odds_ratio: Floats
    """The greatest over the groups, less two standard errors; NaN where no group is large enough."""
    burstiness: Floats
    """Articles that would hold the word if its uses fell at random, over those that do."""
    capitalised: Floats
    """The share of its uses in mid-sentence that have a capital."""


def figures(tables: Tables, words: Sequence[str]) -> Figures:
    keys = keys_of(hashes(words))
    frequency = tables.document_frequency(keys)
    in_slot, occurrences, telling, capitalised = tables.words[:, WORDS.cleanest(tables.words[0], keys)]
    # Other words in the slot add about one occurrence for each article.
    occurrences = (occurrences - (in_slot - frequency)).clip(0)
    articles, lengths = tables.lengths[:, tables.lengths[0] > 0]
    rate = occurrences / max(1, lengths.sum())
    expected = (articles * -np.expm1(-rate[:, None] * lengths / articles)).sum(axis=1)
    burstiness = expected / np.maximum(frequency, 1)
    return Figures(frequency, _odds_ratios(tables, keys, frequency), burstiness, capitalised / np.maximum(telling, 1))


def _odds_ratios(tables: Tables, keys: Keys, frequency: Ints) -> Floats:
    total = tables.articles
    slots = GROUPED_WORDS.slots(keys) % GROUPED_WORDS.width
    strangers = np.stack([tables.grouped[row, slots[row]] - frequency for row in range(len(slots))])
    heeded = strangers <= np.maximum(strangers.min(axis=0), _CLEAN * frequency)

    groups = np.flatnonzero((tables.group_sizes >= MIN_GROUP) & (tables.group_sizes < total))
    if not len(groups):
        return np.full(len(keys), np.nan)
    rows, size = groups & 1, tables.group_sizes[groups, None]
    found = tables.grouped[groups[:, None], slots[rows]]
    # Take the other words of the slot to be spread evenly over the articles that lack this one.
    chance = (strangers / np.maximum(total - frequency, 1))[rows].clip(0, 0.99)
    inside = ((found - chance * size) / (1 - chance)).clip(
        np.maximum(0, frequency + size - total), np.minimum(size, frequency)
    )
    a, b, c, d = inside + 0.5, frequency - inside + 0.5, size - inside + 0.5, total - size - frequency + inside + 0.5
    bounds = a * d / (b * c) * np.exp(-2 * np.sqrt(1 / a + 1 / b + 1 / c + 1 / d))
    greatest: Floats = (bounds * heeded[rows]).max(axis=0)
    return greatest
