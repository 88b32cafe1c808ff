"""Searching the articles, from words and filters as users type them."""

from collections.abc import Generator

from ingest.web.urls import source_of
from schema.search.articles import Order, find, find_all
from schema.search.pages import Page
from schema.search.selection import Search
from worker.operations.filters import language_code, period_of
from worker.servers.connect import database
from worker.settings import Settings

BATCH = 5000


def search_of(
    query: str = "",
    language: str = "",
    source: str = "",
    label: str = "",
    since: str = "",
    until: str = "",
    flag: str = "",
) -> Search:
    """`flag` is what stands before a filter's name in an error, such as two dashes."""
    start, end = period_of(since.strip() or None, until.strip() or None, flag)
    return Search(query.strip(), _language(language.strip(), flag), _source(source.strip()), label.strip(), start, end)


def _language(tag: str, flag: str) -> str:
    """Plain Norwegian is both Bokmål and Nynorsk."""
    return tag.lower() if tag.lower() in ("", "no") else language_code(tag, f"{flag}language")


def _source(name: str) -> str:
    """A host may come as part of an address. Any other name is one that an imported file gave."""
    is_address = "://" in name or name.lower().startswith("www.") or name.endswith("/")
    return (is_address and source_of(name if "://" in name else f"https://{name}")) or name


def pages(settings: Settings, search: Search, order: Order, limit: int | None) -> Generator[Page]:
    """Yield the first `limit` articles, or all, as they were at one moment."""
    with database(settings) as engine, engine.connect().execution_options(isolation_level="REPEATABLE READ") as db:
        if limit is not None and limit <= BATCH:
            yield find(db, search, order, limit)
        else:
            yield from find_all(db, search, order, limit, BATCH)
