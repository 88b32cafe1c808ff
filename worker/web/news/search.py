"""The page of articles: all of them, or those that a search finds."""

from datetime import UTC, date, datetime
from typing import Literal

from aiohttp import web
from sqlalchemy import Connection

from schema.reports.dashboard import articles, trends
from schema.search.articles import find
from schema.search.suggestions import suggestions
from worker.web.news import bars, filters
from worker.web.operations import addresses
from worker.web.parameters import Paging, choice_of, text_of
from worker.web.rendering import page

PAGE_SIZE, SUGGESTIONS = 25, 8
MOST_SUMMED_UP = 50_000
"""The chart and the shared tags cost another search."""


def view(db: Connection, request: web.Request) -> web.Response:
    if url := addresses.address_in(text_of(request, "q", filters.LONGEST_VALUE)):
        return addresses.look_up(db, request, url)
    period, paging = filters.period_in(request, "all"), Paging.of(request, PAGE_SIZE)
    search = filters.search_in(request, period)
    by_time = choice_of(request, "order", ("best", "newest")) == "newest"
    order: Literal["best", "newest"] = "newest" if by_time else "best"
    found = find(db, search, order, limit=paging.size, offset=paging.offset)
    suggested = suggestions(db, search.query, search.language, SUGGESTIONS) if search.query else []
    has_subject = any([search.query, search.key, search.source, search.label])
    is_summed_up = has_subject and 0 < found.total <= MOST_SUMMED_UP
    summary = trends.summary(db, search) if is_summed_up else trends.Summary({}, [])
    return page(
        "search",
        request,
        search=search,
        period=period,
        order=order,
        paging=paging,
        total=found.total,
        articles=articles.teasers(db, [row["id"] for row in found.rows]),
        suggestions=suggested,
        chart=_chart(summary.by_day),
        companions=summary.companions,
        **filters.form_values(db, search),
    )


def _chart(by_day: dict[date, int]) -> bars.Chart | None:
    days = bars.span(by_day, today=datetime.now(UTC).date())
    return bars.chart(by_day, *days) if days else None
