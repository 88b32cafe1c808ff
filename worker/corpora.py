"""A process's copy of each language's current stoplist and statistics."""

import time
from functools import cache

from sqlalchemy import Connection, Engine

from ingest.analysis import Knowledge
from ingest.stoplist.corpus import Corpus
from ingest.stoplist.counts import Counts
from ingest.stoplist.statistics import Statistics
from schema.corpus import stoplists
from schema.database import transact

# A language's statistics take 5 MB, and some milliseconds to load again.
ALWAYS_KEPT, UNUSED_SECONDS = 3, 3.0


@cache
def _no_statistics() -> Statistics:
    """Shared by the languages that have too few articles, since even empty tables are large."""
    return Counts("und").statistics()


def load_knowledge(db: Connection, language: str, number: int | None) -> Knowledge:
    version = number and stoplists.load(db, language, number)
    if not version:
        return Knowledge()
    data = stoplists.statistics(db, language, version.number)
    statistics = _no_statistics() if data is None else Statistics.from_bytes(data)
    pinned_out = [word for word, stop in version.pins.items() if not stop]
    return Knowledge(Corpus(language, version.words, statistics, pinned_out, version.aliases), number, data is None)


class Corpora:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._current: dict[str, int] = {}
        self._loaded: dict[str, Knowledge] = {}
        self._used_at: dict[str, float] = {}

    def refresh(self, db: Connection) -> None:
        self._current = stoplists.current_numbers(db)

    def knowledge(self, language: str) -> Knowledge:
        self._used_at[language] = time.monotonic()
        self.drop_unused(UNUSED_SECONDS)
        knowledge, number = self._loaded.get(language, Knowledge()), self._current.get(language)
        if knowledge.stoplist_version != number:
            knowledge = self._loaded[language] = transact(self._engine, load_knowledge, language, number)
        return knowledge

    def drop_unused(self, seconds: float) -> None:
        """The largest stay. Were all to, memory would rise as one rare language after another gets statistics."""
        sizes = {language: known.corpus.articles for language, known in self._loaded.items() if known.corpus}
        with_statistics = [language for language, size in sizes.items() if size]
        for language in sorted(with_statistics, key=sizes.__getitem__)[:-ALWAYS_KEPT]:
            if time.monotonic() - self._used_at[language] >= seconds:
                del self._loaded[language]
