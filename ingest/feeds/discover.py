"""Where a site keeps its feeds."""

import re
from collections.abc import Iterable

from lxml import etree

from ingest.feeds.markup import text_of
from ingest.web.page import Page
from ingest.web.urls import source_of, url_key, web_link

MAX_DECLARED = 20
MAX_LINKED = 8
USUAL_PATHS = ("/feed", "/rss", "/feed.xml", "/rss.xml", "/atom.xml", "/index.xml", "/news-sitemap.xml")

# Best first. Plain application/json is left out: on most sites it names an API.
FEED_TYPES = (
    ("application/rss+xml", "application/atom+xml"),
    ("application/rdf+xml", "application/feed+json"),
    ("application/xml", "text/xml"),
)
TYPE_RANKS = {name: rank for rank, names in enumerate(FEED_TYPES) for name in names}
COMMENTS = re.compile(
    r"[/=]comments?(?:[/.?&_-](?:feed|rss|atom|default|xml)|/?$)|/feeds?/comments"
    r"|\bcomments? (?:feed|on|for|rss)\b|kommentar-?(?:feed|strøm|flöde)|flux des commentaires|feed de los comentarios",
    re.IGNORECASE,
)
FEED_LIKE = re.compile(r"(?<![a-z])(?:rss|rss2|atom|feeds?|rssfeeds?|feedburner)(?![a-z])", re.IGNORECASE)


def feed_candidates(page: Page) -> tuple[list[str], list[str]]:
    """Return the feeds that the page declares, best first, and addresses to try when it declares none."""
    parser = etree.HTMLParser(encoding="utf-8")
    parser.feed(text_of(page.body, page.content_type).encode(errors="ignore") or b" ")
    root = parser.close()
    elements = [] if root is None else list(root.iter("base", "link", "a"))
    base = next((web_link(tag.get("href", ""), page.url) for tag in elements if tag.tag == "base"), "") or page.url

    declared: list[tuple[int, str]] = []
    linked: list[str] = []
    for element in elements:
        href, label = element.get("href", ""), element.get("title") or element.text or ""
        rels = element.get("rel", "").lower().split()
        rank = TYPE_RANKS.get(element.get("type", "").partition(";")[0].strip().lower(), 1 if "feed" in rels else None)
        if COMMENTS.search(href) or COMMENTS.search(label):
            continue
        if rank is not None and (not rels or {"alternate", "feed"}.intersection(rels)):
            declared.append((rank, web_link(href, base)))
        elif element.tag == "a" and (FEED_LIKE.search(href) or label.strip().lower() in ("rss", "rss feed", "atom")):
            linked.append(web_link(href, base))

    declared.sort(key=lambda pair: pair[0])
    # A headline may hold the word "feed" too, so the site's own short addresses come first.
    linked.sort(key=lambda link: (source_of(link) != source_of(page.url), len(link)))
    guesses = [*_distinct(linked)[:MAX_LINKED], *(web_link(path, page.url) for path in USUAL_PATHS)]
    return _distinct(link for _, link in declared)[:MAX_DECLARED], _distinct(guesses)


def _distinct(links: Iterable[str]) -> list[str]:
    firsts: dict[str, str] = {}
    for link in filter(None, links):
        firsts.setdefault(url_key(link), link)
    return list(firsts.values())
