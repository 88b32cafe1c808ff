"""The first page: the day's news, and below it how the service is doing."""

from datetime import timedelta
from typing import Any

from aiohttp import web
from sqlalchemy import Connection

from schema.reports import health
from schema.reports.dashboard import articles, events, failures
from schema.reports.pulse import pulse as pulse_of
from schema.search.events import find_events
from schema.search.selection import Search
from worker.web.news import filters, rising
from worker.web.parameters import PERIODS, choice_of
from worker.web.rendering import page

EVENTS, PHRASES, ARTICLES = 8, 6, 4
STEPS = {"hour": timedelta(minutes=1), "day": timedelta(minutes=30), "month": timedelta(days=1)}


def view(db: Connection, request: web.Request) -> web.Response:
    span = choice_of(request, "span", STEPS, "day")
    pulse, report = pulse_of(db), health.report(db, shown=0)
    today = filters.within(Search(), "day")
    found = find_events(db, today, limit=EVENTS)
    period, phrases = _rising(db)
    return page(
        "overview",
        request,
        today=today,
        events=found,
        first_sources=events.first_sources(db, [row["id"] for row in found.rows]),
        latest_news_at=events.latest_news_at(db),
        period=period,
        phrases=phrases,
        articles=articles.teasers(db, articles.latest(db, ARTICLES)),
        pulse=pulse,
        report=report,
        problems=pulse.problems + report.problems,
        span=span,
        steps=failures.throughput(db, PERIODS[span], STEPS[span]),
        reasons=failures.reasons(db, failures.Setbacks(PERIODS["day"])),
    )


def _rising(db: Connection) -> tuple[str, list[dict[str, Any]]]:
    """A small or slow set of feeds may have nothing to show for one day."""
    if of_day := rising.phrases(db, filters.within(Search(), "day"), PHRASES):
        return "day", of_day
    return "week", rising.phrases(db, filters.within(Search(), "week"), PHRASES)
