"""Each host's turn, pauses and robots.txt, shared by all machines and timed by the database's clock."""

from typing import NamedTuple

from sqlalchemy import Connection

from ingest.web.manners import Visit, backoff
from schema.database import rows, run, value

# A turn ends when the host begins to answer. This bounds it, in case the process that has it dies.
TURN_SECONDS = 5


class Wait(NamedTuple):
    pause: float
    turn: float


def _lose_on_crash(db: Connection) -> None:
    run(db, "SET LOCAL synchronous_commit = off")


def take_turn(db: Connection, host: str, delay: float, backs_off: bool) -> Wait | None:
    """Take the host's next turn, or say how long to wait before asking again."""
    _lose_on_crash(db)
    pause = "greatest(h.paused_until, CASE WHEN :backs_off THEN h.backoff_until END)"
    gap = "greatest(:delay, h.crawl_delay)"
    taken = value(
        db,
        f"""INSERT INTO hosts AS h (host, busy, next_at) VALUES (:host, true, now() + (:delay + :turn) * interval '1s')
        ON CONFLICT (host) DO UPDATE SET busy = true, next_at = CASE WHEN {gap} = 0 THEN h.next_at
            ELSE now() + ({gap} + :turn) * interval '1s' END
        WHERE ({gap} = 0 OR h.next_at <= now()) AND {pause} <= now() RETURNING true""",
        host=host,
        delay=delay,
        turn=TURN_SECONDS,
        backs_off=backs_off,
    )
    if taken:
        return None
    (row,) = rows(
        db,
        f"""SELECT extract(epoch FROM greatest({pause}, now()) - now())::float,
            least(extract(epoch FROM greatest(next_at, now()) - now())::float, CASE WHEN busy THEN {gap} END)
        FROM hosts h WHERE host = :host""",
        host=host,
        delay=delay,
        backs_off=backs_off,
    )
    return Wait(*row)


def end_turn(db: Connection, host: str, delay: float, visit: Visit, backs_off: bool) -> None:
    if not visit.pause:
        _lose_on_crash(db)
    (row,) = rows(
        db,
        """INSERT INTO hosts AS h (host, next_at, paused_until)
        VALUES (:host, now() + :delay * interval '1s', now() + :pause * interval '1s')
        ON CONFLICT (host) DO UPDATE SET busy = false,
            next_at = now() + greatest(:delay, h.crawl_delay) * interval '1s',
            paused_until = greatest(h.paused_until, excluded.paused_until)
        RETURNING failures, backoff_until > now() AS resting""",
        host=host,
        delay=delay,
        pause=visit.pause or 0.0,
    )
    # Requests that were under way when the back-off began do not lengthen it.
    failures = row.failures + (not row.resting) if visit.failed else 0
    if backs_off and failures != row.failures:
        run(
            db,
            "UPDATE hosts SET failures = :failures, backoff_until = now() + :wait * interval '1s' WHERE host = :host",
            host=host,
            failures=failures,
            wait=backoff(failures),
        )


def forgive(db: Connection, hosts: list[str]) -> None:
    """End these hosts' back-off, since the operator wants them tried now."""
    query = """UPDATE hosts SET backoff_until = '-infinity', failures = 0
        WHERE failures > 0 AND host = ANY (CAST(:hosts AS text[]))"""
    run(db, query, hosts=hosts)


def restricted(db: Connection) -> set[str]:
    """Return the hosts that need turns even when there is no delay by default."""
    query = "SELECT host FROM hosts WHERE crawl_delay > 0 OR failures > 0 OR paused_until > now()"
    return set(run(db, query).scalars())


def robots(db: Connection, origin: str) -> str | None:
    body: str | None = value(db, "SELECT body FROM robots WHERE origin = :origin AND expires_at > now()", origin=origin)
    return body


def remember_robots(db: Connection, host: str, origin: str, body: str, crawl_delay: float) -> None:
    _lose_on_crash(db)
    run(
        db,
        """WITH kept AS (
            INSERT INTO robots VALUES (:origin, :body, now() + interval '1 day')
            ON CONFLICT (origin) DO UPDATE SET body = excluded.body, expires_at = excluded.expires_at
        )
        INSERT INTO hosts AS h (host, crawl_delay, next_at) VALUES (:host, :delay, now() + :delay * interval '1s')
        ON CONFLICT (host) DO UPDATE SET crawl_delay = excluded.crawl_delay,
            next_at = greatest(h.next_at, excluded.next_at)""",
        host=host,
        origin=origin,
        body=body,
        delay=crawl_delay,
    )
