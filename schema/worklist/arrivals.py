"""Recording which article an address led to, and by way of which other addresses."""

from typing import NamedTuple

from sqlalchemy import Connection

from ingest.web.urls import host_of, url_key
from schema.database import as_json, run
from schema.worklist.tasks import Task


class Arrival(NamedTuple):
    task: Task
    article_id: int
    page_url: str
    canonical_url: str
    page_fault: str | None
    """Why the page could not be had, when the text is the feed's."""


def record(db: Connection, arrivals: list[Arrival]) -> None:
    done = [
        {"id": a.task.id, "article_id": a.article_id, "fault": a.page_fault, "known": len(a.task.labels)}
        for a in arrivals
    ]
    # Another feed may have given the address a further category while it was in hand.
    relabelled = "lease IS NOT NULL AND cardinality(labels) > d.known"
    still_from_feed = "stage <> 'fetch' AND reason = 'feed_text'"
    run(
        db,
        f"""UPDATE urls u SET article_id = d.article_id, lease = NULL, worker = NULL, crashes = 0,
            state = CASE WHEN {relabelled} THEN 'pending' ELSE 'stored' END,
            stage = CASE WHEN {relabelled} THEN 'keyphrases' ELSE stage END,
            next_attempt_at = NULL, finished_at = now(), attempts = attempts + (stage = 'fetch')::int,
            reason = CASE WHEN d.fault IS NOT NULL OR {still_from_feed} THEN 'feed_text' END,
            detail = coalesce(d.fault, CASE WHEN {still_from_feed} THEN detail END)
        FROM json_to_recordset(:done) AS d (id bigint, article_id bigint, fault text, known int) WHERE u.id = d.id""",
        done=as_json(done),
    )
    # An address that was only named as canonical is marked so, and is still fetched if a feed lists it.
    others = {
        url: {"key": url_key(url), "url": url, "host": host_of(url), "article_id": a.article_id, "reason": reason}
        for a in arrivals
        for url, reason in [(a.canonical_url, "canonical"), (a.page_url, None)]
        if url != a.task.url
    }
    if others:
        run(
            db,
            """WITH other AS (
                SELECT * FROM json_to_recordset(:others)
                    AS o (key text, url text, host text, article_id bigint, reason text)
            ), listed AS (
                INSERT INTO urls (key, url, host, article_id, state, reason, next_attempt_at, finished_at)
                SELECT key, url, host, article_id, 'stored', reason, NULL, now()
                FROM other ORDER BY key, reason DESC ON CONFLICT (key) DO NOTHING
            )
            INSERT INTO aliases SELECT o.url, u.id FROM other o JOIN urls u ON u.key = o.key AND u.url <> o.url
            ON CONFLICT DO NOTHING""",
            others=as_json(list(others.values())),
        )
