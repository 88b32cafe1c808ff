"""Asking how the service is."""

from sqlalchemy.exc import DBAPIError

from ingest.errors import NewsrakeError
from schema.database import is_lock_timeout, limit_lock_waits, transact
from schema.reports import delays, health
from schema.reports.health import Report
from schema.reports.pulse import Pulse, in_the_way, pulse
from worker.servers.connect import database
from worker.settings import Settings


def status(settings: Settings) -> tuple[Pulse, Report]:
    """A table that is locked against readers stops the service too, so the error names who holds it."""
    with database(settings) as engine:
        try:
            with engine.begin() as db:
                limit_lock_waits(db)
                return pulse(db), health.report(db)
        except DBAPIError as error:
            if not is_lock_timeout(error):
                raise
            holders = map(in_the_way, transact(engine, delays.open_transactions, 0))
            raise NewsrakeError("; ".join(["not healthy: a table is locked", *holders])) from None
