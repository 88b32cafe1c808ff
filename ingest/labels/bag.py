"""All that a classifier sees of an article: the stems of its title, lead and body.

No stoplist, keyphrase or corpus count goes in. Those learn from categories and tags, and would give the labels away.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ingest.article.model import Article
from ingest.text.arrays import Hashes, group_by_key
from ingest.text.batches import in_batches
from ingest.text.document import Document

MAX_WORDS = 5_000
"""Only the start of a longer text is read."""
SECTION_WEIGHTS = np.array([4.0, 3.0, 1.0])
OPENING_WORDS = 50
OPENING_BONUS = 2.0

STEM = np.dtype([("key", "<u4"), ("weight", "<f2"), ("first", "<u2")])
Keys = NDArray[np.uint32]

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


def bags_of(document: Document) -> list[Bag]:
    """Return each article's bag."""
    at = (document.position < MAX_WORDS).nonzero()[0]
    same = group_by_key(document.owner[at], keys_of(document.stem[at]))
    firsts, at = at[same.firsts], at[same.order]
    weights = SECTION_WEIGHTS[document.section[at]] * _POSITION_WEIGHTS[document.position[at]]
    stems = np.empty(len(firsts), STEM)
    stems["key"] = keys_of(document.stem[firsts])
    stems["weight"] = np.sqrt(np.add.reduceat(weights, same.bounds[:-1]))
    stems["first"] = document.position[firsts]
    language = language_group(document.language.code)
    return [Bag(language, stems[own]) for own in document.ranges(document.owner[firsts])]


def bags_by_id(articles: Mapping[int, Article]) -> dict[int, Bag]:
    bags = in_batches(lambda batch: bags_of(Document(*batch)), list(articles.values()))
    return dict(zip(articles, bags, strict=True))


def bag_of(document: Document) -> Bag:
    """The document must hold one article."""
    (bag,) = bags_of(document)
    return bag
