"""Deleting what has been kept long enough."""

from sqlalchemy import Engine

from schema.articles import retention
from schema.database import transact
from worker.settings import Settings


def expire(engine: Engine, settings: Settings) -> None:
    transact(engine, retention.tidy)
    while transact(engine, retention.expire, settings.keep_html_days, settings.keep_articles_days):
        pass
