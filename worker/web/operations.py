"""The pages about the service: the overview, feeds, failures and stoplists."""

from datetime import timedelta
from itertools import zip_longest
from typing import Any

from aiohttp import web
from sqlalchemy import Connection

from schema.reports import browse, dashboard, health
from schema.reports.pulse import pulse as pulse_of
from worker.web.news import PERIODS
from worker.web.rendering import Paging, choice_of, page, text_of

SPANS = {"hour": (timedelta(minutes=1), 60), "day": (timedelta(minutes=30), 48), "month": (timedelta(days=1), 30)}


def overview(db: Connection, request: web.Request) -> web.Response:
    span = choice_of(request, "span", SPANS, "day")
    pulse, report = pulse_of(db), health.report(db)
    # A small or slow set of feeds may have nothing to show for one day.
    period = "day" if report.stored_last_day >= 100 else "week"
    return page(
        "overview",
        request,
        pulse=pulse,
        report=report,
        problems=pulse.problems + report.problems,
        span=span,
        steps=dashboard.throughput(db, *SPANS[span]),
        period=period,
        phrases=browse.rising(db, PERIODS[period], "", top=8),
        articles=browse.teasers(db, browse.latest(db, 0, 4)),
    )


def feeds(db: Connection, request: web.Request) -> web.Response:
    state, paging = text_of(request, "state"), Paging.of(request, 100)
    listed = dashboard.feeds(db, state, *paging.window)
    return page("feeds", request, feeds=listed, states=dashboard.feed_states(db), state=state, paging=paging)


def failures(db: Connection, request: web.Request) -> web.Response:
    period, reason = choice_of(request, "period", PERIODS, "week"), text_of(request, "reason")
    paging = Paging.of(request, 50)
    return page(
        "failures",
        request,
        period=period,
        reason=reason,
        paging=paging,
        reasons=dashboard.reasons(db, PERIODS[period]),
        setbacks=dashboard.setbacks(db, PERIODS[period], reason, *paging.window),
    )


def stoplist(db: Connection, request: web.Request) -> web.Response:
    languages, paging = dashboard.languages(db), Paging.of(request, 20)
    language = text_of(request, "language") or next(iter(languages), "")
    versions = dashboard.stoplist_versions(db, language, *paging.window)
    changes = [
        {**version, **_difference(version["words"], before["words"] if before else None)}
        for version, before in zip_longest(versions, versions[1:])
    ]
    return page("stoplist", request, languages=languages, language=language, paging=paging, versions=changes)


def _difference(words: list[dict[str, Any]], before: list[dict[str, Any]] | None) -> dict[str, object]:
    """The first version is set against the standard list."""
    if before is None:
        before = [entry for entry in words if entry["origin"] == "standard"]
    old, new = ({entry["word"] for entry in entries} for entries in (before, words))
    return {
        "added": [entry for entry in words if entry["word"] not in old],
        "removed": [entry for entry in before if entry["word"] not in new],
    }
