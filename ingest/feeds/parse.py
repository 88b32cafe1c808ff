"""Any feed, known by its content, into one kind of entry. Nothing here touches the network or the disk."""

from ingest.errors import NotFeedError
from ingest.feeds.entry import Feed
from ingest.feeds.fields import Watch, to_feed
from ingest.feeds.json_feed import read_json_feed
from ingest.feeds.markup import from_root, text_of, tree_of
from ingest.feeds.sitemap import read_sitemap
from ingest.feeds.sitemap_index import as_index
from ingest.feeds.well_formed import read_tree
from ingest.web.page import Page

OTHER_DOCUMENTS = {
    "html": "this is a web page",
    "body": "this is a web page",
    "opml": "this is an OPML list of feeds; add them with `newsrake feeds import`",
    "": "this is not RSS, Atom, JSON Feed or a sitemap",
}


def parse_feed(page: Page, watch: Watch | None = None) -> Feed:
    """Return the entries in document order, or raise NotFeedError."""
    root, text = _root_and_text(page)
    if root == "json":
        return to_feed(read_json_feed(text), page.url, watch)
    if root == "urlset":
        return to_feed(read_sitemap(text), page.url, watch)
    if root == "sitemapindex":
        return as_index(to_feed(read_sitemap(text), page.url, watch))
    if (tree := tree_of(text)) is not None:
        del text
        return to_feed(read_tree(tree), page.url, watch)

    from ingest.feeds.ill_formed import read_leniently

    feed = to_feed(read_leniently(text), page.url, watch)
    if not feed.entries and not feed.title:
        raise NotFeedError("not_a_feed", "the XML is broken or cut short before its first entry")
    return feed


def _root_and_text(page: Page) -> tuple[str, str]:
    text = text_of(page.body, page.content_type).lstrip("\ufeff \t\r\n")
    if not text:
        raise NotFeedError("not_a_feed", "the document is empty")
    if text.startswith("{"):
        return "json", text
    root, xml = from_root(text)
    if root in OTHER_DOCUMENTS:
        raise NotFeedError("not_a_feed", OTHER_DOCUMENTS[root])
    return root, xml
