"""The stored articles and events, as JSON."""

from collections.abc import Mapping
from typing import Any

from aiohttp import web
from sqlalchemy import Connection

from schema.reports.export import whole_article
from schema.search import articles as stored_articles
from schema.search import events as stored_events
from schema.search.pages import Page
from worker.terminal import redact
from worker.web.api.answers import RefusedError, answer
from worker.web.api.parameters import ARTICLE_ORDERS, EVENT_ORDERS, Parameters


def articles(db: Connection, request: web.Request) -> web.Response:
    given = Parameters(request)
    page = stored_articles.find(db, given.search(), given.order(ARTICLE_ORDERS), given.limit(), given.cursor())
    return _listing("articles", page)


def article(db: Connection, request: web.Request) -> web.Response:
    article_id = int(request.match_info["id"])
    if (row := whole_article(db, article_id)) is None:
        raise RefusedError("not_found", f"there is no article {article_id}")
    return answer(_masked(row))


def events(db: Connection, request: web.Request) -> web.Response:
    given = Parameters(request)
    page = stored_events.find_events(db, given.search(), given.order(EVENT_ORDERS), given.limit(), given.cursor())
    return _listing("events", page)


def event(db: Connection, request: web.Request) -> web.Response:
    event_id = int(request.match_info["id"])
    if (row := stored_events.event(db, event_id)) is None:
        raise RefusedError("not_found", f"there is no event {event_id}")
    return answer({**row, "coverage": list(map(_masked, stored_events.articles_of(db, event_id)))})


def _listing(name: str, page: Page) -> web.Response:
    return answer({"total": page.total, name: list(map(_masked, page.rows)), "next_cursor": page.next_cursor})


def _masked(row: Mapping[str, Any]) -> dict[str, Any]:
    """An address may hold a password or a token, and so may the id that an archived page was imported with."""
    addresses = {name: redact(row[name]) for name in ("url", "external_id") if isinstance(row.get(name), str)}
    return {**row, **addresses}
