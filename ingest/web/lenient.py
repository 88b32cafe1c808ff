"""Responses that curl and browsers read, made acceptable to aiohttp's stricter parser.

aiohttp drops a whole response for one odd header line, or for stray bytes that arrive together with its head.
So the head is gathered, tidied and handed over by itself.
"""

import asyncio
import re
from typing import Any

import aiohttp

# curl's limits.
MAX_HEAD_BYTES, MAX_HEADERS = 300 * 2**10, 5000

HEAD_END = re.compile(rb"\n\r?\n")
INTERIM = re.compile(rb"HTTP/\S+ +1\d\d")
BAD_LINE = re.compile(rb"\n(?![\w!#$%&'*+.^`|~-]+:|[ \t]|\r?\n|\Z)[^\n]*")
CONTENT_LENGTH = re.compile(rb"\ncontent-length:([^\n]*)", re.IGNORECASE)
CHUNKED = re.compile(rb"\ntransfer-encoding:[^\n]*chunked", re.IGNORECASE)


def tidy_head(head: bytes) -> bytes:
    """Drop lines that are no headers, and lengths that are repeated or that chunks overrule."""
    head = BAD_LINE.sub(b"", head)
    lengths = [length.strip() for length in CONTENT_LENGTH.findall(head)]
    if lengths and CHUNKED.search(head):
        return CONTENT_LENGTH.sub(b"", head)
    if len(lengths) > 1 and len(set(lengths)) == 1:
        return CONTENT_LENGTH.sub(b"", head, count=len(lengths) - 1)
    return head


class _HeadFirst(asyncio.Protocol):
    """Stands between a connection and aiohttp's own protocol, for one response."""

    def __init__(self, inner: Any, transport: asyncio.Transport) -> None:
        self._inner, self._transport = inner, transport
        self._head: bytearray | None = bytearray()
        self._room = MAX_HEAD_BYTES

    def data_received(self, data: bytes) -> None:
        while self._head is not None:
            searched = max(len(self._head) - 2, 0)
            self._head += data
            end = HEAD_END.search(self._head, searched)
            if (end.end() if end else len(self._head)) > self._room:
                self._inner.set_exception(aiohttp.ClientError(f"its headers are over {MAX_HEAD_BYTES >> 10} kB"))
                self._transport.abort()
                return
            if not end:
                return
            head, data = bytes(self._head[: end.end()]), bytes(self._head[end.end() :])
            self._room -= len(head)
            self._head = bytearray() if INTERIM.match(head) else None
            self._inner.data_received(tidy_head(head))
        if data:
            self._inner.data_received(data)

    def eof_received(self) -> bool | None:
        keep_open: bool | None = self._inner.eof_received()
        return keep_open

    def connection_lost(self, exc: Exception | None) -> None:
        self._inner.connection_lost(exc)

    def pause_writing(self) -> None:
        self._inner.pause_writing()

    def resume_writing(self) -> None:
        self._inner.resume_writing()


class LenientConnector(aiohttp.TCPConnector):
    async def connect(self, *arguments: Any, **named: Any) -> aiohttp.connector.Connection:
        connection = await super().connect(*arguments, **named)
        if transport := connection.transport:
            transport.set_protocol(_HeadFirst(connection.protocol, transport))
        return connection
