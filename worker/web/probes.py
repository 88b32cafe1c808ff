"""/healthz and /metrics."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict

import orjson
from aiohttp import web
from prometheus_client import Metric, generate_latest
from prometheus_client.core import GaugeMetricFamily
from sqlalchemy import Connection

from schema.reports.blocked import ADVICE
from schema.reports.health import Report, report
from schema.reports.pulse import Pulse, pulse

# Reasons and languages come in part from publishers, so the rarer ones share one label.
MAX_LABELS = 40
FEED_STATES = ("active", "paused", "failing", "quiet", "barren")


def health(db: Connection, request: web.Request) -> web.Response:
    now = pulse(db)
    return _verdict(now.problems, asdict(now))


def health_when_down(problem: str) -> web.Response:
    return _verdict([problem], {})


def _verdict(problems: list[str], figures: dict[str, object]) -> web.Response:
    body = orjson.dumps({"ok": not problems, "problems": problems, **figures})
    return web.json_response(body=body, status=503 if problems else 200)


def metrics(db: Connection, request: web.Request) -> web.Response:
    now = pulse(db)
    return _exposition(True, not now.problems, _figures(now, report(db, shown=0)))


def metrics_when_down(problem: str) -> web.Response:
    return _exposition(False, False, [])


class _Collected:
    def __init__(self, families: list[Metric]) -> None:
        self._families = families

    def collect(self) -> list[Metric]:
        return self._families


def _exposition(reached: bool, healthy: bool, figures: Iterable[Metric]) -> web.Response:
    families = [
        _gauge("database_up", "Whether PostgreSQL answers.", reached),
        _gauge("healthy", "Whether /healthz finds no problem.", healthy),
        *figures,
    ]
    headers = {"Content-Type": "text/plain; version=0.0.4; charset=utf-8"}
    return web.Response(body=generate_latest(_Collected(families)), headers=headers)


def _gauge(name: str, meaning: str, value: float) -> Metric:
    return GaugeMetricFamily(f"newsrake_{name}", meaning, value)


def labelled(name: str, meaning: str, label: str, counts: Mapping[str, int]) -> Metric:
    kept = Counter(dict(Counter(counts).most_common(MAX_LABELS)))
    if rest := sum(counts.values()) - kept.total():
        kept["other"] += rest
    family = GaugeMetricFamily(f"newsrake_{name}", meaning, labels=[label])
    for value, count in sorted(kept.items()):
        family.add_metric([value], count)
    return family


def _figures(now: Pulse, totals: Report) -> Iterator[Metric]:
    yield _gauge("running", "Whether a service is polling and dispatching.", now.running)
    yield _gauge("standbys", "Services that wait to take over.", now.standbys)
    yield _gauge("workers", "Live workers, on all machines.", now.workers)
    yield _gauge("backlog", "Fresh addresses that are due.", now.backlog)
    yield _gauge("backlog_age_seconds", "How long the oldest of them has been due.", now.backlog_age or 0)
    yield _gauge("stalled_seconds", "How long work has been due with no attempt ending.", now.stalled_seconds)
    yield _gauge("late_feeds", "Feeds whose poll is late.", now.late_feeds)
    yield _gauge("poll_delay_seconds", "How long the most overdue poll has been due.", now.poll_delay_seconds)
    kinds: Counter[str] = Counter(host.kind for host in now.blocked_hosts)
    yield labelled("blocked_hosts", "Hosts that give no articles just now.", "kind", {k: kinds[k] for k in ADVICE})
    yield _gauge("articles", "Stored articles.", totals.articles)
    yield _gauge("articles_last_hour", "Articles stored in the last hour.", totals.stored_last_hour)
    yield _gauge("articles_last_day", "Articles stored in the last day.", totals.stored_last_day)
    if totals.last_stored_at:
        yield _gauge(
            "last_stored_timestamp_seconds", "When an article was last stored.", totals.last_stored_at.timestamp()
        )
    states = {"pending": now.backlog + now.requeued, "working": now.working, "retrying": now.retrying}
    states |= {"failed": totals.failed, "skipped": totals.skipped}
    yield labelled("urls", "Addresses that have given no article so far.", "state", states)
    yield labelled("feeds", "Feeds.", "state", dict.fromkeys(FEED_STATES, 0) | totals.feeds)
    reasons: Counter[str] = Counter()
    for row in totals.reasons:
        reasons[row["reason"] or "unknown"] += row["count"]
    yield labelled("setbacks", "Addresses that await a retry, or were lost in the last day.", "reason", reasons)
    counted = {row["language"]: row["articles"] for row in totals.corpora}
    yield labelled("corpus_articles", "Articles in the corpus counts.", "language", counted)
