"""RSS, RDF and Atom from a well-formed tree: the quick way, which nearly every feed takes."""

import html
from collections import defaultdict
from functools import lru_cache

from lxml import etree

from ingest.feeds.fields import RawEntry, RawFeed, is_page_link, raw_entries, text_as_html
from ingest.feeds.markup import local_name

XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
RDF_ABOUT = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}about"
# A part of each namespace's name, since feeds misspell them. Any other namespace is an extension that is not read.
PREFIXES = {
    "w3.org/2005/atom": "atom:",
    "purl.org/atom/ns": "atom:",
    "purl.org/dc/elements": "dc:",
    "purl.org/dc/terms": "dc:",
    "modules/content": "content:",
    "feedburner/ext": "feedburner:",
}

Children = defaultdict[str, list[etree._Element]]


def read_tree(root: etree._Element) -> RawFeed:
    channel = next(root.iterchildren("{*}channel"), root)
    # RDF and some RSS keep their items beside the channel, and a few wrap them in a list.
    parents = dict.fromkeys([channel, *channel.iterchildren("{*}items"), root])
    items = [item for parent in parents for item in parent if local_name(item) in ("item", "entry")]
    head = _children(channel)
    authors = _authors(head) if local_name(root) == "feed" else []  # Only in Atom are they the entries' too.
    return RawFeed(
        entries=raw_entries(lambda item: _entry(item, authors), items),
        title=_first(head, "title", "atom:title", "dc:title"),
        language=_first(head, "language", "dc:language") or channel.get(XML_LANG) or root.get(XML_LANG, ""),
        site=next(iter(_links(head)), ""),
    )


def _entry(item: etree._Element, feed_authors: list[str]) -> RawEntry:
    children = _children(item)
    guids = [guid for guid in children["guid"] if "false" not in (value.strip().lower() for value in guid.values())]
    return RawEntry(
        # A counting proxy may die long before the story does.
        links=[*_all(children, "feedburner:origlink"), *_links(children)],
        permalink=_markup(guids[0]) if guids else "",
        base=(children["link"] or [item])[0].base or "",
        title=_first(children, "title", "atom:title", "dc:title"),
        published=_all(children, "pubdate", "published", "atom:published", "issued", "dc:issued", "dc:date"),
        updated=_all(children, "updated", "atom:updated", "modified", "dc:modified"),
        summary=_first(children, "description", "summary", "atom:summary", "dc:description"),
        content=_first(children, "content:encoded", "fulltext") or "".join(map(_content, children["content"][:1])),
        authors=_authors(children) or _source_authors(children) or feed_authors,
        categories=[
            label.get("label") or label.get("term") or _markup(label)
            for name in ("category", "atom:category", "dc:subject")
            for label in children[name]
        ],
        language=_first(children, "language", "dc:language") or item.get(XML_LANG, ""),
        guid=_first(children, "guid", "id", "atom:id") or item.get(RDF_ABOUT, ""),
    )


def _children(parent: etree._Element) -> Children:
    own_namespace = str(parent.tag).rpartition("}")[0]
    children: Children = defaultdict(list)
    for child in parent:
        children[_name(str(child.tag), own_namespace)].append(child)
    return children


@lru_cache(maxsize=1024)
def _name(tag: str, own_namespace: str) -> str:
    namespace, _, name = tag.rpartition("}")
    if namespace in ("", own_namespace):
        return name.lower()
    return next((prefix for part, prefix in PREFIXES.items() if part in namespace.lower()), "other:") + name.lower()


def _links(children: Children) -> list[str]:
    return [
        link.get("href") or _markup(link).strip()
        for link in children["link"] + children["atom:link"]
        if is_page_link(link.get("rel", ""), link.get("type", ""))
    ]


def _all(children: Children, *names: str) -> list[str]:
    return [_markup(child) for name in names for child in children.get(name, ())]


def _first(children: Children, *names: str) -> str:
    return next((text for text in _all(children, *names) if text.strip()), "")


def _markup(element: etree._Element) -> str:
    """Return the element's text, with any elements inside it written out as HTML."""
    if not len(element):
        return element.text or ""
    for inner in element.iterdescendants():
        inner.tag = str(inner.tag).rpartition("}")[2]
    inside = (etree.tostring(child, encoding="unicode", method="html") for child in element)
    return html.escape(element.text or "", quote=False) + "".join(inside)


def _content(element: etree._Element) -> str:
    text = _markup(element)
    return text if len(element) or "html" in element.get("type", "") or "</" in text else text_as_html(text)


def _authors(children: Children) -> list[str]:
    elements = (author for name in ("author", "atom:author", "dc:creator") for author in children.get(name, ()))
    return [element.findtext("{*}name") or element.text or "" for element in elements]


def _source_authors(children: Children) -> list[str]:
    """An Atom entry that was copied from another feed names that feed's authors in `source`."""
    return [author for source in children.get("source", ()) for author in _authors(_children(source))]
