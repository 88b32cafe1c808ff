"""Reading the record of created, updated and deleted articles, through the public views."""

from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import Connection, Engine, RowMapping

from schema.database import run, value

CHANNEL = "newsrake_changes"
BATCH, BATCH_TO_MATCH = 1000, 50_000
"""Each batch that is matched costs a search of the whole index."""
# A pooler or a proxy may swallow notifications, so a follower also looks this often.
POLL_SECONDS = 5


def last_cursor(db: Connection) -> int:
    return int(value(db, "SELECT coalesce(max(cursor), 0) FROM changes"))


def _matching(db: Connection, batch: Sequence[RowMapping], query: str) -> list[RowMapping]:
    """Keep the changes of the articles that match a search now. A deleted one matches none."""
    found = "SELECT article_id FROM newsrake_data.search_matches(:query, NULL, among => CAST(:ids AS bigint[]))"
    matched = set(run(db, found, query=query, ids=[change["article_id"] for change in batch]).scalars())
    return [change for change in batch if change["article_id"] in matched]


def read(engine: Engine, after: int, follow: bool, match: str | None = None) -> Iterator[Sequence[RowMapping]]:
    """Yield the changes past a cursor in batches, oldest first. No transaction is open while the caller has one."""
    size = BATCH if match is None else BATCH_TO_MATCH
    query = f"""SELECT cursor, article_id, kind, changed_at, (SELECT url FROM articles WHERE id = article_id), cause
        FROM changes WHERE cursor > CAST(:after AS bigint) ORDER BY cursor LIMIT {size}"""
    with engine.connect().execution_options(isolation_level="AUTOCOMMIT") as db:
        driver: Any = db.connection.driver_connection
        if follow:
            # Before the first look, so that a commit between a look and the wait still wakes it.
            run(db, f"LISTEN {CHANNEL}")
        while True:
            if batch := run(db, query, after=after).mappings().all():
                after = batch[-1]["cursor"]
                if wanted := batch if match is None else _matching(db, batch, match):
                    yield wanted
            if len(batch) < size:
                if not follow:
                    return
                try:
                    list(driver.notifies(timeout=POLL_SECONDS, stop_after=1))
                except BaseException:
                    db.invalidate()  # SQLAlchemy did not see the failure, and would roll back on a dead connection.
                    raise
