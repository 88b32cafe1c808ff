"""Mending the times that were written while the database's clock was ahead."""

from sqlalchemy import Connection

from schema.database import run, value

LONGEST_LEASE = "interval '2 minutes'"
LONGEST_TURN = "interval '6 minutes'"


def seconds(db: Connection) -> float:
    return float(value(db, "SELECT extract(epoch FROM clock_timestamp())"))


def mend(db: Connection) -> None:
    """An attempt cannot have ended in the future, so whatever was timed from there is moved back by as much."""
    run(
        db,
        f"""WITH leases AS (
            UPDATE urls SET lease_until = now() + {LONGEST_LEASE} / 4 WHERE id = ANY (ARRAY(
                SELECT id FROM urls WHERE state = 'working' AND lease_until > now() + {LONGEST_LEASE}
                FOR UPDATE SKIP LOCKED))
        ), attempts AS (
            UPDATE urls SET next_attempt_at = now() + (next_attempt_at - finished_at), finished_at = now()
            WHERE id = ANY (ARRAY(
                SELECT id FROM urls WHERE state NOT IN ('pending', 'working') AND next_attempt_at > now()
                    AND finished_at > clock_timestamp() FOR UPDATE SKIP LOCKED))
        )
        UPDATE hosts SET next_at = now(), busy = false,
            paused_until = CASE WHEN next_at > now() + {LONGEST_TURN}
                THEN now() + (greatest(paused_until, next_at) - next_at) ELSE paused_until END,
            backoff_until = least(backoff_until, now()), news_backoff_until = least(news_backoff_until, now())
        WHERE greatest(next_at, news_backoff_until) > now() + {LONGEST_TURN}""",
    )
