"""The filters that the pages of articles, events and rising phrases share."""

from dataclasses import replace
from datetime import UTC, date, datetime, timedelta

from aiohttp import web
from sqlalchemy import Connection

from schema.reports.dashboard import corpora, trends
from schema.search.selection import Search
from worker.operations.search import search_of
from worker.web.parameters import PERIODS, choice_of, text_of

LONGEST_VALUE = 2500
"""Enough for a pasted address. A search has a lower limit of its own."""


def period_in(request: web.Request, default: str) -> str:
    """A day to start from takes the period's place."""
    period = choice_of(request, "period", [*PERIODS, "all"], default)
    return "all" if text_of(request, "since") else period


def until_in(request: web.Request) -> str:
    """`until` is the first moment left out, as on the command line. A reader's `to` is the last day included."""
    if not (last_day := text_of(request, "to")):
        return text_of(request, "until")
    try:
        return str(date.fromisoformat(last_day) + timedelta(days=1))
    except ValueError, OverflowError:
        raise web.HTTPBadRequest(text="The parameter to must be a date such as 2026-03-01.") from None


def search_in(request: web.Request, period: str) -> Search:
    typed = {name: text_of(request, name, LONGEST_VALUE) for name in ("language", "source", "label", "since")}
    search = replace(
        search_of(text_of(request, "q", LONGEST_VALUE), until=until_in(request), **typed),
        key=text_of(request, "key", LONGEST_VALUE),
        copies=choice_of(request, "copies", ("yes", "no"), "yes") == "yes",
    )
    return within(search, period) if period in PERIODS else search


def within(search: Search, period: str) -> Search:
    """The period ends now, unless the search has an earlier end."""
    now = datetime.now(UTC)
    until = min(search.until or now, now)
    return replace(search, since=until - PERIODS[period], until=until)


def form_values(db: Connection, search: Search) -> dict[str, object]:
    """Return what the form of filters offers."""
    return {
        "languages": corpora.languages(db),
        "sources": corpora.recent_sources(db),
        "classifiers": corpora.labels(db),
        "tag": trends.tag_of(db, search.key) if search.key else "",
    }
