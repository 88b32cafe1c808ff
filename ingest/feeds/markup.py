"""From a downloaded body to XML that a parser can be trusted with."""

import gzip
import html
import io
import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from html.entities import html5
from itertools import chain
from typing import Any

from lxml import etree

from ingest.errors import NotFeedError
from ingest.text.clean import clean
from ingest.text.decoding import decode

MAX_BYTES = 50 * 2**20  # The sitemap protocol's own limit.
PIECE_LENGTH = 2**16
# Without `huge_tree`, one entry of over 10 MB would make the whole document ill-formed.
PARSER_OPTIONS: dict[str, Any] = {
    "resolve_entities": False,
    "no_network": True,
    "remove_comments": True,
    "remove_pis": True,
    "huge_tree": True,
}

# The first element. Starting there drops the declaration, stray warnings and any DTD, and with it every entity.
FIRST_ELEMENT = re.compile(
    r"<!--.*?(?:-->|\Z)|<!ENTITY(?>(?:[^>\"']+|\"[^\"]*\"|'[^']*')*)"
    r"|<(?:[\w.-]{1,40}:)?(rss|feed|rdf|channel|urlset|sitemapindex|opml|html|body)(?=[\s>/])",
    re.IGNORECASE | re.DOTALL,
)
NESTED_ENTITY = re.compile(r"&(?!amp;|lt;|gt;|quot;|apos;)[^\W\d][\w.-]{0,99};")
CDATA_OR_FAULT = re.compile(
    r"<!\[CDATA\[.*?(?:\]\]>|\Z)|<!--.*?(?:-->|\Z)"
    r"|&(?!(?:amp|lt|gt|quot|apos);)(?:#?\w{1,32};)?|<(?![A-Za-z_/])",
    re.DOTALL,
)


def text_of(body: bytes, content_type: str = "") -> str:
    """Return the body as text, unpacked if it is gzipped."""
    if body.startswith(b"\x1f\x8b"):
        try:
            body = gzip.GzipFile(fileobj=io.BytesIO(body)).read(MAX_BYTES + 1)
        except OSError, EOFError, zlib.error:
            raise NotFeedError("not_a_feed", "the gzip data is damaged or cut short") from None
    if len(body) > MAX_BYTES:
        raise NotFeedError("not_a_feed", f"the document is larger than {MAX_BYTES >> 20} MB")
    return decode(body, content_type)


def from_root(text: str) -> tuple[str, str]:
    """Return the lower-case name of the document's root, if it is a known one, and the text from there on."""
    for found in FIRST_ELEMENT.finditer(text):
        if found[1]:
            return found[1].lower(), text[found.start() :]
        if found[0][:8].upper() == "<!ENTITY" and NESTED_ENTITY.search(found[0]):
            raise NotFeedError("entity_expansion", "its DTD builds entities from entities, as an XML bomb does")
    return "", text


def mend(xml: str) -> str:
    """Escape bare & and <, and spell out HTML's entities, so that `?id=7&copy=2` is not read as ©."""
    return CDATA_OR_FAULT.sub(_mended, clean(xml))


def tree_of(xml: str) -> etree._Element | None:
    """Return the root, or None if the XML is ill-formed or nested deeper than libxml2's 2,048 levels."""
    parser = etree.XMLParser(**PARSER_OPTIONS)
    try:
        for piece in pieces_of(xml):
            parser.feed(piece.encode(errors="ignore"))
        root: etree._Element = parser.close()
    except etree.XMLSyntaxError as error:
        if error.code == etree.ErrorTypes.ERR_NO_MEMORY:
            raise MemoryError from None
        return None
    return root


def elements_of(pieces: Iterable[str], names: Sequence[str], recover: bool) -> Iterator[etree._Element]:
    """Yield the elements with these names, each emptied after its turn. Raise XMLSyntaxError unless `recover`."""
    parser = etree.XMLPullParser(tag=[f"{{*}}{name}" for name in names], recover=recover, **PARSER_OPTIONS)
    for piece in chain(pieces, [None]):
        if piece is None:
            parser.close()
        else:
            parser.feed(piece.encode(errors="ignore"))
        for _, element in parser.read_events():
            yield element
            element.clear()


def pieces_of(xml: str, cut_before: str = "") -> Iterator[str]:
    """Yield the text a piece at a time, which spares further copies of the whole."""
    start = 0
    while (end := xml.find(cut_before, start + PIECE_LENGTH)) >= 0:
        yield xml[start:end]
        start = end
    yield xml[start:]


def local_name(element: etree._Element) -> str:
    return str(element.tag).rpartition("}")[2].rpartition(":")[2].lower()


def _mended(found: re.Match[str]) -> str:
    fault = found[0]
    if len(fault) > 1 and fault.startswith("<"):
        return fault
    if fault.startswith("&#") or fault[1:] in html5:
        return html.escape(clean(html.unescape(fault)))
    return html.escape(fault)
