"""Faults of the machine and the network: random kills of everything, and connections that stall."""

import asyncio
import random
import socket
import threading
import time
from collections import Counter
from contextlib import suppress

import psutil
from psycopg.conninfo import conninfo_to_dict

from ingest.stoplist.counts import Counts
from tests.harness import children, eventually

VICTIMS = ["worker", "service", "valkey", "worker", "postgres", "coordinator"]


def run_under_fire(newsrake, feeds, articles, kills, seed, seconds=120):
    """Kill something each time a further share of the articles is stored. Return the kills, and the longest stall."""
    rng, service, stalls = random.Random(seed), newsrake.start("run", *feeds), []
    victims = (VICTIMS * kills)[:kills]
    rng.shuffle(victims)
    for number, victim in enumerate(victims):
        since = time.monotonic()
        eventually(lambda: newsrake.count("articles") > number * articles / (kills + 1), seconds)  # noqa: B023
        stalls.append(time.monotonic() - since)
        time.sleep(rng.uniform(0, 0.2))
        target = eventually(lambda: _find(newsrake, service, victim, rng), seconds)  # noqa: B023
        with suppress(psutil.NoSuchProcess):
            target.kill()
        if victim == "service":
            service.wait()
            service = newsrake.start("run")
    since = time.monotonic()
    eventually(lambda: newsrake.count("urls where state = 'stored'") == articles, seconds)
    stalls.append(time.monotonic() - since)
    service.terminate()
    service.wait()
    newsrake("db", "url")
    newsrake("run", "--once")
    return Counter(victims), max(stalls)


def _find(newsrake, service, victim, rng):
    if victim == "service":
        return psutil.Process(service.pid)
    if victim in {"valkey", "postgres"}:
        return getattr(newsrake.servers, victim).process()
    return rng.choice(children(service, victim) or [None])


def has_ended(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


class Proxy:
    """Leads a loopback port to a server's Unix socket. Until it is opened, the port refuses connections."""

    def __init__(self, path):
        self._path, self._socket = str(path), socket.socket()
        self._socket.bind(("127.0.0.1", 0))
        self.port, self._flowing, self._ends = self._socket.getsockname()[1], [], []
        self._loop = asyncio.new_event_loop()

    def open(self):
        asyncio.run_coroutine_threadsafe(asyncio.start_server(self._lead, sock=self._socket), self._loop).result()

    def stall(self):
        """The connections that are open pass nothing more, either way, and are never closed. New ones work."""
        self._flowing.clear()

    async def _lead(self, from_client, to_client):
        from_server, to_server = await asyncio.open_unix_connection(self._path)
        self._flowing.append(to_client)
        self._ends += [to_client, to_server]

        async def pump(source, sink):
            with suppress(OSError):
                while data := await source.read(65536):
                    if to_client in self._flowing:
                        sink.write(data)
            if to_client in self._flowing:
                sink.close()

        await asyncio.gather(pump(from_client, to_server), pump(from_server, to_client))

    async def _close(self):
        for end in self._ends:
            end.close()
        await asyncio.gather(*asyncio.all_tasks() - {asyncio.current_task()}, return_exceptions=True)

    def __enter__(self):
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *_):
        asyncio.run_coroutine_threadsafe(self._close(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
        self._socket.close()


class DatabaseProxy(Proxy):
    def __init__(self, database_url):
        given = conninfo_to_dict(database_url)
        super().__init__(f"{given['host']}/.s.PGSQL.{given['port']}")
        self.url = f"postgresql://{given['user']}@127.0.0.1:{self.port}/{given['dbname']}"


def state_of(newsrake):
    """Return what must be the same after any two runs over the same articles."""
    counts = newsrake.sql("select language, counts from newsrake_data.corpora")
    return {
        "articles": newsrake.column("select url || md5(title || lead || body) from articles order by 1"),
        "with keyphrases": newsrake.column("select count(distinct article_id) from keyphrases"),
        "doubled keyphrases": newsrake.column("select count(*) - count(distinct (article_id, rank)) from keyphrases"),
        "created": newsrake.count("changes where kind = 'created'"),
        "corpus": newsrake.sql("select language, articles from corpus order by 1"),
        "counts": {row["language"]: Counts.from_bytes(row["language"], row["counts"]).digest() for row in counts},
    }
