"""Sparse vectors of terms, as bytes that are stored just as they are used."""

import struct
from collections.abc import Sequence
from itertools import accumulate
from math import hypot
from zlib import crc32

import numpy as np

from ingest.text.arrays import dense_ids

Vector = bytes
"""`_ENTRY` records, the heaviest first."""

_ENTRY = np.dtype([("term", "<i4"), ("weight", "<f4")])

ARTICLE_TERMS, EVENT_TERMS = 48, 72


def vector_of(terms: Sequence[str], weights: Sequence[float]) -> Vector:
    """Return a vector of length one. The terms come best first, as they are stored."""
    terms, weights = terms[:ARTICLE_TERMS], weights[:ARTICLE_TERMS]
    entries = np.empty(len(terms), _ENTRY)
    entries["term"] = np.fromiter(map(crc32, map(str.encode, terms)), np.uint32)
    entries["weight"] = np.divide(weights, hypot(*weights) or 1)
    return entries.tobytes()


def total(vectors: Sequence[Vector]) -> Vector:
    """Add them up, and keep the heaviest terms."""
    entries = np.frombuffer(b"".join(vectors), _ENTRY)
    ids = dense_ids(entries["term"])
    weights = np.bincount(ids, entries["weight"])
    summed = np.empty(len(weights), _ENTRY)
    summed["term"][ids], summed["weight"] = entries["term"], weights
    return summed.take((-weights).argsort(kind="stable")[:EVENT_TERMS]).tobytes()


def heaviest_terms(vector: Vector, count: int) -> list[int]:
    return [term for term, _ in struct.iter_unpack("<if", vector[: count * _ENTRY.itemsize])]


def dot_products(vector: Vector, others: Sequence[Vector]) -> list[float]:
    """No vector may be empty."""
    own, theirs = np.frombuffer(vector, _ENTRY), np.frombuffer(b"".join(others), _ENTRY)
    order = own["term"].argsort()
    terms, weights = own["term"][order], own["weight"][order]
    at = terms.searchsorted(theirs["term"])
    products = weights.take(at, mode="clip") * theirs["weight"] * (terms.take(at, mode="clip") == theirs["term"])
    starts = [start // _ENTRY.itemsize for start in accumulate(map(len, others[:-1]), initial=0)]
    sums: list[float] = np.add.reduceat(products, starts).tolist()
    return sums
