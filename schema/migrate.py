"""Bringing a database up to this version's schema."""

import logging
from pathlib import Path

from sqlalchemy import Connection, Engine
from sqlalchemy.exc import DBAPIError

from ingest.errors import NewsrakeError
from schema.database import LOCKS, MIGRATION_LOCK, allow_long_work, is_lock_timeout, limit_lock_waits, run, value

log = logging.getLogger(__name__)

OLDEST_POSTGRES = 14
FOLDER = Path(__file__).with_name("migrations")
REVISIONS = sorted(path.name[:4] for path in FOLDER.glob("versions/[0-9]*.py"))


def revision_of(db: Connection) -> str | None:
    exists = "SELECT FROM pg_tables WHERE schemaname = 'newsrake_data' AND tablename = 'alembic_version'"
    if not value(db, f"SELECT EXISTS ({exists})"):
        return None
    revision: str | None = value(db, "SELECT version_num FROM newsrake_data.alembic_version")
    return revision


def server_major(db: Connection) -> int:
    return int(value(db, "SHOW server_version_num")) // 10_000


def migrate(engine: Engine) -> str:
    """Apply the migrations that are missing, all or none, and return the revision."""
    with engine.begin() as db:
        revision = revision_of(db)
        if revision is not None and revision not in REVISIONS:
            raise NewsrakeError(f"the database has schema {revision}, from a newer newsrake; upgrade this one")
        if revision != REVISIONS[-1]:
            _upgrade(db)
    return REVISIONS[-1]


def _upgrade(db: Connection) -> None:
    from alembic import command
    from alembic.config import Config

    if (encoding := value(db, "SHOW server_encoding")) != "UTF8":
        raise NewsrakeError(f"the database's encoding is {encoding}; newsrake needs one created with UTF8")
    if (major := server_major(db)) < OLDEST_POSTGRES:
        raise NewsrakeError(f"the server is PostgreSQL {major}; newsrake needs {OLDEST_POSTGRES} or later")
    # The server or the role may have limits of its own.
    allow_long_work(db)
    run(db, "SET LOCAL lock_timeout = 0")
    run(db, "SELECT pg_advisory_xact_lock(:locks, :lock)", locks=LOCKS, lock=MIGRATION_LOCK)
    if revision_of(db) not in {None, REVISIONS[-1]}:
        _refuse_while_in_use(db)
        _lock_everything(db)
        log.warning("upgrading the database; this can take a while if it is large")
    run(db, "CREATE SCHEMA IF NOT EXISTS newsrake_data")
    config = Config(attributes={"connection": db})
    config.set_main_option("script_location", str(FOLDER).replace("%", "%%"))
    command.upgrade(config, "head")
    grant_reader(db)


def _refuse_while_in_use(db: Connection) -> None:
    """The last release's workers would take the new tables for faults of their articles."""
    query = """SELECT EXISTS (SELECT FROM pg_stat_activity
        WHERE datname = current_database() AND application_name = current_setting('application_name')
            AND pid <> pg_backend_pid() AND backend_start < (
                SELECT max(seen_at) FROM newsrake_data.processes WHERE seen_at > now() - interval '30 seconds'))"""
    if value(db, query):
        raise NewsrakeError("an older newsrake is running on this database; stop it and its workers, then try again")


def _lock_everything(db: Connection) -> None:
    """Wait for other transactions before the work begins, and say so."""
    names = value(
        db,
        """SELECT string_agg('newsrake_data.' || quote_ident(tablename), ', ') FROM pg_tables
        WHERE schemaname = 'newsrake_data' AND tablename <> 'alembic_version'""",
    )
    try:
        with db.begin_nested():
            limit_lock_waits(db)
            run(db, f"LOCK {names}")
            run(db, "SET LOCAL lock_timeout = 0")
    except DBAPIError as error:
        if not is_lock_timeout(error):
            raise
        log.warning("the upgrade waits for another program to end its transaction; pg_stat_activity names it")
        run(db, f"LOCK {names}")


def adopt_restored(db: Connection) -> None:
    """The original may still be running, on the same Redis; so its copy takes queues of its own."""
    run(db, "UPDATE installation SET id = DEFAULT")
    run(db, "DELETE FROM processes")
    grant_reader(db)


def grant_reader(db: Connection) -> None:
    db.exec_driver_sql(Path(__file__).with_name("reader.sql").read_text("utf-8"))


def drop_if_unused(db: Connection) -> bool:
    """Drop the schemas, to make way for a backup, unless they hold anything."""
    if value(db, "SELECT EXISTS (SELECT FROM feeds) OR EXISTS (SELECT FROM urls) OR EXISTS (SELECT FROM pins)"):
        return False
    run(db, "DROP SCHEMA newsrake, newsrake_data CASCADE")
    return True
