"""The articles that a search finds."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal

from sqlalchemy import Connection, text

from schema.database import run
from schema.search.pages import Key, Page, Window, by_number, by_time, ranked
from schema.search.selection import Search, matching

Order = Literal["best", "newest"]

_NEWEST = (by_time("dated_at"), by_number("article_id"))
_KEYS = {"newest": _NEWEST, "best": (Key("score DESC", "CAST(1e9 * score AS bigint)"), *_NEWEST)}


def find(
    db: Connection, search: Search, order: Order = "best", limit: int = 25, cursor: str = "", offset: int = 0
) -> Page:
    """Among articles with the same score, the newest come first."""
    window, costly = Window(limit, cursor, offset), bool(search.query or search.label)
    page = ranked(db, *matching(search), _KEYS[order], window, costly)
    return page._replace(rows=_scored_teasers(db, page.rows))


def find_all(db: Connection, search: Search, order: Order, limit: int | None, page_size: int) -> Iterator[Page]:
    """Search only once, whatever the number of pages. They have no cursors."""
    found, parameters = matching(search)
    query = f"""SELECT article_id, score, count(*) OVER () AS total FROM ({found}) found
        ORDER BY {", ".join(key.order for key in _KEYS[order])} LIMIT :limit"""
    with db.execute(text(query), parameters | {"limit": limit}, execution_options={"yield_per": page_size}) as result:
        for matches in result.mappings().partitions(page_size):
            yield Page(matches[0]["total"], _scored_teasers(db, matches), None)


def _scored_teasers(db: Connection, matches: Sequence[Mapping[Any, Any]]) -> list[dict[str, Any]]:
    scores = {match["article_id"]: match["score"] for match in matches}
    return [row | {"score": scores[row["id"]]} for row in teasers(db, list(scores))]


def teasers(db: Connection, ids: list[int]) -> list[dict[str, Any]]:
    """Return what a list shows of each article, in the order given."""
    query = """SELECT id, url, title, left(lead, 300) AS lead, source, language, published_at, dated_at, stored_at,
            updated_at, duplicate_of, event_id,
            ARRAY(SELECT tag FROM newsrake.keyphrases WHERE article_id = id AND rank <= 5 ORDER BY rank) AS tags
        FROM unnest(CAST(:ids AS bigint[])) WITH ORDINALITY AS wanted (id, place) JOIN newsrake.articles USING (id)
        ORDER BY place"""
    return [dict(row) for row in run(db, query, ids=ids).mappings()]
