"""From bytes to a tree, within limits."""

import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Callable
from typing import NamedTuple

from lxml import etree

from ingest.article import scan
from ingest.article.trim import trim
from ingest.errors import NotArticleError
from ingest.text.decoding import decode
from ingest.web.page import Page

type Element = etree._Element

MAX_TAGS = 200_000
MAX_DEPTH = 400
MAX_ATTRIBUTES = 2000

_MIN_TAG_BYTES = len("<p>")
_MIN_ATTRIBUTE_BYTES = len(" a")
_OVERSIZED_TAG_BYTES = 100 * MAX_ATTRIBUTES
"""How far into a tag its attributes are counted."""
_UTF8 = "text/html; charset=utf-8"
_SNIFFED_BYTES = 512
_MAX_CONTROL_BYTES = 10
_SHOWN_TYPE_CHARS = 60

_OVERSIZED_TAG = re.compile(
    rb"""<[a-zA-Z]\w*+(?>\s++[\w:.-]++(?:=(?:"[^"]*+"|'[^']*+'|[^\s>]*+))?){%d}""" % (MAX_ATTRIBUTES + 1)
)
_SIGNATURES = {
    b"%PDF-": "a PDF",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
    b"GIF8": "an image",
    b"RIFF": "a media file",
    b"ID3": "a media file",
    b"OggS": "a media file",
    b"PK\x03\x04": "an archive",
    b"\x1f\x8b": "an archive",
    b"{": "JSON",
}
_MEDIA_TYPES = ("image/", "audio/", "video/", "font/", "application/pdf", "application/zip")
_OTHER_XML = ("rss", "feed", "rdf:rdf", "urlset", "sitemapindex", "opml")
_CONTROL_BYTE = re.compile(rb"[\x01-\x08\x0e-\x1a]")


class Markup(NamedTuple):
    """A page in an encoding that leaves ASCII as it is, so that tags can be found and cut before any decoding."""

    body: bytes
    content_type: str

    def in_utf8(self) -> bytes:
        return decode(self.body, self.content_type).encode(errors="ignore")


def markup_of(page: Page) -> Markup:
    """Raises NotArticleError if the page is in another format than HTML."""
    _refuse_other_formats(page)
    markup = Markup(page.body, page.content_type)
    # UTF-16 and ISO 2022 use ASCII's bytes for other letters too.
    if b"\0" in page.body or b"\x1b" in page.body:
        return Markup(markup.in_utf8(), _UTF8)
    return markup


def parse_text(text: str) -> Element:
    return parse(Markup(text.encode(errors="ignore"), _UTF8))


def parse(source: Markup, cut: Callable[[bytes], bytes] = trim) -> Element:
    """`cut` removes what need not be parsed. Raises NotArticleError unless the markup is within the limits."""
    markup = source.body
    if b"<" not in markup:
        if source.in_utf8().strip():
            raise NotArticleError("not_html", "no markup")
        raise NotArticleError("no_text", "an empty page")
    if len(markup) > _MIN_TAG_BYTES * MAX_TAGS and scan.count(markup, b"<", 0, len(markup)) > MAX_TAGS:
        raise NotArticleError("too_complex", f"more than {MAX_TAGS:,} tags")
    markup = cut(markup.replace(b"\0", b"") if b"\0" in markup else markup)
    markup = source._replace(body=markup).in_utf8()
    if _has_too_many_attributes(markup):
        raise NotArticleError("too_complex", f"a tag with more than {MAX_ATTRIBUTES:,} attributes")
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, collect_ids=False, huge_tree=True
    )
    root = etree.fromstring(markup, parser) if markup else None
    # Past its own limit the parser stops, and gives what it has so far.
    if parser.error_log.filter_from_fatals() and "depth" in str(parser.error_log.last_error):
        raise too_deep()
    if root is None:
        raise NotArticleError("no_text", "an empty page")
    if len(root) and len(root[0]) and root[0][0].tag in _OTHER_XML:
        raise NotArticleError("not_html", "a feed or sitemap")
    return root


def _has_too_many_attributes(markup: bytes) -> bool:
    """libxml2 takes quadratic time over one tag's attributes. Such a tag is long, so spot checks find it."""
    step = _MIN_ATTRIBUTE_BYTES * MAX_ATTRIBUTES
    starts = (markup.rfind(b"<", at, at + step) for at in range(0, len(markup), step))
    return any(_OVERSIZED_TAG.match(markup, at, at + _OVERSIZED_TAG_BYTES) for at in starts if at >= 0)


def too_deep() -> NotArticleError:
    return NotArticleError("too_complex", f"elements nested more than {MAX_DEPTH} deep")


def _refuse_other_formats(page: Page) -> None:
    start = page.body[:_SNIFFED_BYTES].lstrip()
    for signature, name in _SIGNATURES.items():
        if start.startswith(signature) and not (name == "JSON" and b"<html" in start):
            raise NotArticleError("not_html", name)
    media_type = page.content_type.partition(";")[0].strip().lower()
    if media_type.startswith(_MEDIA_TYPES) and b"<html" not in start.lower():
        raise NotArticleError("not_html", media_type[:_SHOWN_TYPE_CHARS])
    if len(_CONTROL_BYTE.findall(start)) > _MAX_CONTROL_BYTES and not start.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        raise NotArticleError("not_html", "binary data")
