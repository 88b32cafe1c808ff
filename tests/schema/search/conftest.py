import psycopg
import pytest

from schema.database import connect


@pytest.fixture
def db(database_url):
    with psycopg.connect(database_url, autocommit=True, options="-csearch_path=newsrake") as connection:
        yield connection


@pytest.fixture
def report(database_url):
    """A connection as the command line and the web pages have."""
    engine = connect(database_url, "report")
    with engine.connect() as connection:
        yield connection
    engine.dispose()
