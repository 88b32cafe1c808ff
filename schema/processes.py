"""Which processes are alive, and the pace that they keep."""

from dataclasses import dataclass

from sqlalchemy import Connection

from schema.database import run, value

BEAT_SECONDS = 5
# However short the leases are, a busy machine can keep a process quiet for this long.
LEAST_SILENCE = 5.0

_SILENCE = f"(SELECT greatest(coalesce((timing ->> 'lease_seconds')::float, 30), {LEAST_SILENCE}) FROM installation)"
# A time in the future was written while the clock was ahead.
ALIVE = f"abs(extract(epoch FROM now() - seen_at)) < {_SILENCE}"


@dataclass(frozen=True)
class Timing:
    """The settings that say how soon things ought to happen."""

    lease_seconds: float
    poll_min_seconds: float
    poll_max_seconds: float
    download_seconds: float
    parse_seconds: float
    host_delay: float

    @property
    def silence(self) -> float:
        """The seconds after which a process that gives no sign of life is taken for lost."""
        return max(self.lease_seconds, LEAST_SILENCE)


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


def installation(db: Connection) -> str:
    return str(value(db, "SELECT id FROM installation"))
