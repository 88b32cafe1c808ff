"""A process's copy of each language's current stoplist and statistics."""

from typing import NamedTuple

from sqlalchemy import Connection, Engine

from ingest.stoplist.corpus import Corpus
from ingest.stoplist.counts import Counts
from ingest.stoplist.statistics import Statistics
from schema import stoplists
from schema.database import transact


class Edition(NamedTuple):
    corpus: Corpus | None = None
    version: int | None = None
    provisional: bool = True
    """The language has no statistics yet."""


def load_edition(db: Connection, language: str, number: int | None) -> Edition:
    version = number and stoplists.load(db, language, number)
    if not version:
        return Edition()
    data = stoplists.statistics(db, language, version.number)
    statistics = Counts(language).statistics() if data is None else Statistics.from_bytes(data)
    return Edition(Corpus(language, version.words, statistics), number, data is None)


class Corpora:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._current: dict[str, int] = {}
        self._loaded: dict[str, Edition] = {}

    def refresh(self, db: Connection) -> None:
        self._current = stoplists.current_numbers(db)

    def edition(self, language: str) -> Edition:
        edition, number = self._loaded.get(language, Edition()), self._current.get(language)
        if edition.version != number:
            edition = self._loaded[language] = transact(self._engine, load_edition, language, number)
        return edition
