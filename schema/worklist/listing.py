"""Putting addresses on the work list: from a feed's entries, or from a list."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row

from ingest.article.identity import story_key
from ingest.web.urls import host_of
from schema.database import as_json, rows, run
from schema.worklist import states, transitions
from schema.worklist.posts import with_posts_apart
from schema.worklist.revisions import Listed, change_of
from schema.worklist.sighting import Sighting
from schema.worklist.transitions import STATUS

__all__ = ["Sighting", "enlist"]

MAX_ALIASES = 10
MAX_ALIAS_BYTES = 2000

_KNOWN = f"""SELECT id, key, feed_id, feed_ids, own_feed, labels, entry_time, {STATUS},
        entry ->> 'title' AS title, entry ->> 'guid' AS guid,
        coalesce(extract(epoch FROM now() - finished_at), 0)::float AS since_fetch
    FROM urls WHERE key = ANY (:keys)"""


class _Update(NamedTuple):
    """What a sighting adds to a known address."""

    replaces_entry: bool
    change: states.Change | None
    labels: list[str]


def enlist(db: Connection, sightings: Sequence[Sighting], feed_id: int | None = None) -> int:
    """Add the unknown addresses, revise the known ones where there is cause, and return how many were new."""
    keyed = [(story_key(sighting.url), sighting) for sighting in with_posts_apart(db, sightings)]
    by_key: dict[str, Sighting] = {}
    for key, sighting in keyed:
        by_key.setdefault(key, sighting)
    known = {row.key: row for row in rows(db, _KNOWN, keys=list(by_key))}
    _revise(db, {key: by_key[key] for key, row in known.items() if _update(row, by_key[key], feed_id)}, feed_id)
    new = _add(db, {key: sighting for key, sighting in by_key.items() if key not in known}, feed_id)
    run(
        db,
        f"""INSERT INTO aliases SELECT s.link, u.id
        FROM json_to_recordset(:seen) AS s (key text, link text) JOIN urls u ON u.key = s.key AND u.url <> s.link
        WHERE octet_length(s.link) <= {MAX_ALIAS_BYTES}
            AND (SELECT count(*) FROM aliases WHERE url_id = u.id) < {MAX_ALIASES}
        ON CONFLICT DO NOTHING""",
        seen=as_json([{"key": key, "link": sighting.link} for key, sighting in keyed]),
    )
    return new


def _entry_columns(sighting: Sighting, feed_id: int | None) -> dict[str, object]:
    return {"entry": sighting.entry, "entry_time": sighting.time, "own_feed": sighting.own_feed, "feed_id": feed_id}


def _add(db: Connection, sightings: dict[str, Sighting], feed_id: int | None) -> int:
    if not sightings:
        return 0
    added = [
        {"key": key, "url": s.url, "host": host_of(s.url), "fresh": s.fresh, "labels": s.labels}
        | _entry_columns(s, feed_id)
        for key, s in sightings.items()
    ]
    columns = ", ".join(added[0])
    query = f"""INSERT INTO urls ({columns}, feed_ids)
        SELECT {columns}, array_remove(ARRAY[feed_id], NULL) FROM json_populate_recordset(NULL::urls, :added)
        ON CONFLICT (key) DO NOTHING"""
    return run(db, query, added=as_json(added)).rowcount


def _update(row: Row[Any], sighting: Sighting, feed_id: int | None) -> _Update | None:
    """Only the site's own feed, or else the first that listed an address, may say that its story has changed."""
    if row.reason == "removed":
        return None
    entry, same_feed = sighting.entry, row.feed_id == feed_id
    takes_over = bool(entry) and (row.feed_id is None or (sighting.own_feed and not row.own_feed))
    change: states.Change | None = None
    if entry and row.feed_id is not None and (sighting.own_feed or same_feed):
        change = change_of(Listed(row.title or "", row.guid, row.entry_time), entry, same_feed)
    if row.reason == "canonical" or (takes_over and row.from_feed):
        change = change or "title"
    learns_guid = bool(entry and entry.guid) and same_feed and not row.guid
    replaces_entry = bool(entry) and bool(takes_over or change or learns_guid)
    labels = [label for label in sighting.labels if label not in row.labels]
    further_feed = feed_id is not None and feed_id not in row.feed_ids
    return _Update(replaces_entry, change, labels) if replaces_entry or change or labels or further_feed else None


def _revise(db: Connection, sightings: dict[str, Sighting], feed_id: int | None) -> None:
    if not sightings:
        return
    steps, revised = {}, []
    for row in rows(db, f"{_KNOWN} ORDER BY id FOR UPDATE", keys=list(sightings)):
        if update := _update(row, sightings[row.key], feed_id):
            status = transitions.status_of(row)
            step = states.listed_again(status, update.change, bool(update.labels), row.since_fetch)
            if step != states.Step(status):
                steps[row.id] = step
            entry = _entry_columns(sightings[row.key], feed_id) if update.replaces_entry else {}
            revised.append({"id": row.id, "labels": update.labels, **entry})
    run(
        db,
        """UPDATE urls u SET labels = u.labels || r.labels,
            feed_ids = CASE WHEN :feed <> ALL (u.feed_ids) THEN u.feed_ids || CAST(:feed AS int) ELSE u.feed_ids END,
            entry = coalesce(r.entry, u.entry), entry_time = greatest(r.entry_time, u.entry_time),
            own_feed = coalesce(r.own_feed, u.own_feed), feed_id = coalesce(r.feed_id, u.feed_id)
        FROM json_populate_recordset(NULL::urls, :revised) r WHERE u.id = r.id""",
        revised=as_json(revised),
        feed=feed_id,
    )
    transitions.apply(db, steps)
