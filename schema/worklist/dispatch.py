"""The dispatcher's view of the work list: what is due, leasing it, and taking lapsed leases back."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Row

from schema.database import rows, run, value
from schema.worklist import stand_ins, states, transitions
from schema.worklist.hosts import SHORT_DELAY
from schema.worklist.transitions import STATUS, Lease

_TO_FETCH = "state = 'pending' AND stage = 'fetch' AND fresh = :fresh"
_TO_REDO = "state = 'pending' AND stage <> 'fetch'"
_SCHEDULED = "state NOT IN ('pending', 'working')"
_HOST = "coalesce(redirect_host, host)"
"""The host whose turn an address waits for."""

# How many addresses of one host may be in hand. With a short delay, one is being fetched and the next awaits its turn.
PACED, UNPACED = 2, 8
NEAR_TURN_SECONDS = 1
# `run --once` waits for a host's pause, and for the turns of its Crawl-delay, if they are no longer than this.
SHORT_PAUSE = 10.0
AWAITED_CRAWL_DELAY = 30.0
# Work that no worker has claimed within this time, though the queues are empty, was lost with Redis.
CLAIM_SECONDS = 2
MOST_RETRIES_A_SWEEP = 5000


def lease_fetches(
    db: Connection, lease: Lease, *, fresh: bool, after: str, count: int, share: int, delay: float
) -> list[tuple[int, str]]:
    """Lease addresses host by host, from the one that follows `after`: at most `share` of each, the latest due first.

    The cost depends on the number of hosts passed over, not on the length of their backlogs.
    """
    backoff = "h.news_backoff_until" if fresh else "h.backoff_until"
    leased = rows(
        db,
        f"""WITH RECURSIVE waiting (name) AS (
            SELECT min({_HOST}) FROM urls WHERE {_TO_FETCH} AND {_HOST} > :after
            UNION ALL
            SELECT (SELECT min({_HOST}) FROM urls WHERE {_TO_FETCH} AND {_HOST} > w.name) FROM waiting w
            WHERE name IS NOT NULL
        )
        SELECT w.name, u.* FROM waiting w
        LEFT JOIN LATERAL (SELECT * FROM hosts WHERE host = w.name COLLATE "default" LIMIT 1) h ON true,
        LATERAL (
            SELECT id, {STATUS} FROM urls WHERE {_TO_FETCH} AND {_HOST} = w.name ORDER BY next_attempt_at DESC, id
            LIMIT least(:share, greatest(0, CASE
                WHEN greatest(h.paused_until, {backoff}) > now() THEN 0
                WHEN greatest(:delay, h.crawl_delay) > {SHORT_DELAY}
                    THEN coalesce(h.next_at <= now() + {NEAR_TURN_SECONDS} * interval '1s', true)::int
                WHEN h.crawl_delay IS NULL OR h.failures > 0 THEN 1
                WHEN greatest(:delay, h.crawl_delay) > 0 THEN {PACED} ELSE {UNPACED}
            END - (SELECT count(*) FROM urls WHERE state = 'working' AND stage = 'fetch' AND {_HOST} = w.name)))
            FOR UPDATE SKIP LOCKED
        ) u
        LIMIT :count""",
        fresh=fresh,
        after=after,
        count=count,
        share=share,
        delay=delay,
    )
    _lease(db, leased, lease)
    return [(row.id, row.name) for row in leased]


def lease_redos(db: Connection, lease: Lease, count: int) -> list[int]:
    """Lease work that needs no network."""
    query = f"""SELECT id, {STATUS} FROM urls WHERE {_TO_REDO} ORDER BY fresh DESC, id DESC LIMIT :count
        FOR UPDATE SKIP LOCKED"""
    leased = rows(db, query, count=count)
    _lease(db, leased, lease)
    return [row.id for row in leased]


def _lease(db: Connection, locked: Sequence[Row[Any]], lease: Lease) -> None:
    transitions.apply(db, {row.id: states.leased(transitions.status_of(row)) for row in locked}, lease)


def sweep(db: Connection, lease_seconds: float, queues_empty: bool) -> bool:
    """Make lapsed leases and due attempts pending, and say whether any work is pending or about to be."""
    lapsed = rows(
        db,
        f"""SELECT id, {STATUS} FROM urls WHERE state = 'working'
            AND lease_until < now() + CASE WHEN worker IS NULL THEN :early ELSE 0 END * interval '1s'
        FOR UPDATE SKIP LOCKED""",
        early=float(lease_seconds - CLAIM_SECONDS if queues_empty else 0),
    )
    transitions.move(db, lapsed, states.released)
    due = rows(
        db,
        f"""SELECT id, {STATUS}, coalesce(extract(epoch FROM now() - finished_at), 0)::float AS since_fetch,
            doubted IS NOT NULL AND (
                SELECT finished_at IS NULL FROM urls
                WHERE state = 'pending' AND stage = 'fetch' AND fresh = false AND {_HOST} = due.host
                ORDER BY next_attempt_at LIMIT 1
            ) IS TRUE AS has_backlog
        FROM urls due WHERE {_SCHEDULED} AND next_attempt_at <= now()
        ORDER BY next_attempt_at LIMIT {MOST_RETRIES_A_SWEEP} FOR UPDATE SKIP LOCKED""",
    )
    transitions.apply(
        db, {row.id: states.fell_due(transitions.status_of(row), row.has_backlog, row.since_fetch) for row in due}
    )
    pending = f"""SELECT EXISTS (SELECT FROM urls WHERE {_TO_REDO})
        OR EXISTS (SELECT FROM urls WHERE state = 'pending' AND stage = 'fetch')"""
    return stand_ins.end_idle_waits(db) or bool(value(db, pending))


def newest_url(db: Connection) -> int:
    return int(value(db, "SELECT coalesce(max(id), 0) FROM urls"))


def outstanding(db: Connection, up_to: int, most: int, delay: float) -> int:
    """Count, as far as `most`, the work that `run --once` waits for, among the addresses up to an id."""
    turn = max(AWAITED_CRAWL_DELAY, delay)
    count = run(
        db,
        f"""SELECT count(*) FROM (
            SELECT FROM urls WHERE state = 'working' AND id + 0 <= :up_to
            UNION ALL SELECT FROM urls WHERE {_TO_REDO} AND id + 0 <= :up_to
            UNION ALL SELECT FROM (
                SELECT id, fresh, {_HOST} AS name FROM urls WHERE state = 'pending' AND stage = 'fetch'
                UNION ALL SELECT id, fresh, {_HOST} FROM urls
                WHERE {_SCHEDULED} AND next_attempt_at <= now() + (:turn + {SHORT_DELAY}) * interval '1s'
                    AND (next_attempt_at <= now() OR reason IN ('unconfirmed', 'host_paused', 'locked'))
            ) u WHERE id + 0 <= :up_to AND NOT EXISTS (
                SELECT FROM hosts h WHERE h.host = u.name COLLATE "default" AND (
                    greatest(paused_until, CASE WHEN fresh THEN news_backoff_until ELSE backoff_until END)
                        > now() + {SHORT_PAUSE} * interval '1s'
                    OR crawl_delay > :turn AND next_at > now()))
            LIMIT :most
        ) work""",
        up_to=up_to,
        most=most,
        turn=turn,
    )
    return int(count.scalar_one())
