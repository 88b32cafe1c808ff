"""Bringing a database up to this version's schema."""

from pathlib import Path

from sqlalchemy import Connection, Engine

from ingest.errors import NewsrakeError
from schema.database import LOCKS, MIGRATION_LOCK, run, value

FOLDER = Path(__file__).with_name("migrations")
REVISIONS = sorted(path.name[:4] for path in FOLDER.glob("versions/[0-9]*.py"))


def revision_of(db: Connection) -> str | None:
    exists = "SELECT FROM pg_tables WHERE schemaname = 'newsrake_data' AND tablename = 'alembic_version'"
    if not value(db, f"SELECT EXISTS ({exists})"):
        return None
    revision: str | None = value(db, "SELECT version_num FROM newsrake_data.alembic_version")
    return revision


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
    run(db, "SELECT pg_advisory_xact_lock(:locks, :lock)", locks=LOCKS, lock=MIGRATION_LOCK)
    run(db, "CREATE SCHEMA IF NOT EXISTS newsrake_data")
    config = Config(attributes={"connection": db})
    config.set_main_option("script_location", str(FOLDER).replace("%", "%%"))
    command.upgrade(config, "head")
    grant_reader(db)


def grant_reader(db: Connection) -> None:
    db.exec_driver_sql(Path(__file__).with_name("reader.sql").read_text("utf-8"))


def drop_if_unused(db: Connection) -> bool:
    """Drop the schemas, to make way for a backup, unless they hold anything."""
    if value(db, "SELECT EXISTS (SELECT FROM feeds) OR EXISTS (SELECT FROM urls) OR EXISTS (SELECT FROM pins)"):
        return False
    run(db, "DROP SCHEMA newsrake, newsrake_data CASCADE")
    return True
