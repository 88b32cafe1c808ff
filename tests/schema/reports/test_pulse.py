"""The rows are written as a service would have left them, with times in the past."""

from dataclasses import replace

import pytest

from ingest.errors import NewsrakeError
from schema import leadership, processes
from schema.database import connect, run, transact
from schema.reports.health import report
from schema.reports.pulse import pulse
from worker.coordinator.leader import timing_of
from worker.operations.status import status
from worker.settings import Settings


class Service:
    def __init__(self, engine, lock_holder):
        self.engine, self._lock_holder, self._count = engine, lock_holder, 0

    def start(self, uptime=86_400, **settings):
        leadership.try_to_lead(self._lock_holder, replace(timing_of(Settings()), **settings), uptime)
        processes.beat(self._lock_holder, "coordinator", "leader")
        processes.beat(self._lock_holder, "worker", "worker")
        self._lock_holder.commit()

    def insert(self, table, **columns):
        """A time is given as the seconds that have passed since."""
        values = [f"now() - :{c} * interval '1s'" if c.endswith(("_at", "_until")) else f":{c}" for c in columns]
        transact(
            self.engine, run, f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({', '.join(values)})", **columns
        )

    def _address(self, host):
        self._count += 1
        return f"http://{host}/{self._count}"

    def waiting(self, host, due, **columns):
        url = self._address(host)
        self.insert("urls", key=url, url=url, host=host, next_attempt_at=due, **columns)

    def finished(self, host, ago, reason=None, times=1, **columns):
        for _ in range(times):
            given = {"state": "failed" if reason else "stored", "attempts": 1} | columns
            self.waiting(host, -3600, finished_at=ago, reason=reason, **given)

    def feed(self, host, due, **columns):
        url = self._address(host)
        self.insert("feeds", url=url, added_as=url, host=host, next_poll_at=due, **columns)

    @property
    def pulse(self):
        return transact(self.engine, pulse)

    @property
    def problems(self):
        return " | ".join(self.pulse.problems + transact(self.engine, report).problems)

    @property
    def blocked(self):
        return {host.host: host.kind for host in self.pulse.blocked_hosts}


@pytest.fixture
def service(engine):
    with engine.connect() as lock_holder:
        yield Service(engine, lock_holder)


def test_a_leader_must_hold_the_lock_and_be_heard_from(service):
    assert "not running" in service.problems
    service.start()
    assert not service.problems
    for moment in ("now() - interval '31s'", "now() + interval '1 day'"):
        transact(service.engine, run, f"UPDATE processes SET seen_at = {moment} WHERE role = 'leader'")
        assert "the coordinator is not running" in service.problems


@pytest.mark.parametrize(
    "work",
    [{}, {"fresh": False}, {"stage": "parse"}, {"state": "retrying"}, {"state": "failed"}, {"state": "working"}],
)
def test_work_stands_still_by_the_settings_of_the_running_service(service, work):
    service.waiting("a.example", due=12, **work)
    service.start(lease_seconds=60)
    assert not service.problems
    service.start(lease_seconds=10)
    assert "work has stood still" in service.problems
    service.start(lease_seconds=10, uptime=0)
    assert not service.problems


def test_a_long_backlog_that_moves_and_hosts_that_must_wait_are_no_standstill(service):
    service.start()
    for host, rest in [("paused", "paused_until"), ("failing", "news_backoff_until"), ("slow", "next_at")]:
        service.insert("hosts", host=host, **{rest: -300})
        service.waiting(host, due=600)
    service.waiting("hanging", due=50, state="working", worker="worker", lease_until=-30)
    assert not service.problems
    service.waiting("a.example", due=50_000, fresh=False)
    assert "stood still" in service.problems
    service.finished("a.example", ago=1)
    assert not service.problems


def test_old_news_is_a_problem_only_where_workers_would_help(service):
    service.start()
    service.finished("a.example", ago=1)
    service.insert("hosts", host="slow.example", crawl_delay=300, next_at=-100)
    service.waiting("slow.example", due=7200)
    assert not service.problems
    assert "slow.example lists more than its turns allow" in service.pulse.warnings[0]
    service.waiting("a.example", due=7300)
    assert "news has been waiting for 2 h; add workers" in service.problems


def test_late_polls_are_a_problem_when_they_are_not_one_publishers(service):
    service.start()
    for host, due in [("a", 600), ("a", 600), ("a", 600), ("b", 40), ("c", -100)]:
        service.feed(host, due)
    assert (service.problems, service.pulse.late_feeds) == ("", 3)
    assert "polls are late, by up to 10 min" in service.pulse.warnings[0]
    service.start(poll_min_seconds=1, download_seconds=1)
    assert "polls are late" in service.problems
    service.start(uptime=1)
    assert service.pulse.late_feeds == 0


def test_blocked_hosts_are_named_with_what_to_do_until_they_give_a_page(service):
    service.start()
    for host, reason in [("a", "http_403"), ("b", "bot_challenge"), ("c", "stand_in"), ("d", "timeout"), ("e", "gone")]:
        service.finished(host, ago=900)
        service.finished(host, ago=60, reason=reason, times=3)
    service.finished("f", ago=60, reason="feed_text", detail="http_403: Forbidden", state="stored", times=3)
    service.insert("hosts", host="g", paused_until=-600)
    service.insert("hosts", host="h", backoff_until=-600, failures=9)
    kinds = ["refusing", "refusing", "stand_in", "failing", "refusing", "paused", "failing"]
    assert service.blocked == dict(zip("abcdfgh", kinds, strict=True))
    assert service.pulse.warnings[0].startswith("a (http_403) refuses its pages; ask the publisher")
    assert not service.pulse.problems
    assert "pages fail on 6 of 7 hosts" in service.problems
    service.finished("a", ago=1)
    assert "a" not in service.blocked


def test_one_dead_publisher_and_a_few_broken_pages_are_no_problem(service):
    service.start()
    service.finished("dead.example", ago=5, reason="timeout", times=30)
    service.finished("fine.example", ago=5, reason="http_500", attempts=4, times=10)
    service.finished("fine.example", ago=600)
    for host, failures in [("dead.example", 9)] * 5 + [("fine.example", 0)]:
        service.feed(host, due=-60, failures=failures)
    assert (service.problems, service.blocked) == ("", {"dead.example": "failing"})


def test_status_names_a_transaction_that_locks_it_out(engine, database_url):
    other = connect(f"{database_url}&application_name=psql", "report")
    with other.begin() as db, pytest.raises(NewsrakeError, match=r"psql has left a transaction open.*pg_terminate"):
        run(db, "LOCK urls")
        status(Settings(database_url=database_url))
    other.dispose()
