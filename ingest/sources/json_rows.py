"""JSON objects from JSON Lines, or from one JSON document such as an array."""

import io
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ingest.errors import InputError
from ingest.sources.streams import head_of, lines_of, name_of, opened

Row = dict[str, Any]

MAX_DOCUMENT_BYTES = 256 * 2**20
DOCUMENT_START = re.compile(r"\[\s*(?:\{|\]|\Z)|\{[ \t]*[\r\n]")
BETWEEN_ROWS = re.compile(r"[\s,\[\]]*")
# pandas writes NaN for a missing value.
DECODER = json.JSONDecoder(strict=False, parse_constant=lambda _: None)


def read_rows(path: Path) -> Iterator[tuple[str, Row]]:
    """Yield each object of the file with its place. The first bad one raises InputError."""
    with opened(path) as stream:
        for place, row in rows_of(stream, name_of(path)):
            if isinstance(row, InputError):
                raise row
            yield place, row


def rows_of(stream: io.BufferedReader, name: str) -> Iterator[tuple[str, Row | InputError]]:
    """Yield each object with its place, and an error in the place of each bad one."""
    if DOCUMENT_START.match(head_of(stream)):
        yield from _document(stream, name)
        return
    for place, line in lines_of(stream, name):
        if isinstance(line, InputError):
            yield place, line
            continue
        try:
            yield place, _object(DECODER.decode(line.removesuffix(",")), place)
        except (ValueError, RecursionError) as error:
            yield place, _not_json(error, place)


def row_of_json(data: bytes, place: str) -> Row:
    """Return the one object that the data holds, or raise InputError."""
    try:
        row = _object(DECODER.decode(data.decode(json.detect_encoding(data))), place)
    except UnicodeDecodeError as error:
        raise InputError(f"{place}: not {error.encoding.upper()} at byte {error.start}") from None
    except (ValueError, RecursionError) as error:
        raise _not_json(error, place) from None
    if isinstance(row, InputError):
        raise row
    return row


def _document(stream: io.BufferedReader, name: str) -> Iterator[tuple[str, Row | InputError]]:
    data = stream.read(MAX_DOCUMENT_BYTES + 1)
    if len(data) > MAX_DOCUMENT_BYTES:
        raise InputError(f"{name}: a JSON document may hold {MAX_DOCUMENT_BYTES >> 20} MB; write one object a line")
    text = data.decode(json.detect_encoding(data))
    start, end, line = 0, 0, 1
    while (gap := BETWEEN_ROWS.match(text, end)) and gap.end() < len(text):
        line, start = line + text.count("\n", start, gap.end()), gap.end()
        place = f"{name}:{line}"
        try:
            value, end = DECODER.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            fault = _not_json(error, f"{name}:{getattr(error, 'lineno', line)}")
            raise InputError(f"{fault}; the rest of the file is not read") from None
        yield place, _object(value, place)


def _object(value: object, place: str) -> Row | InputError:
    return value if isinstance(value, dict) else InputError(f'{place}: expected an object, such as {{"body": "..."}}')


def _not_json(error: Exception, place: str) -> InputError:
    if isinstance(error, json.JSONDecodeError):
        return InputError(f"{place}: not JSON ({error.msg.removesuffix(' at')} at column {error.colno})")
    return InputError(f"{place}: the JSON is nested too deeply or holds too long a number")
