"""Nothing stands still in silence: what is frozen, stuck or late is reported, and then goes on."""

import json
import os
import re
import signal
import socket
import subprocess
import urllib.error
import urllib.request

import psycopg
import pytest
from redis import Redis
from rq.suspension import WORKERS_SUSPENDED

from schema.database import transact
from schema.reports.pulse import pulse
from tests.faults import DatabaseProxy, Proxy, has_ended
from tests.harness import children, eventually
from worker.servers.embedded.programs import install

HASTY = {"lease_seconds": 2, "poll_min_seconds": 0.3, "poll_max_seconds": 0.3, "download_seconds": 3, "workers": 1}


@pytest.fixture
def problems(engine):
    return lambda: " | ".join(transact(engine, pulse).problems)


def publish(newsrake, site, count):
    """List so many stories, and wait until they are stored."""
    site.feed(*site.stories(range(count)))
    eventually(lambda: newsrake.count("articles") == count)


def test_a_frozen_service_is_replaced_by_its_standby_and_thaws_as_one(newsrake, site, problems):
    first = newsrake.start("run", site.feed(), **HASTY)
    publish(newsrake, site, 1)
    second = newsrake.start("run", **HASTY)
    eventually(lambda: "standing by" in second.log.read_text())
    os.killpg(first.pid, signal.SIGSTOP)
    try:
        publish(newsrake, site, 2)
    finally:
        os.killpg(first.pid, signal.SIGCONT)
    eventually(lambda: "standing by" in first.log.read_text())
    publish(newsrake, site, 3)
    assert newsrake.column("select kind from changes") == ["created"] * 3
    eventually(lambda: not problems())


def test_a_frozen_coordinator_and_worker_are_replaced(newsrake, site, problems):
    service = newsrake.start("run", site.feed(), **HASTY)
    publish(newsrake, site, 1)
    frozen = children(service, "coordinator") + children(service, "worker")
    for process in frozen:
        process.suspend()
    publish(newsrake, site, 2)
    assert [has_ended(process) for process in frozen] == [True, True]
    assert service.log.read_text().count("a process is frozen") >= 2
    eventually(lambda: not problems())


def test_late_servers_are_waited_for_and_stalled_connections_given_up(newsrake, site, servers, problems):
    redis_socket = servers.redis_url.removeprefix("unix://")
    with DatabaseProxy(newsrake.database_url) as database, Proxy(redis_socket) as redis:
        late = {"database_url": database.url, "redis_url": f"valkey://127.0.0.1:{redis.port}"}
        service = newsrake.start("run", site.feed(*site.stories([0])), **HASTY, **late)
        eventually(lambda: "waiting for a server" in service.log.read_text())
        database.open()
        eventually(lambda: newsrake.count("urls") and "cannot reach Redis" in problems())
        redis.open()
        publish(newsrake, site, 1)

        database.stall()
        eventually(problems)
        publish(newsrake, site, 2)
        eventually(lambda: not problems())
        service.terminate()
        assert service.wait(60) == 0


def test_a_database_that_does_not_exist_is_not_waited_for(newsrake, servers):
    missing = servers.database_url.replace("/postgres?", "/missing?")
    assert '"missing" does not exist' in newsrake("run", database_url=missing, status=1).stderr


def test_a_suspension_and_a_locked_table_stop_only_their_own_duty(newsrake, site, servers, problems):
    elsewhere = f"{servers.redis_url}?db=1"
    with Redis.from_url(elsewhere) as redis, psycopg.connect(newsrake.database_url, application_name="psql") as psql:
        redis.set(WORKERS_SUSPENDED, 1)
        psql.execute("LOCK newsrake_data.pending_tallies, newsrake_data.changes IN EXCLUSIVE MODE")
        service = newsrake.start("run", site.feed(*site.stories([0])), listen=0, redis_url=elsewhere, **HASTY)
        eventually(lambda: newsrake.count("urls") and "run `rq resume`" in problems())
        base = re.search(r"event=dashboard url=(\S+)", service.log.read_text())[1]
        with pytest.raises(urllib.error.HTTPError) as refused:
            urllib.request.urlopen(f"{base}healthz")
        assert "rq resume" in json.load(refused.value)["problems"][0]
        eventually(lambda: "psql has left a transaction open" in newsrake("status").stdout)
        psql.rollback()
        redis.delete(WORKERS_SUSPENDED)
    publish(newsrake, site, 2)
    eventually(lambda: not problems())


def test_redis_in_cluster_mode_is_refused(newsrake, servers, tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    with socket.create_server(("127.0.0.1", 0)) as one, socket.create_server(("127.0.0.1", 0)) as other:
        port, bus = one.getsockname()[1], other.getsockname()[1]
    listening = ["--bind", "127.0.0.1", "--port", str(port), "--cluster-port", str(bus)]
    command = [install(servers.places.cache) / "valkey-server", *listening, "--cluster-enabled", "yes", "--save", ""]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            next(line for line in server.stdout if "Ready to accept" in line)
            (line,) = newsrake("run", redis_url=f"redis://127.0.0.1:{port}", status=1).stderr.splitlines()
        finally:
            server.terminate()
    assert "cluster mode" in line
