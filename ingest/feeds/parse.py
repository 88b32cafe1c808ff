"""Any feed, known by its content, into one kind of entry. Nothing here touches the network or the disk."""

from ingest.errors import NotFeedError
from ingest.feeds.entry import Feed
from ingest.feeds.fields import to_feed
from ingest.feeds.json_feed import read_json_feed
from ingest.feeds.markup import from_root, text_of, tree_of
from ingest.feeds.sitemap import read_sitemap
from ingest.feeds.well_formed import read_tree
from ingest.web.page import Page

OTHER_DOCUMENTS = {
    "html": "this is a web page",
    "body": "this is a web page",
    "opml": "this is an OPML list of feeds; add them with `newsrake feeds import`",
    "": "this is not RSS, Atom, JSON Feed or a sitemap",
}


def parse_feed(page: Page) -> Feed:
    """Return the entries in document order, or raise NotFeedError."""
    text = text_of(page.body, page.content_type).lstrip("\ufeff \t\r\n")
    if not text:
        raise NotFeedError("not_a_feed", "the document is empty")
    if text.startswith("{"):
        return to_feed(read_json_feed(text), page.url)
    root, xml = from_root(text)
    if root in OTHER_DOCUMENTS:
        raise NotFeedError("not_a_feed", OTHER_DOCUMENTS[root])
    if root == "urlset":
        return to_feed(read_sitemap(xml), page.url)
    if root == "sitemapindex":
        return _index(to_feed(read_sitemap(xml), page.url))
    if (tree := tree_of(xml)) is not None:
        return to_feed(read_tree(tree), page.url)

    from ingest.feeds.ill_formed import read_leniently

    feed = to_feed(read_leniently(xml), page.url)
    if not feed.entries and not feed.title:
        raise NotFeedError("not_a_feed", "the XML is broken or cut short before its first entry")
    return feed


def _index(listing: Feed) -> Feed:
    children = sorted(listing.entries, key=lambda child: -child.updated.timestamp() if child.updated else 0)
    return Feed(entries=(), children=tuple(children))
