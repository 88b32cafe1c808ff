import pytest
from sqlalchemy.exc import DBAPIError

from schema import leadership
from schema.database import connect, is_outage, run, transact, value
from tests.harness import eventually
from worker.coordinator.leader import timing_of
from worker.settings import Settings

TIMING = timing_of(Settings())


def test_a_leader_that_falls_silent_is_replaced_and_can_write_no_more(engine, database_url):
    duties = connect(database_url)
    with engine.connect() as old, engine.connect() as new:
        session = leadership.try_to_lead(old, TIMING, uptime=0)
        old.commit()
        leadership.fence(duties, session)
        assert leadership.try_to_lead(new, TIMING, uptime=0) is None

        with pytest.raises(DBAPIError) as cut_off, duties.begin() as half_done:
            run(half_done, "INSERT INTO pins VALUES ('en', 'stale', true)")
            backend = value(half_done, "SELECT pg_backend_pid()")
            leadership.end_when_silent(old, 0.3)
            old.commit()
            eventually(lambda: leadership.try_to_lead(new, TIMING, uptime=0))
            new.commit()
            eventually(lambda: not transact(engine, value, f"SELECT count(*) FROM pg_locks WHERE pid = {backend}"))
        assert is_outage(cut_off.value)
        with pytest.raises(DBAPIError, match="no longer leads"):
            transact(duties, run, "INSERT INTO pins VALUES ('en', 'stale', true)")
        assert value(new, "SELECT count(*) FROM pins") == 0
        old.invalidate()
    duties.dispose()
