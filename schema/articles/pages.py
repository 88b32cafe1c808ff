"""The kept HTML, from which articles can be split again without the network."""

from collections.abc import Mapping
from typing import NamedTuple

from isal import igzip
from sqlalchemy import Connection

from ingest.web.page import Page
from schema.articles import blobs
from schema.database import as_json, rows, run


class Packed(NamedTuple):
    url: str
    content_type: str
    html: bytes
    truncated: bool


def pack(page: Page) -> Packed:
    return Packed(page.url, page.content_type, page.gzipped or igzip.compress(page.body, 1), page.truncated)


def unpack(packed: Packed, requested_url: str) -> Page:
    redirected_from = requested_url if requested_url != packed.url else ""
    body = igzip.decompress(packed.html)
    return Page(body, packed.url, packed.content_type, redirected_from, truncated=packed.truncated)


def keep(db: Connection, by_url_id: Mapping[int, Packed]) -> None:
    if not by_url_id:
        return
    run(
        db,
        f"""INSERT INTO pages (url_id, url, content_type, html, truncated)
        SELECT url_id, url, content_type, blob, truncated
        FROM json_populate_recordset(NULL::pages, :pages) JOIN {blobs.BLOBS} ON id = url_id
        ON CONFLICT (url_id) DO UPDATE SET url = excluded.url, content_type = excluded.content_type,
            html = excluded.html, truncated = excluded.truncated, fetched_at = now()""",
        pages=as_json([page._asdict() | {"url_id": url_id, "html": None} for url_id, page in by_url_id.items()]),
        **blobs.joined({url_id: page.html for url_id, page in by_url_id.items()}),
    )


def load(db: Connection, url_ids: list[int]) -> dict[int, Packed]:
    query = "SELECT url_id, url, content_type, html, truncated FROM pages WHERE url_id = ANY (:ids)"
    return {url_id: Packed(*page) for url_id, *page in rows(db, query, ids=url_ids)} if url_ids else {}
