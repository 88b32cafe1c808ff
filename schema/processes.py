"""Which processes are alive, and which one has the singleton duties."""

from sqlalchemy import Connection

from schema.database import LEADER_LOCK, LOCKS, run, value

BEAT_SECONDS = 5
ALIVE = "seen_at > now() - interval '30 seconds'"


def beat(db: Connection, name: str, role: str, extractor_version: str | None = None, fault: str | None = None) -> None:
    run(
        db,
        """INSERT INTO processes (name, role, extractor_version, fault) VALUES (:name, :role, :version, :fault)
        ON CONFLICT (name) DO UPDATE SET role = excluded.role, fault = excluded.fault, seen_at = now()""",
        name=name,
        role=role,
        version=extractor_version,
        fault=fault,
    )


def sign_off(db: Connection, name: str) -> None:
    run(db, "DELETE FROM processes WHERE name = :name", name=name)


def count_workers(db: Connection) -> int:
    return int(value(db, f"SELECT count(*) FROM processes WHERE role = 'worker' AND {ALIVE}"))


def running_extractor_version(db: Connection) -> str | None:
    version: str | None = value(
        db, f"SELECT extractor_version FROM processes WHERE role = 'worker' AND {ALIVE} ORDER BY seen_at DESC LIMIT 1"
    )
    return version


def try_to_lead(db: Connection) -> bool:
    """Take the leader's lock, which is held for as long as this connection lives."""
    leads = bool(value(db, "SELECT pg_try_advisory_lock(:locks, :lock)", locks=LOCKS, lock=LEADER_LOCK))
    if leads:
        run(db, "DELETE FROM processes WHERE role = 'leader'")
    return leads


def installation(db: Connection) -> str:
    return str(value(db, "SELECT id FROM installation"))
