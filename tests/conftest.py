"""Real servers for the tests: one embedded PostgreSQL and Valkey a test process, and a new database for each test."""

import os
from contextlib import nullcontext
from uuid import uuid4

import psycopg
import pytest

from schema.database import connect
from schema.migrate import migrate
from tests.harness import Newsrake
from tests.older_postgres import older_home
from tests.publisher import Publisher
from worker.servers.shared import running
from worker.settings import Settings


def pytest_addoption(parser):
    parser.addoption("--postgres", type=int, metavar="MAJOR", help="the version of the shared PostgreSQL")


@pytest.fixture(autouse=True)
def no_settings_of_the_developers(monkeypatch, tmp_path_factory):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path_factory.getbasetemp() / "data"))
    for name in list(os.environ):
        if (name.startswith("NEWSRAKE_") and name != "NEWSRAKE_CACHE") or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)


def database_named(servers, name):
    return servers.database_url.replace("/postgres?", f"/{name}?")


def administer(servers, statement):
    with psycopg.connect(servers.database_url, autocommit=True) as connection:
        connection.execute(statement)


@pytest.fixture(scope="session")
def servers(tmp_path_factory, pytestconfig):
    from worker.settings import load

    major, cache = pytestconfig.getoption("postgres"), load().cache
    with (
        older_home(major, cache) if major else nullcontext(tmp_path_factory.mktemp("servers")) as home,
        running(Settings(home, cache), needs_redis=True) as found,
    ):
        administer(found, "ALTER SYSTEM SET fsync = off")
        administer(found, "SELECT pg_reload_conf()")
        administer(found, "CREATE DATABASE migrated")
        engine = connect(database_named(found, "migrated"), "report")
        migrate(engine)
        engine.dispose()
        yield found


@pytest.fixture
def database_url(servers):
    name = f"test_{uuid4().hex}"
    administer(servers, f"CREATE DATABASE {name} TEMPLATE migrated")
    yield database_named(servers, name)
    administer(servers, f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def engine(database_url):
    engine = connect(database_url)
    yield engine
    engine.dispose()


@pytest.fixture
def newsrake(tmp_path, database_url, servers):
    """The command, on the shared servers."""
    with Newsrake(tmp_path, forks=True, database_url=database_url, redis_url=servers.redis_url) as command:
        yield command


@pytest.fixture
def embedded(tmp_path):
    """The command, with embedded servers of its own."""
    with Newsrake(tmp_path, forks=True) as command:
        yield command


@pytest.fixture
def site():
    with Publisher() as publisher:
        yield publisher
