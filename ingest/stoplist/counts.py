"""A language's corpus counts, as they are stored between one fold and the next."""

from collections.abc import Iterable
from hashlib import blake2b
from itertools import chain, islice

from ingest.stoplist import sketch
from ingest.stoplist.statistics import Statistics
from ingest.stoplist.tables import Tables
from ingest.stoplist.tally import Tally

LISTED, SUMMED_WORDS, SUMMED = 1, 2, 3
"""The stored formats. `SUMMED_WORDS` lacks the tables of habits and tags, and is only read."""
MAX_LISTED = 128
"""So many tallies are quicker to keep as they are than the tables are to load and save."""


class Counts:
    """The counters do not depend on the order or the batching of the articles, and subtracting undoes adding."""

    def __init__(self, language: str) -> None:
        self.language = language
        self._listed: list[bytes] | None = []
        """Every tally, for as long as they are few."""
        self._tables: Tables | None = None

    @classmethod
    def of(cls, language: str, tallies: Iterable[bytes]) -> Counts:
        counts = cls(language)
        counts.fold(tallies)
        return counts

    @property
    def articles(self) -> int:
        return self.tables.articles if self._listed is None else len(self._listed)

    @property
    def tables(self) -> Tables:
        if self._tables is None:
            self._tables = Tables()
            self._tables.fold(self._listed or ())
        return self._tables

    def fold(self, added: Iterable[bytes], removed: Iterable[bytes] = ()) -> None:
        if self._listed is not None:
            added, removed = iter(added), list(removed)
            start = [bytes(data) for data in islice(added, MAX_LISTED + 1)]
            listed = _without([*self._listed, *start], removed)
            if listed is not None and max(len(start), len(listed)) <= MAX_LISTED:
                for data in start:
                    Tally.from_bytes(data)  # A damaged one is refused now, not when the tables are first needed.
                self._listed, self._tables = listed, None
                return
            added = chain(start, added)
        self.tables.fold(added, removed)
        self._listed = None

    def statistics(self) -> Statistics:
        return self.tables.statistics()

    def digest(self) -> str:
        """Return a fingerprint of the counters."""
        fingerprint = blake2b(digest_size=16)
        for part in self.tables.counters():
            fingerprint.update(part)
        return fingerprint.hexdigest()

    def to_bytes(self) -> bytes:
        if self._listed is None:
            return sketch.pack(SUMMED, self.tables.to_parts())
        return sketch.pack(LISTED, self._listed)

    @classmethod
    def from_bytes(cls, language: str, data: bytes) -> Counts:
        counts = cls(language)
        if data[:1] == bytes([LISTED]):
            counts._listed = list(map(bytes, sketch.unpack(data, LISTED)))
        else:
            counts._listed, counts._tables = None, Tables.from_parts(sketch.unpack(data, SUMMED, SUMMED_WORDS))
        return counts


def _without(tallies: list[bytes], removed: Iterable[bytes]) -> list[bytes] | None:
    """Return None if one of `removed` is not there: it is yet to be added, and only the tables can owe it."""
    for data in removed:
        if data not in tallies:
            return None
        tallies.remove(data)
    return tallies
