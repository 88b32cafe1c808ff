"""Putting addresses on the work list: from a feed's entries, or from a list."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection

from ingest.feeds.entry import Entry
from ingest.web.urls import host_of, url_key
from schema.database import as_json, rows, run, value
from schema.worklist import states, transitions

MAX_REVISIONS = 50
MAX_ALIASES = 10

_STATUS = ", ".join(f"u.{name}" for name in states.Status._fields)
_SEEN = """json_to_recordset(:seen) AS s (key text, url text, link text, host text, fresh bool, own_feed bool,
    entry json, entry_time timestamptz, updated timestamptz, labels text[])"""


@dataclass(frozen=True, slots=True)
class Sighting:
    url: str
    """The clean address."""
    link: str
    """The address as it was written."""
    fresh: bool = False
    entry: Entry | None = None
    own_feed: bool = False
    labels: tuple[str, ...] = ()
    time: datetime | None = None


def enlist(db: Connection, sightings: Sequence[Sighting], feed_id: int | None = None) -> int:
    """Add the unknown addresses, revise the known ones where there is cause, and return how many were new."""
    seen = [
        {
            "key": url_key(s.url),
            "url": s.url,
            "link": s.link,
            "host": host_of(s.url),
            "fresh": s.fresh,
            "own_feed": s.own_feed,
            "entry": s.entry,
            "entry_time": s.time,
            "updated": s.entry and s.entry.updated and s.time,
            "labels": s.labels,
        }
        for s in sightings
    ]
    distinct = as_json(list({row["key"]: row for row in reversed(seen)}.values())[::-1])
    _revise(db, distinct, feed_id)
    new = value(
        db,
        f"""WITH added AS (
            INSERT INTO urls (key, url, host, fresh, own_feed, entry, entry_time, labels, feed_id, feed_ids)
            SELECT key, url, host, fresh, own_feed, entry, entry_time, labels, :feed,
                array_remove(ARRAY[CAST(:feed AS int)], NULL)
            FROM {_SEEN} WHERE NOT EXISTS (SELECT FROM urls u WHERE u.key = s.key)
            ON CONFLICT (key) DO NOTHING RETURNING 1
        ) SELECT count(*) FROM added""",
        seen=distinct,
        feed=feed_id,
    )
    run(
        db,
        f"""INSERT INTO aliases SELECT s.link, u.id FROM {_SEEN} JOIN urls u ON u.key = s.key AND u.url <> s.link
        WHERE octet_length(s.link) <= 2000 AND (SELECT count(*) FROM aliases WHERE url_id = u.id) < {MAX_ALIASES}
        ON CONFLICT DO NOTHING""",
        seen=as_json([{"key": row["key"], "link": row["link"]} for row in seen]),
    )
    return int(new)


def _revise(db: Connection, seen: str, feed_id: int | None) -> None:
    """Only the site's own feed, or else the first that listed an address, may say that its story has changed."""
    revised = rows(
        db,
        f"""WITH judged AS (
            SELECT u.id, s.*, takes_over OR newer AS replaces,
                newer OR coalesce(u.reason = 'canonical' OR takes_over AND u.reason = 'feed_text', false) AS refetch,
                NOT s.labels <@ u.labels AS relabel
            FROM {_SEEN} JOIN urls u ON u.key = s.key, LATERAL (
                SELECT s.entry IS NOT NULL AND (u.feed_id IS NULL OR s.own_feed AND NOT u.own_feed) AS takes_over,
                    coalesce((s.own_feed OR u.feed_id = :feed) AND u.revisions < {MAX_REVISIONS}
                        AND u.feed_id IS NOT NULL
                        AND s.updated > coalesce(u.entry_time, '-infinity'), false) AS newer
            ) why
            WHERE u.reason IS DISTINCT FROM 'removed'
                AND (takes_over OR newer OR u.reason = 'canonical' OR NOT s.labels <@ u.labels
                    OR :feed <> ALL (u.feed_ids))
        )
        UPDATE urls u SET
            feed_ids = CASE WHEN :feed <> ALL (feed_ids) THEN feed_ids || CAST(:feed AS int) ELSE feed_ids END,
            labels = u.labels || ARRAY(SELECT label FROM unnest(j.labels) label WHERE label <> ALL (u.labels)),
            feed_id = CASE WHEN replaces THEN :feed ELSE feed_id END,
            own_feed = CASE WHEN replaces THEN j.own_feed ELSE u.own_feed END,
            entry = CASE WHEN replaces THEN j.entry ELSE u.entry END,
            entry_time = CASE WHEN replaces THEN greatest(j.entry_time, u.entry_time) ELSE u.entry_time END
        FROM judged j WHERE u.id = j.id RETURNING u.id, refetch, relabel, {_STATUS}""",
        seen=seen,
        feed=feed_id,
    )
    steps = {row.id: states.listed_again(transitions.status_of(row), row.refetch, row.relabel) for row in revised}
    transitions.apply(db, steps)
