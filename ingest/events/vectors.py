"""Sparse vectors of terms, as bytes that are stored just as they are used."""

from collections.abc import Sequence
from zlib import crc32

import numpy as np

from ingest.text.arrays import Floats, Ints

Vector = bytes
"""`_ENTRY` records, the heaviest first."""

_ENTRY = np.dtype([("term", "<i4"), ("weight", "<f4")])

ARTICLE_TERMS, EVENT_TERMS = 48, 64


def vector_of(terms: Sequence[str], weights: Sequence[float]) -> Vector:
    """The terms come best first, as they are stored."""
    entries = np.empty(min(len(terms), ARTICLE_TERMS), _ENTRY)
    entries["term"] = np.array([*map(crc32, map(str.encode, terms[:ARTICLE_TERMS]))], np.uint32)
    entries["weight"] = weights[:ARTICLE_TERMS]
    return entries.tobytes()


def total(vectors: Sequence[Vector]) -> Vector:
    """Add them up, and keep the heaviest terms."""
    entries = np.frombuffer(b"".join(vectors), _ENTRY)
    terms, ids = np.unique(entries["term"], return_inverse=True)
    weights = np.bincount(ids, entries["weight"])
    kept = (-weights).argsort(kind="stable")[:EVENT_TERMS]
    summed = np.empty(len(kept), _ENTRY)
    summed["term"], summed["weight"] = terms[kept], weights[kept]
    return summed.tobytes()


def heaviest(vector: Vector, count: int) -> list[tuple[int, float]]:
    entries: list[tuple[int, float]] = np.frombuffer(vector[: count * _ENTRY.itemsize], _ENTRY).tolist()
    return entries


def cosines(vector: Vector, others: Sequence[Vector]) -> list[float]:
    """No vector may be empty."""
    own, theirs = np.frombuffer(vector, _ENTRY), np.frombuffer(b"".join(others), _ENTRY)
    order: Ints = own["term"].argsort()
    terms, weights = own["term"][order], own["weight"][order]
    at = terms.searchsorted(theirs["term"])
    is_shared = terms.take(at, mode="clip") == theirs["term"]
    products = weights.take(at, mode="clip") * theirs["weight"] * is_shared
    starts = np.cumsum([0, *map(len, others[:-1])]) // _ENTRY.itemsize
    squares: Floats = np.add.reduceat(theirs["weight"] ** 2, starts) * (weights @ weights)
    found: list[float] = (np.add.reduceat(products, starts) / np.sqrt(squares)).tolist()
    return found
