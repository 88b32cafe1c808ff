"""Each host's turn, pauses and robots.txt, shared by all machines and timed by the database's clock."""

from typing import NamedTuple

from sqlalchemy import Connection

from schema.database import rows, run, value

# A turn ends when the host begins to answer. This bounds it, in case the process that has it dies.
TURN_SECONDS = 5
SHORT_DELAY = 3.0
"""With a longer delay, a host's feeds and pages alternate, and an address is leased only when its turn is near."""
PRECEDENCE_SECONDS = 2.0
"""So long is a turn kept for whichever of the two did not have the last one."""

_DELAY = "greatest(:delay, h.crawl_delay)"
_NEXT_TURN = f"""h.next_at + CASE WHEN {_DELAY} > {SHORT_DELAY} AND h.polled = :polling
    THEN {PRECEDENCE_SECONDS} ELSE 0 END * interval '1s'"""
_LOSE_ON_CRASH = "set_config('synchronous_commit', 'off', true)"
"""Spares the statement that returns it the wait for the disk."""


class Wait(NamedTuple):
    pause: float
    """As the host asked."""
    turn: float


def take_turn(db: Connection, host: str, delay: float, polling: bool) -> Wait | None:
    """Take the host's next turn, or say how long to wait before asking again."""
    taken = value(
        db,
        f"""INSERT INTO hosts AS h (host, busy, polled, next_at)
        VALUES (:host, true, :polling, now() + (:delay + :turn) * interval '1s')
        ON CONFLICT (host) DO UPDATE SET busy = true, polled = :polling,
            next_at = CASE WHEN {_DELAY} = 0 THEN h.next_at ELSE now() + ({_DELAY} + :turn) * interval '1s' END
        WHERE ({_DELAY} = 0 OR {_NEXT_TURN} <= now()) AND h.paused_until <= now()
        RETURNING true, {_LOSE_ON_CRASH}""",
        host=host,
        delay=delay,
        turn=TURN_SECONDS,
        polling=polling,
    )
    if taken:
        return None
    (row,) = rows(
        db,
        f"""SELECT extract(epoch FROM greatest(paused_until, now()) - now())::float,
            least(extract(epoch FROM greatest({_NEXT_TURN}, now()) - now())::float, CASE WHEN busy THEN {_DELAY} END)
        FROM hosts h WHERE host = :host""",
        host=host,
        delay=delay,
        polling=polling,
    )
    return Wait(*row)


def end_turn(db: Connection, host: str, delay: float, pause: float | None) -> None:
    run(
        db,
        f"""INSERT INTO hosts AS h (host, next_at, paused_until)
        VALUES (:host, now() + :delay * interval '1s', now() + :pause * interval '1s')
        ON CONFLICT (host) DO UPDATE SET busy = false, next_at = now() + {_DELAY} * interval '1s',
            paused_until = greatest(h.paused_until, excluded.paused_until)
        RETURNING CASE WHEN :pause = 0 THEN {_LOSE_ON_CRASH} END""",
        host=host,
        delay=delay,
        pause=pause or 0.0,
    )


def restricted(db: Connection) -> set[str]:
    """Return the hosts that need turns even when there is no delay by default."""
    return set(run(db, "SELECT host FROM hosts WHERE crawl_delay > 0 OR paused_until > now()").scalars())


def robots(db: Connection, origin: str) -> str | None:
    body: str | None = value(db, "SELECT body FROM robots WHERE origin = :origin AND expires_at > now()", origin=origin)
    return body


def remember_robots(db: Connection, host: str, origin: str, body: str, crawl_delay: float) -> None:
    run(
        db,
        f"""WITH kept AS (
            INSERT INTO robots VALUES (:origin, :body, now() + interval '1 day')
            ON CONFLICT (origin) DO UPDATE SET body = excluded.body, expires_at = excluded.expires_at
        )
        INSERT INTO hosts AS h (host, crawl_delay, next_at) VALUES (:host, :delay, now() + :delay * interval '1s')
        ON CONFLICT (host) DO UPDATE SET crawl_delay = excluded.crawl_delay,
            next_at = greatest(h.next_at, excluded.next_at)
        RETURNING {_LOSE_ON_CRASH}""",
        host=host,
        origin=origin,
        body=body,
        delay=crawl_delay,
    )
