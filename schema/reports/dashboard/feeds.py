"""Feeds, and what became of their latest entries."""

from sqlalchemy import Connection

from schema.database import rows, value
from schema.reports.dashboard import Rows, select

STATES = ("failing", "barren", "quiet", "active", "paused")
"""The most urgent first."""
LATEST_ENTRIES = 20


def count_by_state(db: Connection) -> dict[str, int]:
    counts = dict(rows(db, "SELECT state, count(*) FROM newsrake.feeds GROUP BY 1"))
    return {state: counts[state] for state in STATES if state in counts}


def in_state(db: Connection, state: str, offset: int, limit: int) -> Rows:
    """Return the feeds in a state, or with an empty one all, the troubled ones first."""
    return _described(db, ":state IN ('', state)", offset, limit, state=state)


def with_ids(db: Connection, ids: list[int]) -> Rows:
    return _described(db, "id = ANY (CAST(:ids AS bigint[]))", 0, len(ids), ids=ids)


def that_list(db: Connection, url_id: int) -> list[int] | None:
    """Return the ids of the feeds that have listed an address, or None if there is no such address."""
    query = "SELECT array_remove(feed_ids || feed_id, NULL) FROM urls WHERE id = :id"
    ids: list[int] | None = value(db, query, id=url_id)
    return ids


def addresses_on_site(db: Connection, source: str) -> dict[int, str]:
    """Return each feed's address by its id. These may hold passwords, and are not to be shown."""
    query = "SELECT id, url FROM feeds WHERE host = :source OR right(host, length(:source) + 1) = '.' || :source"
    return dict(rows(db, f"{query} ORDER BY id", source=source))


def _described(db: Connection, condition: str, offset: int, limit: int, **parameters: object) -> Rows:
    """Add how many of the latest finished entries gave an article, and the commonest reason why the others did not."""
    return select(
        db,
        f"""SELECT * FROM (
            SELECT *, array_position(CAST(:states AS text[]), state) AS urgency FROM newsrake.feeds
            WHERE {condition} ORDER BY urgency, id OFFSET :offset LIMIT :limit
        ) f, LATERAL (
            SELECT count(*) AS finished, count(article_id) AS stored,
                mode() WITHIN GROUP (ORDER BY reason)
                    FILTER (WHERE article_id IS NULL AND reason <> 'removed') AS reason
            FROM (
                SELECT article_id, reason FROM urls WHERE feed_id = f.id AND state IN ('stored', 'failed', 'skipped')
                ORDER BY id DESC LIMIT {LATEST_ENTRIES}
            ) latest
        ) yield ORDER BY urgency, id""",
        states=list(STATES),
        offset=offset,
        limit=limit,
        **parameters,
    )
