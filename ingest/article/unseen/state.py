"""Texts in the data from which a page's scripts build it: JSON, strings in code, and HTML that is kept aside."""

import json
import re
from collections.abc import Iterator
from html import unescape
from itertools import islice
from typing import Any, NamedTuple

from w3lib.encoding import html_encoding

from ingest.article import roles
from ingest.article.markup import Markup
from ingest.article.unseen.rich_text import BODY_KEYS, TYPE_KEYS, html_of, paragraphs_in
from ingest.article.unseen.scripts import contents
from ingest.text.decoding import decode

MAX_STATE_BYTES = 3_000_000
_MIN_TEXT_CHARS = 200
_MAX_VALUES = 100_000
_MAX_DECODINGS = 500
_MAX_REREADINGS = 8
_MAX_STRING_NESTING = 3
_MIN_TITLE_CHARS = 10
_MAX_KEY_CHARS = 60

_TITLE_KEYS = ("headline", "title", "headlines", "heading", "titel", "tittel", "titre", "titulo")
_JSON = json.JSONDecoder(strict=False)
# Where JSON may start in code: an object, a list of objects or lists, or a long string.
_VALUE_START = re.compile(r"""\{\s*"|\[\s*[\[{]|\["\$"|[(:=,]\s*(?="(?:[^"\\]|\\.){200})""")
_SINGLE_QUOTED = re.compile(r"""[(:=,]\s*(['`])((?>(?:(?!\1)[^\\]|\\.){200,}))\1""")
_HEX_ESCAPE = re.compile(r"\\x([0-9a-fA-F]{2})")
# React's server components come as pieces of one stream, in which a long text is a row that states its length in bytes.
_STREAM_PIECE = re.compile(r'__next_f\.push\(\[1,\s*(?=")')
_TEXT_ROW = re.compile(rb"[0-9a-f]+:T([0-9a-f]+),")
_DATA_ATTRIBUTE = re.compile(rb"""\s(?:data-[\w-]+|props)=(?:"(\{&[^"]{200,}+)"|'(\{"[^']{200,}+)')""")


class Text(NamedTuple):
    paragraphs: list[str]
    title: str
    """The title of the record that holds the text, if it has one."""


def texts_in(markup: Markup, clues: list[bytes]) -> Iterator[Text]:
    """The texts in those sources that have one of the `clues`, which spares reading the others."""
    budget = MAX_STATE_BYTES
    content_type = f"text/html; charset={html_encoding(markup.content_type, markup.body)}"
    for is_html, source in _sources(markup.body):
        if not _MIN_TEXT_CHARS <= len(source) <= budget or not any(clue in source for clue in clues):
            continue
        budget -= len(source)
        text = decode(source, content_type)
        yield from _walk([text] if is_html else [*_values_in(text), *_single_quoted(text)])


def _sources(markup: bytes) -> Iterator[tuple[bool, bytes]]:
    """Each source, and whether it is HTML."""
    stream = []
    for attributes, code in contents(markup):
        if b"__next_f.push" in code:
            stream.append(code)
        elif b"ld+json" not in attributes:
            yield code.lstrip().startswith(b"<"), code
    yield from _stream_rows(b"".join(stream)[:MAX_STATE_BYTES].decode(errors="ignore"))
    for tag in (b"template", b"noscript"):
        yield from ((True, content) for _, content in contents(markup, tag))
    for found in _DATA_ATTRIBUTE.finditer(markup) if b"{&" in markup or b"='{" in markup else ():
        yield False, unescape((found[1] or found[2]).decode(errors="ignore")).encode()


def _stream_rows(code: str) -> Iterator[tuple[bool, bytes]]:
    pieces = (_decoded(code, found.end())[0] for found in islice(_STREAM_PIECE.finditer(code), _MAX_DECODINGS))
    stream = "".join(filter(None, pieces)).encode(errors="ignore")
    at = 0
    while at < len(stream):
        if row := _TEXT_ROW.match(stream, at):
            start, at = row.end(), row.end() + int(row[1], 16)
        else:
            start, at = at, stream.find(b"\n", at) + 1 or len(stream)
        yield bool(row), stream[start:at]


