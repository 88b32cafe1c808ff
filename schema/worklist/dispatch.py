"""The dispatcher's view of the work list: what is due, leasing it, and taking lapsed leases back."""

from uuid import UUID

from sqlalchemy import Connection

from schema.database import rows, run, value

_LEASE = "state = 'working', lease = :lease, lease_until = now() + :seconds * interval '1s', worker = NULL"
_TO_FETCH = "state = 'pending' AND stage = 'fetch' AND fresh = :fresh"
_TO_REDO = "state = 'pending' AND stage <> 'fetch'"

# How many addresses of one host may be in hand. With a delay, one is being fetched and the next awaits its turn.
PACED, UNPACED = 2, 8
# `run --once` waits for a host whose pause is no longer than this.
SHORT_PAUSE = 10.0


def lease_fetches(
    db: Connection, lease: UUID, seconds: float, *, fresh: bool, after: str, count: int, share: int, delay: float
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
            SELECT u.id FROM waiting w
            LEFT JOIN LATERAL (SELECT * FROM hosts WHERE host = w.host COLLATE "default" LIMIT 1) h ON true,
            LATERAL (
                SELECT id FROM urls WHERE {_TO_FETCH} AND host = w.host ORDER BY id
                LIMIT least(:share, greatest(0, CASE
                    WHEN greatest(h.paused_until, h.backoff_until) > now() THEN 0
                    WHEN h.crawl_delay IS NULL OR h.failures > 0 THEN 1
                    WHEN greatest(:delay, h.crawl_delay) > 0 THEN {PACED} ELSE {UNPACED}
                END - (SELECT count(*) FROM urls WHERE state = 'working' AND stage = 'fetch' AND host = w.host)))
                FOR UPDATE SKIP LOCKED
            ) u
            LIMIT :count
        )
        UPDATE urls SET {_LEASE} WHERE id = ANY (ARRAY(SELECT id FROM picked)) RETURNING id, host""",
        lease=lease,
        seconds=seconds,
        fresh=fresh,
        after=after,
        count=count,
        share=share,
        delay=delay,
    )
    return [(row.id, row.host) for row in leased]


def lease_redos(db: Connection, lease: UUID, seconds: float, count: int) -> list[int]:
    """Lease work that needs no network."""
    picked = f"SELECT id FROM urls WHERE {_TO_REDO} ORDER BY id LIMIT :count FOR UPDATE SKIP LOCKED"
    update = f"UPDATE urls SET {_LEASE} WHERE id = ANY (ARRAY({picked})) RETURNING id"
    return list(run(db, update, lease=lease, seconds=seconds, count=count).scalars())


def sweep(db: Connection, lease_seconds: float, queues_empty: bool) -> bool:
    """Make lapsed leases and due retries pending, and say whether any work is pending.

    Work that no worker has claimed, though the queues are empty, was lost with Redis and need not wait to lapse.
    """
    return bool(
        value(
            db,
            f"""WITH lapsed AS (
                SELECT id FROM urls WHERE state = 'working' AND lease_until < now()
                    + CASE WHEN worker IS NULL AND :empty THEN :seconds - 2 ELSE 0 END * interval '1s'
                FOR UPDATE SKIP LOCKED
            ), due AS (
                SELECT id FROM urls WHERE state = 'retrying' AND next_attempt_at <= now()
                LIMIT 5000 FOR UPDATE SKIP LOCKED
            ), freed AS (
                UPDATE urls SET state = 'pending', lease = NULL, worker = NULL
                WHERE id = ANY (ARRAY(SELECT id FROM lapsed UNION ALL SELECT id FROM due)) RETURNING id
            )
            SELECT EXISTS (SELECT FROM freed) OR EXISTS (SELECT FROM urls WHERE {_TO_REDO})
                OR EXISTS (SELECT FROM urls WHERE state = 'pending' AND stage = 'fetch')""",
            seconds=lease_seconds,
            empty=queues_empty,
        )
    )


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
