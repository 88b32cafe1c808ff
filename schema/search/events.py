"""The events that a search finds, and one event with its articles."""

from dataclasses import replace
from typing import Any, Literal

from sqlalchemy import Connection

from schema.database import run
from schema.search.articles import teasers
from schema.search.pages import Page, Window, by_number, by_time, ranked
from schema.search.selection import Search, matching

Order = Literal["breadth", "newest"]

_KEYS = {
    "breadth": (by_number("sources"), by_number("articles"), by_number("id")),
    "newest": (by_time("last_at"), by_number("id")),
}
_CONDITIONS = {
    "since": "last_at >= :event_since",
    "until": "first_at < :event_until",
    "language": "language = ANY (CAST((SELECT searched_languages(:event_language)) AS text[]))",
}


def find_events(
    db: Connection,
    search: Search,
    order: Order = "breadth",
    limit: int = 25,
    cursor: str = "",
    offset: int = 0,
    least_articles: int = 1,
) -> Page:
    """An event is found if it overlaps the period, is in the language, and has an article that meets the rest."""
    given = {name: getattr(search, name) for name in _CONDITIONS}
    conditions = ["articles >= :least_articles", *(_CONDITIONS[name] for name in given if given[name])]
    of_articles = replace(search, language="", since=None, until=None, copies=True)
    matches, parameters = matching(of_articles)
    if of_articles != Search():
        conditions.append(f"id IN (SELECT event_id FROM ({matches}) m JOIN article_events USING (article_id))")
    parameters |= {f"event_{name}": value for name, value in given.items()} | {"least_articles": least_articles}
    sql = f"SELECT id, sources, articles, last_at FROM newsrake.events WHERE {' AND '.join(conditions)}"
    page = ranked(db, sql, parameters, _KEYS[order], Window(limit, cursor, offset))
    return page._replace(rows=_events(db, [row["id"] for row in page.rows]))


def event(db: Connection, event_id: int) -> dict[str, Any] | None:
    return next(iter(_events(db, [event_id])), None)


def articles_of(db: Connection, event_id: int, limit: int = 500) -> list[dict[str, Any]]:
    """Return an event's articles, the oldest first."""
    query = "SELECT id FROM newsrake.articles WHERE event_id = CAST(:id AS bigint) ORDER BY dated_at, id LIMIT :limit"
    return teasers(db, list(run(db, query, id=event_id, limit=limit).scalars()))


def _events(db: Connection, ids: list[int]) -> list[dict[str, Any]]:
    query = """SELECT * FROM newsrake.events WHERE id = ANY (CAST(:ids AS bigint[]))
        ORDER BY array_position(CAST(:ids AS bigint[]), id)"""
    return [dict(row) for row in run(db, query, ids=ids).mappings()]
