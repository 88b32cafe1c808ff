"""A process's view of each language's current stoplist and statistics."""

import mmap
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from urllib.parse import quote

from sqlalchemy import Connection, Engine

from ingest.analysis import Knowledge
from ingest.stoplist.corpus import Corpus
from ingest.stoplist.counts import Counts
from ingest.stoplist.statistics import Statistics
from schema.corpus import stoplists
from schema.database import transact
from worker.supervision.mapping import mapped

FOLDER = "statistics"


@cache
def _no_statistics() -> Statistics:
    """Shared by the languages that have too few articles, since even empty tables are large."""
    return Counts("und").statistics()


def load_knowledge(
    db: Connection, language: str, number: int | None, hold: Callable[[bytes], memoryview] = memoryview
) -> Knowledge:
    version = number and stoplists.load(db, language, number)
    if not version:
        return Knowledge()
    data = stoplists.statistics(db, language, version.number)
    statistics = _no_statistics() if data is None else Statistics.from_bytes(data, hold)
    pinned_out = [word for word, stop in version.pins.items() if not stop]
    return Knowledge(Corpus(language, version.words, statistics, pinned_out, version.aliases), number, data is None)


class Corpora:
    """A language's statistics take 5 MB, so they are loaded when first needed, and shared through a file in `home`."""

    def __init__(self, engine: Engine, home: Path) -> None:
        self._engine = engine
        self._folder = home / FOLDER
        self._current: dict[str, int] = {}
        self._loaded: dict[str, Knowledge] = {}
        self._maps: dict[str, mmap.mmap] = {}

    def refresh(self, db: Connection) -> None:
        self._current = stoplists.current_numbers(db)

    def knowledge(self, language: str) -> Knowledge:
        knowledge, number = self._loaded.get(language, Knowledge()), self._current.get(language)
        if knowledge.stoplist_version != number:
            hold = partial(self._share, language)
            knowledge = self._loaded[language] = transact(self._engine, load_knowledge, language, number, hold)
        return knowledge

    def rest(self) -> None:
        """Leave the statistics to the system's cache, from which the next article takes only its own language's."""
        for tables in self._maps.values():
            tables.madvise(mmap.MADV_DONTNEED)

    def _share(self, language: str, tables: bytes) -> memoryview:
        try:
            for folder in (self._folder.parent, self._folder):
                folder.mkdir(0o700, parents=True, exist_ok=True)
            self._maps[language] = mapped(self._folder / f"{quote(language, safe='')}.bin", tables)
        except OSError:  # A worker needs no disk: it may be full, or a container's may be read-only.
            return memoryview(tables)
        return memoryview(self._maps[language])
