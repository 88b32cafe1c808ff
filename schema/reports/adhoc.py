"""A user's own query."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import chain
from typing import Any

import psycopg
from sqlalchemy import Engine


@contextmanager
def ask(engine: Engine, query: str) -> Iterator[tuple[list[str], Iterator[tuple[Any, ...]]]]:
    """Stream the column names and rows of one statement, in a read-only transaction that is never committed."""
    with engine.connect() as db:
        driver: Any = db.connection.driver_connection
        cursor: psycopg.Cursor[tuple[Any, ...]] = driver.cursor()
        # After its first query a transaction cannot be made writable, and `stream` takes only one statement.
        cursor.execute("SET TRANSACTION READ ONLY; SELECT")
        stream: Any = cursor.stream(query.removeprefix("\ufeff"), size=500)
        with closing(stream) as rows:
            first = next(rows, None)
            names = _distinct([column.name for column in cursor.description or []])
            yield ([], iter(())) if first is None else (names, chain([first], rows))


def _distinct(names: list[str]) -> list[str]:
    """Number repeated names, so that no column is lost in JSON."""
    return [name + (f"_{n + 1}" if (n := names[:at].count(name)) else "") for at, name in enumerate(names)]
