"""Reading a response's body a piece at a time, unpacked and within a limit of size."""

import zlib
from collections.abc import Iterable, Iterator
from typing import IO, Any

import aiohttp
from isal import isal_zlib

from ingest.web.faults import LastingError, PassingError, SkippedError

PIECE_BYTES = 2**18
MAX_KEPT_GZIP_BYTES = 2**18
GZIP_MAGIC = b"\x1f\x8b"
GZIP_WINDOW, ZLIB_WINDOW, RAW_WINDOW = 31, 15, -15
MOST_CODINGS, MOST_GZIP_MEMBERS = 3, 2000
# Any other name is taken for no coding, since servers also put "none" or a charset there.
READ_CODINGS = {"gzip": "gzip", "x-gzip": "gzip", "deflate": "deflate"}
UNREAD_CODINGS = {"br", "zstd", "compress"}


class _Unpacker:
    """Undoes one content coding. Bytes after the end of the stream are ignored, as curl and browsers do."""

    def __init__(self, coding: str, limit: int) -> None:
        self.coding, self._limit = coding, limit
        self._unpacked = self._members = 0
        self.has_trailing_bytes = False
        self._stream: Any = None
        self._waiting = b""

    def unpack(self, chunks: Iterable[bytes]) -> Iterator[bytes]:
        for chunk in chunks:
            if not self.has_trailing_bytes:
                self._waiting += chunk
                yield from self._pieces()

    def finish(self) -> None:
        if self._stream and not self._stream.eof:
            raise PassingError("connection", f"the {self.coding} data is cut short")
        self.has_trailing_bytes |= bool(self._waiting)

    def _pieces(self) -> Iterator[bytes]:
        while (self._stream and not self._stream.eof) or self._begin_stream():
            try:
                piece = self._stream.decompress(self._waiting, PIECE_BYTES)
            except (zlib.error, isal_zlib.error) as error:  # type: ignore[misc]
                raise PassingError("connection", f"the {self.coding} data is damaged: {error}") from None
            self._waiting = self._stream.unused_data if self._stream.eof else self._stream.unconsumed_tail
            if not piece and not self._waiting:
                return
            yield piece
            # An inner coding may swallow any amount without yielding a byte, so each keeps the limit itself.
            self._unpacked += len(piece)
            if self._unpacked > self._limit:
                raise _too_large(self._limit)

    def _begin_stream(self) -> bool:
        """Begin the first stream, or a further member of a gzip file, once its first two bytes are here."""
        if len(self._waiting) < len(GZIP_MAGIC):
            return False
        if self._stream and not (self.coding == "gzip" and self._waiting.startswith(GZIP_MAGIC)):
            self.has_trailing_bytes = True
            return False
        self._members += 1
        if self._members > MOST_GZIP_MEMBERS:
            raise SkippedError("too_large", f"more than {MOST_GZIP_MEMBERS:,} gzip members")
        if self.coding == "gzip":
            self._stream = isal_zlib.decompressobj(GZIP_WINDOW)
        else:  # Servers send `deflate` both with and without zlib's header.
            self._stream = zlib.decompressobj(ZLIB_WINDOW if _is_zlib_header(self._waiting[:2]) else RAW_WINDOW)
        return True


def _is_zlib_header(pair: bytes) -> bool:
    """RFC 1950, section 2.2."""
    return pair[0] & 0x0F == zlib.DEFLATED and int.from_bytes(pair) % 31 == 0


def _too_large(limit: int) -> SkippedError:
    return SkippedError("too_large", f"more than {limit / 1e6:g} MB")


def _unpackers(content_encoding: str, limit: int) -> list[_Unpacker]:
    names = [name.strip() for name in content_encoding.lower().split(",")]
    if UNREAD_CODINGS.intersection(names) or len(names) > MOST_CODINGS:
        raise LastingError("encoding", f"the server sent {content_encoding[:50]!a}, which was not asked for")
    return [_Unpacker(READ_CODINGS[name], limit) for name in reversed(names) if name in READ_CODINGS]


async def read_body(response: aiohttp.ClientResponse, into: IO[bytes], limit: int, *, truncate: bool = False) -> bytes:
    """Write at most `limit` unpacked bytes; a longer body is refused, or cut short if `truncate`.

    A body that came as a small, clean gzip file is also returned in that form.
    """
    if (response.content_length or 0) > limit and not truncate:
        raise _too_large(limit)
    unpackers = _unpackers(",".join(response.headers.getall("Content-Encoding", ())), limit)
    keeps_gzip = [unpacker.coding for unpacker in unpackers] == ["gzip"]
    as_sent, received, room = [], 0, limit
    async for chunk in response.content.iter_any():
        received += len(chunk)
        keeps_gzip &= received <= MAX_KEPT_GZIP_BYTES
        if keeps_gzip:
            as_sent.append(chunk)
        pieces: Iterable[bytes] = [chunk]
        for unpacker in unpackers:
            pieces = unpacker.unpack(pieces)
        for piece in pieces:
            into.write(piece[:room])
            room -= len(piece)
            if room < 0:
                break
        if room < 0 or received > limit:
            if truncate:
                return b""
            raise _too_large(limit)
    for unpacker in unpackers:
        unpacker.finish()
    return b"".join(as_sent) if keeps_gzip and not unpackers[0].has_trailing_bytes else b""
