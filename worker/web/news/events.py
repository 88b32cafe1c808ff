"""The page of events, and that of one event."""

from collections import defaultdict

from aiohttp import web
from sqlalchemy import Connection, RowMapping

from schema.reports.dashboard import articles, events
from schema.search.events import event, find_events
from worker.web.news import filters
from worker.web.parameters import Paging, text_of
from worker.web.rendering import page

EVENTS_A_PAGE, ARTICLES_A_PAGE = 25, 50


def listing(db: Connection, request: web.Request) -> web.Response:
    period, paging = filters.period_in(request, "day"), Paging.of(request, EVENTS_A_PAGE)
    search = filters.search_in(request, period)
    found = find_events(db, search, limit=paging.size, offset=paging.offset)
    return page(
        "events",
        request,
        search=search,
        period=period,
        paging=paging,
        total=found.total,
        events=found.rows,
        first_sources=events.first_sources(db, [row["id"] for row in found.rows]),
        latest_news_at=events.latest_news_at(db),
        **filters.form_values(db, search),
    )


def one(db: Connection, request: web.Request) -> web.Response:
    event_id, paging = int(request.match_info["id"]), Paging.of(request, ARTICLES_A_PAGE)
    if (found := event(db, event_id)) is None:
        raise web.HTTPNotFound
    coverage = events.coverage(db, event_id)
    by_source = defaultdict[str, list[RowMapping]](list)
    for article in coverage:
        if article["source"] is not None:
            by_source[article["source"]].append(article)
    source = text_of(request, "source", filters.LONGEST_VALUE)
    chosen = by_source.get(source, []) if source else coverage
    shown = chosen[paging.offset : paging.offset + paging.size]
    return page(
        "event",
        request,
        event=found,
        by_source=by_source,
        source=source,
        paging=paging,
        total=len(chosen),
        articles=articles.teasers(db, [article["id"] for article in shown]),
    )
