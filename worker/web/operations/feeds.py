"""The page of feeds."""

from aiohttp import web
from sqlalchemy import Connection

from schema.reports.dashboard import feeds
from worker.web.parameters import Paging, choice_of
from worker.web.rendering import page

PAGE_SIZE = 50


def view(db: Connection, request: web.Request) -> web.Response:
    state, paging = choice_of(request, "state", feeds.STATES), Paging.of(request, PAGE_SIZE)
    counts = feeds.count_by_state(db)
    return page(
        "feeds",
        request,
        feeds=feeds.in_state(db, state, *paging.window),
        counts=counts,
        total=counts.get(state, 0) if state else sum(counts.values()),
        state=state,
        paging=paging,
    )
