"""All that a classifier sees of an article: the stems of its title, lead and body.

No stoplist, keyphrase or corpus count goes in. Those learn from categories and tags, and would give the labels away.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ingest.text.arrays import Hashes
from ingest.text.document import Document

MAX_WORDS = 5_000
"""Only the start of a longer text is read."""
SECTION_WEIGHTS = np.array([4.0, 3.0, 1.0])
OPENING_WORDS = 50
OPENING_BONUS = 2.0

STEM = np.dtype([("key", "<u4"), ("weight", "<f2"), ("first", "<u2")])
Keys = NDArray[np.uint32]

_POSITIONS = np.arange(MAX_WORDS, dtype=np.uint64)
_POSITION_WEIGHTS = 1 + OPENING_BONUS * np.exp(-np.arange(MAX_WORDS) / OPENING_WORDS)


class Bag(NamedTuple):
    language: str
    """As `language_group` gives it."""
    stems: NDArray[Any]
    """A `STEM` record for each distinct stem, in the order of their keys."""


def language_group(code: str) -> str:
    """Bokmål and Nynorsk share a stemmer and most stems, so a classifier takes them as one language."""
    return "nb" if code in ("nn", "no") else code


def keys_of(hashes: Hashes) -> Keys:
    return hashes.astype(np.uint32)


def bag_of(document: Document) -> Bag:
    keys = keys_of(document.stem[:MAX_WORDS])
    # Sorting key and position as one number is several times quicker than `np.unique`.
    ordered = np.sort(keys.astype(np.uint64) << 32 | _POSITIONS[: len(keys)])
    positions = ordered.astype(np.uint32).astype(np.intp)
    keys = keys[positions]
    is_first = np.ones(len(keys), bool)
    is_first[1:] = keys[1:] != keys[:-1]
    starts = is_first.nonzero()[0]

    weights = SECTION_WEIGHTS[document.section[positions]] * _POSITION_WEIGHTS[positions]
    stems = np.empty(len(starts), STEM)
    stems["key"] = keys[starts]
    stems["weight"] = np.sqrt(np.add.reduceat(weights, starts))
    stems["first"] = positions[starts]
    return Bag(language_group(document.language.code), stems)
