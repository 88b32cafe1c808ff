"""Reaching the database from a command, whether or not the service is running."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from worker.settings import Settings, load

if TYPE_CHECKING:
    from sqlalchemy import Engine

    from ingest.article.model import Article
    from schema.database import Use
    from worker.servers.shared import Servers


@contextmanager
def servers(settings: Settings, needs_redis: bool = False) -> Iterator[Servers]:
    """Have the servers running and the schema current. A database error in the block becomes one clear line."""
    import psycopg
    from sqlalchemy.exc import DBAPIError

    from schema.database import connect
    from schema.migrate import migrate
    from worker.servers.shared import running
    from worker.servers.waiting import as_plain_error

    with running(settings, needs_redis) as found:
        try:
            engine = connect(found.database_url, "report")
            try:
                migrate(engine)
            finally:
                engine.dispose()
            yield found
        except (DBAPIError, psycopg.Error) as error:
            raise as_plain_error(error) from None


@contextmanager
def database(settings: Settings | None = None, use: Use = "report") -> Iterator[Engine]:
    from schema.database import connect

    with servers(settings or load()) as found:
        engine = connect(found.reader_url if use == "reader" else found.database_url, use, streams=use == "reader")
        try:
            yield engine
        finally:
            engine.dispose()


def stored_articles(settings: Settings) -> Iterator[Article]:
    """Stream the stored articles that have categories, each story once."""
    from schema.articles.records import labelled

    with database(settings) as engine, engine.connect() as db:
        yield from labelled(db)
