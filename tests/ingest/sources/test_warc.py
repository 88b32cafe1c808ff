import gzip
from datetime import UTC, datetime

import pytest

from ingest.sources.read import read_sources
from ingest.sources.record import MAX_RECORD_BYTES
from ingest.web.page import Page

HTML = "text/html; charset=koi8-r"


def archived(name, body=b"<p>Pier", status="200 OK", headers=f"Content-Type: {HTML}", kind="response"):
    block = f"HTTP/1.1 {status}\r\n{headers}\r\n\r\n".encode() + body
    head = f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Target-URI: <https://example.com/{name}>\r\n"
    return f"{head}Content-Length: {len(block)}\r\n\r\n".encode() + block + b"\r\n\r\n"


def read(tmp_path, data):
    (tmp_path / "a.warc").write_bytes(data)
    return [record.item for record in read_sources([tmp_path / "a.warc"])]


def page(name):
    return Page(b"<p>Pier", f"https://example.com/{name}", HTML)


@pytest.mark.parametrize(
    "pack",
    [b"".join, lambda records: b"".join(map(gzip.compress, records)), lambda records: gzip.compress(b"".join(records))],
    ids=["plain", "by record", "whole"],
)
def test_only_pages_that_were_answered_are_read(tmp_path, pack):
    packed = gzip.compress(b"<p>Pier")
    chunked = b"%x\r\n%b\r\n0\r\n\r\n" % (len(packed), packed)
    records = [
        archived("about", kind="metadata"),
        archived("pier"),
        archived("gone", status="404 Not Found"),
        archived("photo", headers="Content-Type: image/png"),
        archived(
            "ferry", chunked, headers=f"Content-Type: {HTML}\r\nContent-Encoding: gzip\r\nTransfer-Encoding: chunked"
        ),
    ]
    assert read(tmp_path, pack(records)) == [page("pier"), page("ferry")]


@pytest.mark.parametrize(
    ("bad", "why"),
    [
        (b"noise\r\nmore noise\r\n", "after record 1: damaged"),
        (archived("x").replace(b"Content-Length", b"Length"), "record 2: the record cannot be read"),
        (archived("x", headers="Content-Encoding: zstd"), "record 2: https://example.com/x is compressed with zstd"),
        (archived("x", gzip.compress(b" " * (MAX_RECORD_BYTES + 1)), headers="Content-Encoding: gzip"), "larger than"),
    ],
    ids=range(4),
)
def test_a_bad_record_costs_only_itself(tmp_path, bad, why):
    first, error, last = read(tmp_path, archived("pier") + bad + archived("ferry"))
    assert (first, last) == (page("pier"), page("ferry"))
    assert why in str(error)


@pytest.mark.parametrize(
    ("fields", "first_seen", "truncated"),
    [
        ("WARC-Date: 2017-03-06T04:03:53Z", datetime(2017, 3, 6, 4, 3, 53, tzinfo=UTC), False),
        (
            "warc-date: 2021-01-02T03:04:05Z\r\nwarc-truncated: time",
            datetime(2021, 1, 2, 3, 4, 5, tzinfo=UTC),
            True,
        ),
        ("WARC-Date: unknown\r\nWARC-Truncated: disconnect", None, True),
    ],
)
def test_the_time_of_capture_and_truncation_are_read(tmp_path, fields, first_seen, truncated):
    (found,) = read(tmp_path, archived("pier").replace(b"WARC-Type", f"{fields}\r\nWARC-Type".encode()))
    assert (found.body, found.first_seen, found.truncated) == (b"<p>Pier", first_seen, truncated)


def test_half_a_page_is_reported_and_not_read(tmp_path):
    first, error = read(tmp_path, archived("pier") + archived("ferry")[:-8])
    assert first == page("pier")
    assert "record 2: the record cannot be read: the file ends inside it" in str(error)
