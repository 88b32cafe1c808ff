"""The page of articles: all of them, or those that a search finds."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import Literal

from aiohttp import web
from sqlalchemy import Connection

from schema.reports.dashboard import articles, trends
from schema.search.articles import find
from schema.search.selection import Search
from schema.search.suggestions import suggestions
from worker.web.news import bars, filters
from worker.web.operations import addresses
from worker.web.parameters import Paging, choice_of, text_of
from worker.web.rendering import page

PAGE_SIZE, SUGGESTIONS = 25, 8
SHORTEST_CHART = timedelta(days=27)


def view(db: Connection, request: web.Request) -> web.Response:
    if url := addresses.address_in(text_of(request, "q", filters.LONGEST_VALUE)):
        return addresses.look_up(db, request, url)
    period, paging = filters.period_in(request, "all"), Paging.of(request, PAGE_SIZE)
    search = filters.search_in(request, period)
    by_time = choice_of(request, "order", ("best", "newest")) == "newest"
    order: Literal["best", "newest"] = "newest" if by_time else "best"
    found = find(db, search, order, limit=paging.size, offset=paging.offset)
    suggested = suggestions(db, search.query, search.language, SUGGESTIONS) if search.query else []
    has_subject = found.total and (search.query or search.key or search.source or search.label)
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
        chart=_chart(db, search) if has_subject else None,
        companions=trends.companions(db, search) if has_subject else [],
        **filters.form_values(db, search),
    )


def _chart(db: Connection, search: Search) -> bars.Chart | None:
    """Chart the search over all time, so that a period can be seen against the rest and another can be chosen."""
    today = datetime.now(UTC).date()
    by_day = trends.by_day(db, replace(search, since=None, until=None))
    if not (days := [day for day in by_day if day <= today]):
        return None
    is_current = today - max(days) <= SHORTEST_CHART
    last = today if is_current else max(days)
    shown = max(last - min(days), min(SHORTEST_CHART, last - last.min))
    return bars.chart(by_day, last - shown, last)
