"""The web pages in a WARC archive."""

import io
import zlib
from collections.abc import Iterator
from typing import Any

from warcio.bufferedreaders import BufferedReader
from warcio.exceptions import ArchiveLoadFailed
from warcio.recordloader import ArcWarcRecordLoader
from warcio.statusandheaders import StatusAndHeadersParserException

from ingest.sources.record import MAX_RECORD_BYTES, TOO_LARGE, Record, bad_record
from ingest.sources.streams import HEAD_BYTES
from ingest.times.parse import parse_time
from ingest.web.page import Page
from ingest.web.urls import web_link


def read_warc(stream: io.BufferedReader, name: str) -> Iterator[Record]:
    """Yield each HTML page that was answered with 200.

    warcio's own iterator gives up at the first damaged record; this one looks for the next record's first line.
    """
    loader, number, lost = ArcWarcRecordLoader(verify_http=False), 0, False
    while line := stream.readline(HEAD_BYTES):
        if not line.startswith((b"WARC/1.", b"WARC/0.")):
            if line.strip() and not lost:
                lost = True
                yield bad_record(f"{name}: after record {number}", "damaged data, skipped up to the next record")
            continue
        number, lost = number + 1, False
        place = f"{name}: record {number}"
        try:
            archived = loader.parse_record_stream(stream, line, known_format="warc")
            if archived.length is None:
                raise ValueError("it has no Content-Length")
            page = _page(archived)
            while archived.raw_stream.read(HEAD_BYTES):
                pass
            if archived.raw_stream.limit:
                raise ValueError("the file ends inside it")
        except (ArchiveLoadFailed, StatusAndHeadersParserException, AttributeError, ValueError, zlib.error) as error:
            lost = True
            yield bad_record(place, f"the record cannot be read: {str(error)[:200]}")
            continue
        if isinstance(page, Page):
            yield Record(place, page.url, page)
        elif page:
            yield bad_record(place, page)


def _page(archived: Any) -> Page | str | None:
    """Return the page, or why it cannot be had, or None for a record that holds no page."""
    headers = archived.http_headers
    if archived.rec_type != "response" or not headers or headers.get_statuscode() != "200":
        return None
    content_type = headers.get_header("Content-Type") or ""
    if content_type and "html" not in content_type.lower():
        return None
    url = web_link(archived.rec_headers.get_header("WARC-Target-URI") or "")
    if not url:
        return "the page has no web address"
    encoding = (headers.get_header("Content-Encoding") or "").strip().lower()
    if encoding in ("br", "zstd", "compress") and encoding not in BufferedReader.get_supported_decompressors():
        return f"{url} is compressed with {encoding}, which cannot be read"
    body = archived.content_stream().read(MAX_RECORD_BYTES + 1)
    if len(body) > MAX_RECORD_BYTES:
        return f"{url} is {TOO_LARGE}"
    captured = parse_time(archived.rec_headers.get_header("WARC-Date") or "")
    truncated = archived.rec_headers.get_header("WARC-Truncated") is not None
    return Page(body, url, content_type, first_seen=captured, truncated=truncated)
