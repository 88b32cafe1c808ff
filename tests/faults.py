"""Random kills of everything, for the short fault test and the long benchmark."""

import random
import time
from collections import Counter
from contextlib import suppress

import psutil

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
