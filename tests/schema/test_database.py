import pytest
from sqlalchemy.exc import DBAPIError

from schema import stalls
from schema.database import (
    SESSIONS,
    allow_long_work,
    connect,
    is_held_up,
    is_lock_timeout,
    is_outage,
    run,
    transact,
    value,
)
from tests.faults import DatabaseProxy
from tests.harness import eventually


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(stalls, "CHECK_SECONDS", 0.2)
    for name in ("lock_timeout", "statement_timeout", "idle_in_transaction_session_timeout"):
        assert name in SESSIONS["service"]
    monkeypatch.setitem(SESSIONS["service"], "lock_timeout", "50ms")
    monkeypatch.setitem(SESSIONS["service"], "statement_timeout", "1s")


def test_a_held_lock_is_no_outage(impatient, engine, database_url):
    other = connect(database_url, "batch")
    with other.begin() as holder, pytest.raises(DBAPIError) as raised:
        run(holder, "SELECT FROM installation FOR UPDATE")
        transact(engine, run, "UPDATE installation SET id = id")
    assert (is_lock_timeout(raised.value), is_held_up(raised.value), is_outage(raised.value)) == (True, True, False)
    other.dispose()


def test_a_slow_statement_is_cut_off_unless_it_is_long_work(impatient, engine):
    with pytest.raises(DBAPIError) as raised:
        transact(engine, run, "SELECT pg_sleep(600)")
    assert is_held_up(raised.value) and not is_lock_timeout(raised.value)
    with engine.begin() as db:
        allow_long_work(db)
        assert value(db, "SELECT 1 FROM pg_sleep(1.5)") == 1  # Nor is it taken for a stall.
    assert transact(engine, value, "SHOW statement_timeout") == "1s"


@pytest.mark.parametrize("use", ["report", "reader"])
def test_a_query_that_is_read_often_is_still_planned_for_its_own_values(database_url, use):
    engine = connect(database_url, use)
    with engine.connect() as db:
        assert [value(db, "SELECT CAST(:n AS integer)", n=n) for n in range(20)] == list(range(20))
        assert value(db, "SELECT count(*) FROM pg_prepared_statements") == 0
    engine.dispose()


@pytest.mark.parametrize("use", ["batch", "report", "reader"])
def test_commands_have_no_time_limits(database_url, use):
    engine = connect(database_url, use)
    assert [transact(engine, value, f"SHOW {name}_timeout") for name in ("statement", "lock")] == ["0", "0"]
    engine.dispose()


def test_a_stalled_connection_is_an_outage_and_gives_up_its_locks(impatient, engine, database_url):
    with DatabaseProxy(database_url) as proxy:
        proxy.open()
        through = connect(proxy.url, "batch")
        with pytest.raises(DBAPIError) as raised, through.begin() as db:
            run(db, "SELECT pg_advisory_lock(7)")
            proxy.stall()
            run(db, "SELECT 1")
        assert is_outage(raised.value)
        eventually(lambda: transact(engine, value, "SELECT pg_try_advisory_lock(7)"))
        assert transact(through, value, "SELECT 1") == 1
        through.dispose()
