"""Deleting what has been kept long enough, a batch at a time."""

from sqlalchemy import Connection

from schema.database import run, value

BATCH = 500


def expire(db: Connection, html_days: float, article_days: float | None) -> bool:
    """Delete one batch, and say whether there may be more."""
    older = "< now() - :days * interval '1 day'"
    old = f"SELECT url_id FROM pages WHERE fetched_at {older} LIMIT {BATCH}"
    # A story that its feed carried as HTML goes with the page.
    deleted: int = value(
        db,
        f"""WITH expired AS (DELETE FROM pages WHERE url_id = ANY (ARRAY({old})) RETURNING url_id), trimmed AS (
            UPDATE urls SET entry = jsonb_set(entry::jsonb, '{{content}}', '""')::json
            WHERE id = ANY (ARRAY(SELECT url_id FROM expired)) AND state = 'stored' AND entry ->> 'content' <> ''
        ) SELECT count(*) FROM expired""",
        days=html_days,
    )
    if article_days is not None:
        old = f"SELECT id FROM articles WHERE stored_at {older} ORDER BY stored_at LIMIT {BATCH}"
        deleted += run(db, f"DELETE FROM articles WHERE id = ANY (ARRAY({old}))", days=article_days).rowcount
    return deleted >= BATCH


def tidy(db: Connection) -> None:
    run(db, "DELETE FROM robots WHERE expires_at < now()")
    run(db, "DELETE FROM processes WHERE seen_at < now() - interval '1 hour'")
