"""A search as an Atom feed."""

import re
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any
from uuid import UUID, uuid5

from aiohttp import web
from lxml import etree
from lxml.builder import ElementMaker
from sqlalchemy import Connection

from schema.reports.dashboard import corpora, trends
from schema.search.articles import find
from worker.web.news import filters
from worker.web.rendering import href

ENTRIES = 50
ATOM = "http://www.w3.org/2005/Atom"
XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")

E = ElementMaker(namespace=ATOM, nsmap={None: ATOM})


def view(db: Connection, request: web.Request) -> web.Response:
    """The dashboard's own addresses are relative, since behind a proxy it does not know its name."""
    search = filters.search_in(request, filters.period_in(request, "all"))
    found = find(db, search, "newest", limit=ENTRIES).rows
    installation = corpora.installation(db)
    tag = trends.tag_of(db, search.key) if search.key else ""
    subject = ", ".join(filter(None, [search.query, tag, search.source, search.label, search.language]))
    feed = E.feed(
        E.id(uuid5(installation, request.rel_url.raw_query_string).urn),
        E.title(_legal(f"newsrake: {subject or 'all articles'}")),
        E.updated(_time(max((row["stored_at"] for row in found), default=datetime.now(UTC)))),
        E.author(E.name("newsrake")),
        E.link(rel="self", type="application/atom+xml", href=str(request.rel_url)),
        E.link(rel="alternate", type="text/html", href=str(request.rel_url.with_path("/search", keep_query=True))),
        *(_entry(row, installation) for row in found),
    )
    body = etree.tostring(feed, xml_declaration=True, encoding="utf-8", pretty_print=True)
    return web.Response(body=body, content_type="application/atom+xml", charset="utf-8")


def _entry(article: Mapping[str, Any], installation: UUID) -> etree._Element:
    own_page = f"/articles/{article['id']}"
    entry: etree._Element = E.entry(
        {XML_LANG: _legal(article["language"])},
        E.id(uuid5(installation, own_page).urn),
        E.title(_legal(article["title"] or "Untitled")),
        E.link(rel="alternate", href=href(_legal(article["url"])) or own_page),
        E.link(rel="related", href=own_page),
        E.updated(_time(article["updated_at"] or article["dated_at"])),
        *(E.category(term=_legal(tag)) for tag in article["tags"]),
    )
    if article["published_at"]:
        entry.append(E.published(_time(article["published_at"])))
    if article["source"]:
        entry.append(E.author(E.name(_legal(article["source"]))))
    if article["lead"]:
        entry.append(E.summary(_legal(article["lead"])))
    return entry


def _legal(text: str) -> str:
    return NOT_IN_XML.sub(" ", text)


def _time(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="seconds")
