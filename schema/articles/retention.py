"""Deleting what has been kept long enough. Each function takes one batch, and says whether there may be more.

A row that another transaction holds is left for a later round.
"""

from sqlalchemy import Connection

from schema.database import rows, run

BATCH = 500
KEEP_EVERY_CHANGE_DAYS = 30

_OLD = "< now() - :days * interval '1 day'"
_FREE = f"LIMIT {BATCH} FOR UPDATE SKIP LOCKED"


def expire_pages(db: Connection, days: float) -> bool:
    old = f"SELECT url_id FROM pages WHERE fetched_at {_OLD} {_FREE}"
    return run(db, f"DELETE FROM pages WHERE url_id = ANY (ARRAY({old}))", days=days).rowcount == BATCH


def expire_feed_html(db: Connection, days: float) -> bool:
    """Drop the stories that feeds carried as HTML. An address that will be tried again may need its own."""
    old = f"""SELECT id FROM urls WHERE state IN ('stored', 'skipped', 'failed') AND next_attempt_at IS NULL
        AND entry ->> 'content' <> '' AND finished_at {_OLD} {_FREE}"""
    query = f"""UPDATE urls SET entry = jsonb_set(entry::jsonb, '{{content}}', '""')::json
        WHERE id = ANY (ARRAY({old}))"""
    return run(db, query, days=days).rowcount == BATCH


def expire_articles(db: Connection, days: float) -> bool:
    old = f"SELECT id FROM articles WHERE stored_at {_OLD} ORDER BY stored_at {_FREE}"
    return run(db, f"DELETE FROM articles WHERE id = ANY (ARRAY({old}))", days=days).rowcount == BATCH


def trim_changes(db: Connection) -> bool:
    """Drop old updates of which a later change tells as much, so that a reader at any cursor misses nothing.

    Each change is looked at once, when it has become old: it may be superseded, or supersede earlier ones.
    """
    aged = rows(
        db,
        f"""SELECT cursor, article_id, kind FROM (
            SELECT * FROM changes WHERE cursor > (SELECT changes_trimmed_to FROM installation)
            ORDER BY cursor LIMIT {BATCH}
        ) next WHERE changed_at {_OLD} ORDER BY cursor""",
        days=KEEP_EVERY_CHANGE_DAYS,
    )
    if not aged:
        return False
    run(
        db,
        f"""DELETE FROM changes c
        WHERE article_id = ANY (CAST(:articles AS bigint[])) AND kind = 'updated' AND changed_at {_OLD} AND EXISTS (
            SELECT FROM changes later
            WHERE later.article_id = c.article_id AND later.cursor > c.cursor AND later.kind <> 'created'
                AND (later.kind = 'deleted' OR later.cause = c.cause OR c.cause = 'redo'))""",
        articles=list({row.article_id for row in aged if row.kind != "created"}),
        days=KEEP_EVERY_CHANGE_DAYS,
    )
    run(db, "UPDATE installation SET changes_trimmed_to = :cursor", cursor=aged[-1].cursor)
    return True


def tidy(db: Connection) -> bool:
    gone = f"SELECT name FROM processes WHERE abs(extract(epoch FROM now() - seen_at)) > 3600 {_FREE}"
    run(db, f"DELETE FROM processes WHERE name = ANY (ARRAY({gone}))")
    stale = f"SELECT origin FROM robots WHERE expires_at < now() {_FREE}"
    return run(db, f"DELETE FROM robots WHERE origin = ANY (ARRAY({stale}))").rowcount == BATCH
