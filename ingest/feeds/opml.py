"""Lists of feeds, as feed readers exchange them."""

import html
import re
from collections.abc import Iterable
from dataclasses import dataclass

from lxml import etree

from ingest.errors import InputError, NotFeedError
from ingest.feeds.markup import from_root, mend, text_of
from ingest.text.clean import clean_line

# Exporters leave &, < and even quotes unescaped in their values, which makes an XML parser lose the address that
# follows. So a value ends only at a quote that is followed by another attribute or by the end of the tag.
OUTLINE = re.compile(r"<!--.*?(?:-->|\Z)|<(/?)outline\b(.*?)(?=</?outline\b|<!--|\Z)", re.IGNORECASE | re.DOTALL)
ATTRIBUTE = re.compile(
    r"""\s*([\w:.-]{1,40})\s*=\s*(?:(["'])(.*?)\2(?=\s*+(?:[\w:.-]{1,40}\s*=|/>|>\s*+(?:<|\Z)|\Z))|([^\s"'>]+))""",
    re.DOTALL,
)


@dataclass(frozen=True, slots=True)
class Subscription:
    url: str
    """As the file writes it, so that a bad address can be reported."""
    title: str = ""
    category: str = ""
    language: str = ""


def read_opml(data: bytes) -> list[Subscription]:
    """Return each distinct feed in file order. Its category is its own, else the name of the folder that holds it."""
    try:
        root, xml = from_root(text_of(data))
    except NotFeedError as error:
        raise InputError(error.detail) from None
    if root != "opml":
        raise InputError("this is not an OPML file: it has no <opml> element")
    subscriptions: dict[str, Subscription] = {}
    folders = [""]
    for tag in OUTLINE.finditer(xml):
        if tag[1]:
            del folders[max(1, len(folders) - 1) :]
        elif tag[2] is not None:
            attributes, is_open = _attributes(tag[2])
            title = attributes.get("title") or attributes.get("text", "")
            if url := re.sub(r"(?i)^feed:(?=http)|^feed(?=://)", _scheme, attributes.get("xmlurl", "")):
                category = attributes.get("category", "").split(",")[0].strip("/ ") or folders[-1]
                title = "" if title == url else title
                subscriptions.setdefault(url, Subscription(url, title, category, attributes.get("language", "")))
            if is_open:
                folders.append(folders[-1] if url else title or folders[-1])
    return list(subscriptions.values())


def write_opml(subscriptions: Iterable[Subscription]) -> bytes:
    """Return OPML 2.0 with a folder for each category."""
    root = etree.Element("opml", version="2.0")
    etree.SubElement(etree.SubElement(root, "head"), "title").text = "newsrake feeds"
    folders = {"": etree.SubElement(root, "body")}
    for feed in subscriptions:
        url, title, category = clean_line(feed.url), clean_line(feed.title), clean_line(feed.category)
        if category not in folders:
            folders[category] = etree.SubElement(folders[""], "outline", text=category)
        outline = etree.SubElement(folders[category], "outline", type="rss", text=title or url, xmlUrl=url)
        for name, value in (("title", title), ("language", clean_line(feed.language))):
            if value:
                outline.set(name, value)
    return etree.tostring(root, encoding="utf-8", xml_declaration=True, pretty_print=True)


def _attributes(text: str) -> tuple[dict[str, str], bool]:
    """Return the tag's attributes, and whether it waits for an end tag."""
    attributes: dict[str, str] = {}
    at = 0
    while found := ATTRIBUTE.match(text, at):
        attributes.setdefault(found[1].lower(), clean_line(html.unescape(mend(found[3] or found[4] or ""))))
        at = found.end()
    return attributes, "/>" not in text[max(0, at - 1) :]


def _scheme(found: re.Match[str]) -> str:
    """Old readers write feed://host and feed:https://host."""
    return "" if found[0].endswith(":") else "http"
