from concurrent.futures import ThreadPoolExecutor

import pytest

from ingest.errors import NewsrakeError
from schema.database import connect, run, transact
from schema.migrate import REVISIONS, drop_if_unused, migrate, revision_of


def test_commands_that_start_together_migrate_once(newsrake, engine):
    assert transact(engine, drop_if_unused)
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda _: newsrake("db", "migrate"), range(3)))
    assert transact(engine, revision_of) == REVISIONS[-1]


def test_a_newer_schema_is_left_alone(engine):
    transact(engine, run, "UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(NewsrakeError, match="newer newsrake"):
        migrate(engine)


def test_an_owner_who_is_no_superuser_can_migrate_and_read(newsrake, engine, database_url):
    name = database_url.partition("@/")[2].partition("?")[0]
    transact(engine, drop_if_unused)
    transact(engine, run, f"CREATE ROLE {name} LOGIN; ALTER DATABASE {name} OWNER TO {name}")
    as_owner = database_url.replace("//newsrake@", f"//{name}@")
    assert newsrake.json("sql", "select count(*) as n from feeds", database_url=as_owner) == [{"n": 0}]
    owner = connect(as_owner)
    assert transact(owner, revision_of) == REVISIONS[-1]
    owner.dispose()
