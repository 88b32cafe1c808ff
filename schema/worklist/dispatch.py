"""The dispatcher's view of the work list: what is due, leasing it, and taking lapsed leases back."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Row

from schema.database import rows, value
from schema.worklist import states, transitions
from schema.worklist.transitions import STATUS, Lease

_TO_FETCH = "state = 'pending' AND stage = 'fetch' AND fresh = :fresh"
_TO_REDO = "state = 'pending' AND stage <> 'fetch'"

# How many addresses of one host may be in hand. With a delay, one is being fetched and the next awaits its turn.
PACED, UNPACED = 2, 8
# `run --once` waits for a host whose pause is no longer than this.
SHORT_PAUSE = 10.0
# Work that no worker has claimed within this time, though the queues are empty, was lost with Redis.
CLAIM_SECONDS = 2
MOST_RETRIES_A_SWEEP = 5000


def lease_fetches(
    db: Connection, lease: Lease, *, fresh: bool, after: str, count: int, share: int, delay: float
) -> list[tuple[int, str]]:
    """Lease addresses host by host, from the one that follows `after`, and at most `share` of each.

    The cost depends on the number of hosts passed over, not on the length of their backlogs.
    """
    leased = rows(
        db,
        f"""WITH RECURSIVE waiting (host) AS (
            SELECT min(host) FROM urls WHERE {_TO_FETCH} AND host > :after
            UNION ALL
            SELECT (SELECT min(host) FROM urls WHERE {_TO_FETCH} AND host > w.host) FROM waiting w
            WHERE host IS NOT NULL
        ), picked AS (
            SELECT u.* FROM waiting w
            LEFT JOIN LATERAL (SELECT * FROM hosts WHERE host = w.host COLLATE "default" LIMIT 1) h ON true,
            LATERAL (
                SELECT id, host, {STATUS} FROM urls WHERE {_TO_FETCH} AND host = w.host ORDER BY id
                LIMIT least(:share, greatest(0, CASE
                    WHEN greatest(h.paused_until, h.backoff_until) > now() THEN 0
                    WHEN h.crawl_delay IS NULL OR h.failures > 0 THEN 1
                    WHEN greatest(:delay, h.crawl_delay) > 0 THEN {PACED} ELSE {UNPACED}
                END - (SELECT count(*) FROM urls WHERE state = 'working' AND stage = 'fetch' AND host = w.host)))
                FOR UPDATE SKIP LOCKED
            ) u
            LIMIT :count
        )
        SELECT * FROM picked""",
        fresh=fresh,
        after=after,
        count=count,
        share=share,
        delay=delay,
    )
    _lease(db, leased, lease)
    return [(row.id, row.host) for row in leased]


def lease_redos(db: Connection, lease: Lease, count: int) -> list[int]:
    """Lease work that needs no network."""
    query = f"SELECT id, {STATUS} FROM urls WHERE {_TO_REDO} ORDER BY id LIMIT :count FOR UPDATE SKIP LOCKED"
    leased = rows(db, query, count=count)
    _lease(db, leased, lease)
    return [row.id for row in leased]


def _lease(db: Connection, locked: Sequence[Row[Any]], lease: Lease) -> None:
    transitions.apply(db, {row.id: states.leased(transitions.status_of(row)) for row in locked}, lease)


def sweep(db: Connection, lease_seconds: float, queues_empty: bool) -> bool:
    """Make lapsed leases and due retries pending, and say whether any work is pending."""
    freed = rows(
        db,
        f"""WITH lapsed AS (
            SELECT id, {STATUS} FROM urls WHERE state = 'working'
                AND lease_until < now() + CASE WHEN worker IS NULL THEN :early ELSE 0 END * interval '1s'
            FOR UPDATE SKIP LOCKED
        ), due AS (
            SELECT id, {STATUS} FROM urls WHERE state = 'retrying' AND next_attempt_at <= now()
            LIMIT {MOST_RETRIES_A_SWEEP} FOR UPDATE SKIP LOCKED
        ) SELECT * FROM lapsed UNION ALL SELECT * FROM due""",
        early=float(lease_seconds - CLAIM_SECONDS if queues_empty else 0),
    )
    transitions.move(db, freed, states.released)
    pending = f"""SELECT EXISTS (SELECT FROM urls WHERE {_TO_REDO})
        OR EXISTS (SELECT FROM urls WHERE state = 'pending' AND stage = 'fetch')"""
    return bool(value(db, pending))


def newest_url(db: Connection) -> int:
    return int(value(db, "SELECT coalesce(max(id), 0) FROM urls"))


def outstanding(db: Connection, up_to: int, most: int) -> int:
    """Count, as far as `most`, the work that is due or leased among the addresses up to an id."""
    return int(
        value(
            db,
            f"""SELECT count(*) FROM (
                SELECT FROM urls WHERE state = 'working' AND id + 0 <= :up_to
                UNION ALL SELECT FROM urls WHERE {_TO_REDO} AND id <= :up_to
                UNION ALL SELECT FROM urls u
                WHERE (state = 'pending' AND stage = 'fetch' OR state = 'retrying' AND next_attempt_at <= now())
                    AND id + 0 <= :up_to AND NOT EXISTS (
                        SELECT FROM hosts h WHERE h.host = u.host COLLATE "default"
                        AND greatest(paused_until, backoff_until) > now() + {SHORT_PAUSE} * interval '1s')
                LIMIT :most
            ) work""",
            up_to=up_to,
            most=most,
        )
    )