def _decoded(code: str, start: int) -> tuple[Any, int]:
    """The value and where it ends, or None and how far it was read."""
    try:
        return _JSON.raw_decode(code, start)
    except json.JSONDecodeError as error:
        return None, error.pos
    except ValueError, RecursionError:
        return None, len(code)


def _values_in(code: str) -> Iterator[Any]:
    """Of an object that is not JSON as a whole, the parts that are."""
    code = code.replace(":undefined", ":null")
    at, may_reread = 0, _MAX_REREADINGS * len(code)
    for _ in range(_MAX_DECODINGS):
        found = _VALUE_START.search(code, at)
        if not found or may_reread < 0:
            return
        start = found.start() if found[0][0] in "{[" else found.end()
        value, at = _decoded(code, start)
        if value is None:
            may_reread -= at - start
            at = start + 1
        yield value


def _single_quoted(code: str) -> Iterator[Any]:
    for found in _SINGLE_QUOTED.finditer(code) if not code.lstrip().startswith(("{", "[")) else ():
        escaped = _HEX_ESCAPE.sub(r"\\u00\1", found[2]).replace("\\'", "'").replace('\\"', '"').replace('"', '\\"')
        yield _decoded(f'"{escaped}"', 0)[0]


def _walk(values: list[Any]) -> Iterator[Text]:
    """Each value waits with its key, the title of its record, and how many strings it was encoded in."""
    waiting = [("", value, "", 0) for value in values]
    for _ in range(_MAX_VALUES):
        if not waiting:
            return
        key, value, title, nesting = waiting.pop()
        if isinstance(value, dict):
            title = _title_of(value) or title
            fields = ((name, inner) for name, inner in value.items() if _may_hold_text(inner))
            waiting += [(name, inner, title, nesting) for name, inner in fields if not (title and _is_aside(name))]
        elif isinstance(value, str) and value.lstrip().startswith(('{"', "[{", '["')):
            if nesting < _MAX_STRING_NESTING:
                waiting.append((key, _decoded(value.lstrip(), 0)[0], title, nesting + 1))
        elif isinstance(value, str):
            yield Text(paragraphs_in(value), title)
        elif isinstance(value, list):
            if _may_be_body(key, value) and len(html := html_of(value)) >= _MIN_TEXT_CHARS:
                yield Text(paragraphs_in(html), title)
            waiting += [(key, inner, title, nesting) for inner in value if _may_hold_text(inner)]


def _may_hold_text(value: Any) -> bool:
    kind = type(value)
    return len(value) >= _MIN_TEXT_CHARS if kind is str else (kind is dict or kind is list) and len(value) > 0


def _title_of(record: dict[str, Any]) -> str:
    for key in _TITLE_KEYS:
        title = record.get(key)
        if isinstance(title, dict):  # As in {"rendered": …} and {"basic": …}.
            title = next((inner for inner in title.values() if isinstance(inner, str) and inner), "")
        if isinstance(title, str) and len(title) >= _MIN_TITLE_CHARS:
            return unescape(title)
    return ""


def _is_aside(name: str) -> bool:
    """A story's record holds its comments, its writer's biography and related stories too."""
    return bool(roles.role_of_names(name[:_MAX_KEY_CHARS]) & roles.ASIDE)


def _may_be_body(key: str, items: list[Any]) -> bool:
    records = [item for item in items if isinstance(item, dict)]
    if not (BODY_KEYS.search(key) or (records and _is_typed(records[0]))):
        return False
    return not any(_title_of(record) and not _is_typed(record) for record in records)


def _is_typed(record: dict[str, Any]) -> bool:
    return any(key in record for key in TYPE_KEYS)
