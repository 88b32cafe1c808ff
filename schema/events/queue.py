"""The articles that wait to be grouped. Triggers add one whenever it is stored, changed or deleted."""

from typing import NamedTuple

from sqlalchemy import Connection

from schema.database import LOCKS, rows, value

GROUPING_LOCK = 30


class Taken(NamedTuple):
    articles: list[int]
    """News first, and the oldest first."""
    changed: set[int]
    """Those that were changed in any way, or deleted."""
    revised: set[int]
    """Those with a new text."""


def newest(db: Connection) -> int:
    """Return a number up to which all that waits now is."""
    return int(value(db, "SELECT coalesce(max(id), 0) FROM ungrouped"))


def any_up_to(db: Connection, horizon: int) -> bool:
    return bool(value(db, "SELECT min(id) <= :horizon FROM ungrouped", horizon=horizon))


def take(db: Connection, count: int, horizon: int) -> Taken:
    """Take articles off the queue, with the sole right to write events. None are taken while another has that."""
    if not value(db, f"SELECT pg_try_advisory_xact_lock({LOCKS}, {GROUPING_LOCK})"):
        return Taken([], set(), set())
    found = rows(
        db,
        """WITH taken AS (
            DELETE FROM ungrouped WHERE id = ANY (ARRAY(
                SELECT id FROM ungrouped WHERE id + 0 <= :horizon ORDER BY backlog, dated_at, id LIMIT :count
            )) RETURNING *
        ) SELECT article_id, cause FROM taken ORDER BY backlog, dated_at, id""",
        count=count,
        horizon=horizon,
    )
    return Taken(
        articles=list(dict.fromkeys(article_id for article_id, _ in found)),
        changed={article_id for article_id, cause in found if cause != "created"},
        revised={article_id for article_id, cause in found if cause == "revised"},
    )
