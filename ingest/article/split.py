"""From a page to an article."""

from ingest.article.model import Article
from ingest.errors import NotArticleError
from ingest.feeds.entry import Entry
from ingest.text.detect import detect_language, load_model
from ingest.web.page import Page

SPLIT_VERSION = 1


def preload() -> None:
    """Load every lazy import and model, so that forked workers share them."""
    import trafilatura  # noqa: F401

    load_model()


def split(page: Page, entry: Entry | None = None) -> Article:
    from trafilatura import bare_extraction
    from trafilatura.settings import Document

    found = bare_extraction(page.body, fast=True, with_metadata=True, include_comments=False)
    if not isinstance(found, Document) or not found.text:
        raise NotArticleError("no_text")
    body = found.text.replace("\n", "\n\n")
    published = entry.published if entry else None
    return Article(found.title or "", found.description or "", body, detect_language(body), page.url, None, published)


def from_entry(entry: Entry) -> Article | None:
    try:
        return split(Page(f"<html><body>{entry.content}</body></html>".encode(), entry.url), entry)
    except NotArticleError:
        return None
