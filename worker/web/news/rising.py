"""The page of rising phrases."""

from dataclasses import replace
from datetime import timedelta
from typing import Any

from aiohttp import web
from sqlalchemy import Connection

from schema.reports.dashboard import corpora, events, trends
from schema.search.selection import Search
from worker.operations.search import search_of
from worker.web.news import bars, filters
from worker.web.parameters import choice_of, text_of
from worker.web.rendering import page

PHRASES = 25


def view(db: Connection, request: web.Request) -> web.Response:
    period, until = choice_of(request, "period", ("day", "week"), "day"), filters.until_in(request)
    search = filters.within(search_of(language=text_of(request, "language"), until=until), period)
    return page(
        "rising",
        request,
        phrases=phrases(db, search, PHRASES),
        search=search,
        period=period,
        languages=corpora.languages(db),
        latest_news_at=events.latest_news_at(db),
    )


def phrases(db: Connection, search: Search, top: int) -> list[dict[str, Any]]:
    """Return what rises in the period and the language of a search, each with its stories a day and one of them."""
    assert search.since and search.until
    last = (search.until - timedelta.resolution).date()
    found = []
    for row in trends.rising(db, search.since, search.until, search.language, top):
        stories = replace(search, key=row["key"], language=row["language"], copies=False)
        by_day = trends.by_day(db, replace(stories, since=search.until - trends.PAST))
        chart = bars.chart(by_day, last - trends.PAST + timedelta(days=1), last)
        found.append({**row, "chart": chart, "story": trends.best_story(db, stories)})
    return found
