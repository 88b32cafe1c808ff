"""What the dashboard's pages show, and the transaction in which a page reads it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from sqlalchemy import Connection, Engine, RowMapping

from schema.database import run

Rows = Sequence[RowMapping]
STATEMENT_SECONDS = 10


@contextmanager
def reading(engine: Engine) -> Iterator[Connection]:
    """Open a transaction that sees one moment, cannot write, and gives up on a slow statement."""
    with engine.connect().execution_options(isolation_level="REPEATABLE READ", postgresql_readonly=True) as db:
        run(db, f"SET LOCAL statement_timeout = '{STATEMENT_SECONDS}s'")
        yield db


def select(db: Connection, sql: str, /, **parameters: object) -> Rows:
    return run(db, sql, **parameters).mappings().all()
