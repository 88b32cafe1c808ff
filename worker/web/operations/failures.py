"""The page of failures: of every feed, or of one."""

import shlex

from aiohttp import web
from sqlalchemy import Connection

from schema.reports.dashboard import failures, feeds
from worker.web.parameters import PERIODS, Paging, choice_of, number_of, text_of
from worker.web.rendering import page

PAGE_SIZE, LONGEST_HOST = 50, 255


def view(db: Connection, request: web.Request) -> web.Response:
    period, paging = choice_of(request, "period", [*PERIODS, "all"], "week"), Paging.of(request, PAGE_SIZE)
    chosen = failures.Setbacks(
        PERIODS.get(period),
        feed=number_of(request, "feed"),
        host=text_of(request, "host", LONGEST_HOST).lower(),
        state=choice_of(request, "state", failures.STATES),
        reason=text_of(request, "reason"),
    )
    reasons = failures.reasons(db, chosen)
    return page(
        "failures",
        request,
        period=period,
        chosen=chosen,
        feeds=feeds.with_ids(db, [chosen.feed] if chosen.feed else []),
        feed_counts=feeds.count_by_state(db),
        requeue_arguments=_requeue_arguments(chosen),
        reasons=reasons,
        total=sum(row["count"] for row in reasons),
        addresses=failures.addresses(db, chosen, *paging.window),
        paging=paging,
    )


def _requeue_arguments(chosen: failures.Setbacks) -> str:
    """Return the command that tries the chosen addresses again, of whatever age."""
    if chosen.state == "stored" or chosen.reason == "feed_text":
        which = ["--reason=feed_text", "--from=fetch"]
    else:
        which = [f"--{chosen.state}"] if chosen.state else ["--failed", "--skipped", "--retrying"]
        which += [f"--reason={chosen.reason}"] if chosen.reason else []
    where = [f"--{name}={value}" for name, value in [("feed", chosen.feed), ("host", chosen.host)] if value]
    return shlex.join(["requeue", *which, *where])
