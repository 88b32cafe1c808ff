"""A user's file as a stream of bytes or of lines, gzipped or not."""

import gzip
import io
import json
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from ingest.errors import InputError
from ingest.sources.record import MAX_RECORD_BYTES, TOO_LARGE

HEAD_BYTES = 64 * 1024


def name_of(path: Path) -> str:
    return "standard input" if path == Path("-") else str(path).encode(errors="replace").decode()


@contextmanager
def opened(path: Path) -> Iterator[io.BufferedReader]:
    """Open a file, or standard input for `-`. A failure to open or read it becomes an InputError."""
    name = name_of(path)
    try:
        with ExitStack() as stack:
            file = io.FileIO(sys.stdin.fileno(), closefd=False) if path == Path("-") else io.FileIO(path)
            stream: io.BufferedReader[Any] = stack.enter_context(io.BufferedReader(file, HEAD_BYTES))
            if stream.peek().startswith(b"\x1f\x8b"):
                stream = stack.enter_context(io.BufferedReader(_Unpacked(stream), HEAD_BYTES))
            yield stream
    except EOFError, zlib.error, gzip.BadGzipFile:
        raise InputError(f"{name}: the gzip data is damaged or cut short") from None
    except UnicodeError:
        raise InputError(f"{name}: the text is damaged or cut short; save it as UTF-8") from None
    except OSError as error:
        raise InputError(f"{name}: {error.strerror or error}") from None


class _Unpacked(io.RawIOBase):
    """Gives out what it has before it reads on, so that damage costs only what follows it."""

    def __init__(self, stream: io.BufferedReader) -> None:
        self._file = gzip.GzipFile(fileobj=stream)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        return self._file.readinto1(buffer)


def head_of(stream: io.BufferedReader) -> str:
    """Return the start of the text without using it up."""
    head = stream.peek()
    return head.decode(json.detect_encoding(head), "replace").lstrip("\ufeff \t\r\n")


def whole(stream: io.BufferedReader, name: str) -> bytes:
    data = stream.read(MAX_RECORD_BYTES + 1)
    if len(data) > MAX_RECORD_BYTES:
        raise InputError(f"{name}: the file is {TOO_LARGE}")
    if not data.strip():
        raise InputError(f"{name}: the file is empty")
    return data


def lines_of(stream: io.BufferedReader, name: str) -> Iterator[tuple[str, str | InputError]]:
    """Yield the place and the text of each line that is not blank."""
    with io.TextIOWrapper(stream, json.detect_encoding(stream.peek()), "surrogateescape") as text:
        for number, line in enumerate(iter(lambda: text.readline(MAX_RECORD_BYTES), ""), 1):
            place = f"{name}:{number}"
            if len(line) == MAX_RECORD_BYTES and not line.endswith("\n"):
                while (rest := text.readline(HEAD_BYTES)) and not rest.endswith("\n"):
                    pass
                yield place, InputError(f"{place}: the line is {TOO_LARGE}")
            # Files that were joined with cat have a byte order mark in mid-stream.
            elif line := line.strip().lstrip("\ufeff"):
                yield place, line if is_text(line) else InputError(f"{place}: not UTF-8; save the file as UTF-8")


def is_text(line: str) -> bool:
    try:
        line.encode()
    except UnicodeEncodeError:
        return False
    return True
