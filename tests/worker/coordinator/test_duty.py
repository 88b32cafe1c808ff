"""The coordinator in a forked process, with one duty gone wrong."""

import multiprocessing
import threading

import pytest

from schema.database import run, transact
from schema.reports.pulse import pulse
from tests.harness import eventually
from worker.coordinator import duties, folding
from worker.coordinator.duty import Duty
from worker.coordinator.leader import Coordinator
from worker.settings import Settings
from worker.supervision.child import OUTAGE, Place


@pytest.fixture
def lead(database_url, servers, monkeypatch):
    monkeypatch.setattr("schema.processes.LEAST_SILENCE", 2)
    coordinator = Coordinator(Place("test", database_url, servers.redis_url), Settings(lease_seconds=2), None, False)
    process = multiprocessing.get_context("fork").Process(target=coordinator.run)
    yield process
    process.kill()
    process.join()


def test_a_duty_that_fails_is_reported_and_tried_again_while_the_others_go_on(lead, engine, monkeypatch):
    mended = multiprocessing.get_context("fork").Event()
    monkeypatch.setattr(folding, "fold_due", lambda engine: 1 / mended.is_set())
    lead.start()
    assert "folding fails (ZeroDivisionError" in eventually(lambda: transact(engine, pulse).fault)
    transact(engine, run, "INSERT INTO urls (key, url, host) VALUES ('a', 'a', 'a')")
    eventually(lambda: transact(engine, pulse).working)
    mended.set()
    eventually(lambda: not transact(engine, pulse).fault)
    assert lead.is_alive()


def test_a_duty_that_is_stuck_is_reported_and_ends_its_process_but_a_long_one_does_not(lead, engine, monkeypatch):
    long = Duty("counting", lambda engine: transact(engine, run, "SELECT pg_sleep(25)"), is_long=True)
    stuck = Duty("folding", lambda engine: threading.Event().wait(), is_long=True)
    monkeypatch.setattr(duties, "of_leader", lambda *_: [long, stuck])
    lead.start()
    assert eventually(lambda: transact(engine, pulse).fault).startswith("folding is stuck")
    lead.join(60)
    assert lead.exitcode == OUTAGE
