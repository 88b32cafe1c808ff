"""Pages and feeds, as the publishers write them."""

import json
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from html import escape
from typing import NamedTuple

from benchmarks.bad_week.prose import Text

# The service reads the real clock, so the whole week must look like recent news to it.
WEEK_BEGINS = datetime.now(UTC).replace(microsecond=0) - timedelta(days=6.5)


class Item(NamedTuple):
    link: str
    guid: str
    title: str
    published: float | None
    updated: float | None
    summary: str
    content: str
    odd_date: str


def moment(at: float) -> datetime:
    return WEEK_BEGINS + timedelta(seconds=int(at))


def paragraphs(text: Text) -> str:
    return "".join(f"<p>{escape(paragraph)}</p>" for paragraph in text.paragraphs)


def page(text: Text, language: str, published: float | None = None, canonical: str = "") -> str:
    head = f'<link rel="canonical" href="{canonical}">' if canonical else ""
    if published is not None:
        head += f'<meta property="article:published_time" content="{moment(published).isoformat()}">'
    title = escape(text.title)
    return (
        f'<!doctype html><html lang="{language}"><head><meta charset="utf-8"><title>{title}</title>{head}</head><body>'
        f'<nav><a href="/">Home</a></nav><main><article><h1>{title}</h1>{paragraphs(text)}</article></main>'
        '<footer><a href="/about">About us</a></footer></body></html>'
    )


def _element(name: str, content: str) -> str:
    return f"<{name}>{escape(content)}</{name}>" if content else ""


def _iso(at: float | None) -> str:
    return "" if at is None else moment(at).isoformat()


def rss(items: list[Item]) -> str:
    """RSS has no time of update, so a revision moves `pubDate`."""
    entries = "".join(
        f"<item>{_element('title', item.title)}{_element('link', item.link)}"
        f'<guid isPermaLink="false">{item.guid}</guid>'
        f"{_element('pubDate', item.odd_date or format_datetime(moment(item.updated or 0)))}"
        f"{_element('description', item.summary)}{_element('content:encoded', item.content)}</item>"
        for item in items
    )
    space = 'xmlns:content="http://purl.org/rss/1.0/modules/content/"'
    return f'<?xml version="1.0"?><rss version="2.0" {space}><channel><title>News</title>{entries}</channel></rss>'


def atom(items: list[Item]) -> str:
    entries = "".join(
        f'<entry>{_element("title", item.title)}<link href="{escape(item.link)}"/><id>{item.guid}</id>'
        f"{_element('published', item.odd_date or _iso(item.published))}{_element('updated', _iso(item.updated))}"
        + f'<summary type="html">{escape(item.summary)}</summary>' * bool(item.summary)
        + f'<content type="html">{escape(item.content)}</content>' * bool(item.content)
        + "</entry>"
        for item in items
    )
    return f'<?xml version="1.0"?><feed xmlns="http://www.w3.org/2005/Atom"><title>News</title>{entries}</feed>'


def json_feed(items: list[Item]) -> str:
    entries = [
        {
            "id": item.guid,
            "url": item.link,
            "title": item.title,
            "date_published": item.odd_date or _iso(item.published),
            "date_modified": _iso(item.updated),
            "content_html": item.content or item.summary,
        }
        for item in items
    ]
    return json.dumps({"version": "https://jsonfeed.org/version/1.1", "title": "News", "items": entries})


def sitemap(items: list[Item]) -> str:
    """It has no titles, so it says nothing of what a page should hold."""
    entries = "".join(
        f"<url>{_element('loc', item.link)}{_element('lastmod', _iso(item.updated))}</url>" for item in items
    )
    return f'<?xml version="1.0"?><urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</urlset>'


FEED_FORMATS = {"rss": rss, "atom": atom, "json": json_feed, "sitemap": sitemap}
