"""The kept HTML, from which articles can be split again without the network."""

from collections.abc import Mapping
from typing import NamedTuple

from isal import igzip
from sqlalchemy import Connection

from ingest.web.page import Page
from schema.database import rows, run_each


class Packed(NamedTuple):
    url: str
    content_type: str
    html: bytes


def pack(page: Page) -> Packed:
    return Packed(page.url, page.content_type, page.gzipped or igzip.compress(page.body, 1))


def keep(db: Connection, by_url_id: Mapping[int, Packed]) -> None:
    run_each(
        db,
        """INSERT INTO pages VALUES (:id, :url, :content_type, :html) ON CONFLICT (url_id) DO UPDATE
        SET url = excluded.url, content_type = excluded.content_type, html = excluded.html, fetched_at = now()""",
        [{"id": url_id, **page._asdict()} for url_id, page in by_url_id.items()],
    )


def load(db: Connection, requested: Mapping[int, str]) -> dict[int, Page]:
    """Return the kept pages of addresses, which are given by id."""
    if not requested:
        return {}
    kept = rows(db, "SELECT url_id, url, content_type, html FROM pages WHERE url_id = ANY (:ids)", ids=list(requested))
    return {
        url_id: Page(igzip.decompress(html), url, content_type, requested[url_id] if requested[url_id] != url else "")
        for url_id, url, content_type, html in kept
    }
