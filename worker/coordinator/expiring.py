"""Deleting what has been kept long enough."""

from collections.abc import Callable
from functools import partial

from sqlalchemy import Connection, Engine

from schema.articles import retention
from schema.database import transact
from worker.settings import Settings


def expire(engine: Engine, settings: Settings) -> None:
    """A fault in one kind of thing is raised when the others have had their turn."""
    batches: list[Callable[[Connection], bool]] = [
        retention.tidy,
        partial(retention.expire_pages, days=settings.keep_html_days),
        partial(retention.expire_feed_html, days=settings.keep_html_days),
        retention.trim_changes,
    ]
    if settings.keep_articles_days is not None:
        batches.append(partial(retention.expire_articles, days=settings.keep_articles_days))
    faults = []
    for batch in batches:
        try:
            while transact(engine, batch):
                pass
        except Exception as error:
            faults.append(error)
    if faults:
        raise faults[0]
