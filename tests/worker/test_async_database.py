import asyncio

import pytest
from sqlalchemy.exc import DBAPIError

from schema.database import run, transact, value
from schema.worklist import hosts
from worker.async_database import AsyncDatabase


def test_a_hosts_turn_leaves_the_connections_later_transactions_whole_and_durable(engine):
    def fail_halfway(db):
        run(db, "DELETE FROM hosts")
        run(db, "SELECT 1 / 0")

    durability = transact(engine, value, "SHOW synchronous_commit")
    assert asyncio.run(AsyncDatabase(engine).autocommit(hosts.take_turn, "a.example", 1.0, False)) is None
    with pytest.raises(DBAPIError):
        transact(engine, fail_halfway)
    assert transact(engine, value, "SELECT count(*) FROM hosts") == 1
    assert transact(engine, value, "SHOW synchronous_commit") == durability
