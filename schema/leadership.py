"""Which process has the singleton duties, and making sure that one which has lost them can write no more."""

import psycopg
from sqlalchemy import Connection, Engine, event

from schema.database import DUTY_LOCK, LEADER_LOCK, LOCKS, as_json, run, value
from schema.processes import Timing
from schema.stalls import Driver


def _holders(lock: int) -> str:
    return f"""SELECT pid FROM pg_locks
        WHERE locktype = 'advisory' AND (classid, objid, objsubid) = ({LOCKS}, {lock}, 2) AND granted
            AND database = (SELECT oid FROM pg_database WHERE datname = current_database())"""


LEADER = _holders(LEADER_LOCK)


def end_when_silent(db: Connection, seconds: float) -> None:
    """Have the server end this session, and so free its lock, if its process freezes or its connection stalls."""
    for name in ("idle_session_timeout", "idle_in_transaction_session_timeout"):
        run(db, "SELECT set_config(:name, :limit, false)", name=name, limit=f"{seconds * 1000:.0f}")


def try_to_lead(db: Connection, timing: Timing, uptime: float) -> int | None:
    """Take the leader's lock, which is held for as long as this session lives, and return the session's id."""
    if not value(db, f"SELECT pg_try_advisory_lock({LOCKS}, {LEADER_LOCK})"):
        return None
    # The last leader may be frozen in the middle of a transaction.
    run(
        db,
        f"""SELECT pg_terminate_backend(pid) FROM pg_stat_activity
        WHERE usename = session_user AND pid = ANY (ARRAY({_holders(DUTY_LOCK)}))""",
    )
    run(db, "DELETE FROM processes WHERE role = 'leader'")
    run(
        db,
        "UPDATE installation SET timing = CAST(:timing AS jsonb), serving_since = now() - :uptime * interval '1s'",
        timing=as_json(timing),
        uptime=uptime,
    )
    return int(value(db, "SELECT pg_backend_pid()"))


def fence(engine: Engine, leader_session: int) -> None:
    """Mark the engine's connections for the next leader to end, and let it open none once the lock is lost."""

    @event.listens_for(engine, "connect")
    def mark(connection: Driver, _: object) -> None:
        connection.execute(f"SELECT pg_advisory_lock_shared({LOCKS}, {DUTY_LOCK})")
        if connection.execute(LEADER).fetchone() != (leader_session,):
            connection.close()
            raise psycopg.OperationalError("this process no longer leads")
        connection.commit()
