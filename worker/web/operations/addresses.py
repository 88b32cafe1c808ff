"""The page of one address: its state and the cause, however old it is."""

import re

from aiohttp import web
from sqlalchemy import Connection

from ingest.web.urls import source_of, url_key
from schema.reports import history
from schema.reports.dashboard import articles, feeds
from worker.web.rendering import page

# A bare name such as Amazon.com is searched for, as it may stand in a story.
ADDRESS = re.compile(r"https?://.+|urn:\S+|(?:[\w-]+\.)+(?:[^\W\d]{2,}|\d+(?=:))(?::\d+)?/\S*", re.IGNORECASE)
FEEDS_SHOWN = 10


def address_in(typed: str) -> str:
    """Return the address that was pasted, without what a mail program puts around it, or nothing for other text."""
    bare = typed.strip("<>\"' ")
    if not ADDRESS.fullmatch(bare):
        return ""
    return bare if bare.lower().startswith(("http://", "https://", "urn:")) else f"https://{bare}"


def view(db: Connection, request: web.Request) -> web.Response:
    return _known(db, request, int(request.match_info["id"]))


def look_up(db: Connection, request: web.Request, url: str) -> web.Response:
    if url_id := history.url_id(db, url):
        return _known(db, request, url_id)
    on_site = feeds.addresses_on_site(db, source_of(url))
    same = [feed_id for feed_id, address in on_site.items() if url_key(address) == url_key(url)]
    shown = feeds.with_ids(db, same or list(on_site)[:FEEDS_SHOWN])
    return page("unlisted", request, url=url, is_feed=bool(same), feeds=shown)


def _known(db: Connection, request: web.Request, url_id: int) -> web.Response:
    if (feed_ids := feeds.that_list(db, url_id)) is None:
        raise web.HTTPNotFound
    facts = history.of_url(db, url_id)
    stored = articles.teasers(db, [facts["article_id"]] if facts["article_id"] else [])
    return page("address", request, address=facts, articles=stored, feeds=feeds.with_ids(db, feed_ids))
