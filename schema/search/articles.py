"""The articles that a search finds."""

from typing import Any, Literal

from sqlalchemy import Connection

from schema.database import run
from schema.search.pages import Key, Page, Window, by_number, by_time, ranked
from schema.search.selection import Search, matching

Order = Literal["best", "newest"]

_NEWEST = (by_time("dated_at"), by_number("article_id"))
_BEST = (Key("score DESC", "CAST(1e9 * score AS bigint)"), *_NEWEST)


def find(
    db: Connection, search: Search, order: Order = "best", limit: int = 25, cursor: str = "", offset: int = 0
) -> Page:
    """Among articles with the same score, the newest come first."""
    keys = _BEST if order == "best" else _NEWEST
    page = ranked(db, *matching(search), keys, Window(limit, cursor, offset), costly=bool(search.query or search.label))
    scores = {row["article_id"]: row["score"] for row in page.rows}
    return page._replace(rows=[row | {"score": scores[row["id"]]} for row in teasers(db, list(scores))])


def teasers(db: Connection, ids: list[int]) -> list[dict[str, Any]]:
    """Return what a list shows of each article, in the order given."""
    query = """SELECT id, url, title, left(lead, 300) AS lead, source, language, published_at, dated_at, stored_at,
            updated_at, duplicate_of, event_id,
            ARRAY(SELECT tag FROM newsrake.keyphrases WHERE article_id = id AND rank <= 5 ORDER BY rank) AS tags
        FROM unnest(CAST(:ids AS bigint[])) WITH ORDINALITY AS wanted (id, place) JOIN newsrake.articles USING (id)
        ORDER BY place"""
    return [dict(row) for row in run(db, query, ids=ids).mappings()]
