"""The other addresses by way of which a listed one led to its article."""

from typing import NamedTuple

from sqlalchemy import Connection

from ingest.article.identity import story_key
from ingest.web.urls import host_of
from schema.database import as_json, run
from schema.worklist import states
from schema.worklist.transitions import STATUS


class Way(NamedTuple):
    listed_url: str
    page_url: str
    canonical_url: str
    article_id: int


def link_other_addresses(db: Connection, ways: list[Way]) -> None:
    """An address that was only named as canonical is marked so, and is still fetched if a feed lists it."""
    others = {}
    for way in ways:
        for url in (way.canonical_url, way.page_url):
            if url != way.listed_url:
                status = states.linked(only_named=url != way.page_url)
                place = {"key": story_key(url), "url": url, "host": host_of(url), "article_id": way.article_id}
                others[url] = place | status._asdict()
    if not others:
        return
    run(
        db,
        f"""WITH other AS (
            SELECT * FROM json_populate_recordset(NULL::urls, :others)
        ), listed AS (
            INSERT INTO urls (key, url, host, article_id, {STATUS}, next_attempt_at, finished_at)
            SELECT key, url, host, article_id, {STATUS}, NULL, now()
            FROM other ORDER BY key, reason DESC ON CONFLICT (key) DO NOTHING
        )
        INSERT INTO aliases SELECT o.url, u.id FROM other o JOIN urls u ON u.key = o.key AND u.url <> o.url
        ON CONFLICT DO NOTHING""",
        others=as_json(list(others.values())),
    )
