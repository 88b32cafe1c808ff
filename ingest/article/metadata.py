"""What a page says about itself in its meta tags and JSON-LD."""

import html
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from ingest.article.markup import Element
from ingest.text.clean import clean_line

MAX_VALUE_CHARS = 2000
_MAX_SCRIPTS = 30
_TAG = re.compile(r"</?[a-zA-Z][^<>]{0,300}>")
_JSON = json.JSONDecoder(strict=False)

Node = dict[str, Any]


@dataclass(slots=True)
class Metadata:
    tags: dict[str, list[str]] = field(default_factory=dict)
    """Raw values by lower-case name: meta tags, and `title`, `lang` and `canonical`."""
    story: Node = field(default_factory=dict)
    """The JSON-LD node of the article."""
    nodes: list[Node] = field(default_factory=list)

    def all(self, *names: str) -> list[str]:
        """Values of meta tags; a name such as `ld:headline` asks the JSON-LD instead."""
        found = [value for name in names for value in self._raw(name)]
        return [text for text in map(plain, found[:100]) if text]

    def first(self, *names: str) -> str:
        for name in names:
            for value in self._raw(name):
                if text := plain(value):
                    return text
        return ""

    @property
    def declares_article(self) -> bool:
        return bool(self.story.get("datePublished") or "article:published_time" in self.tags)

    @property
    def text(self) -> str:
        """The story, where the JSON-LD repeats it."""
        text = self.story.get("articleBody")
        return text if isinstance(text, str) else ""

    @property
    def locked(self) -> bool:
        """Whether the publisher says that the story is for subscribers."""
        marks = [self.story, *_nodes(self.story.get("hasPart"))]
        return any(str(node.get("isAccessibleForFree")).lower() == "false" for node in marks) or (
            self.first("article:content_tier").lower() == "locked"
        )

    def _raw(self, name: str) -> Iterable[str]:
        return self._strings(self.story.get(name[3:])) if name[:3] == "ld:" else self.tags.get(name, ())

    def _strings(self, value: Any) -> Iterator[str]:
        for item in value[:100] if isinstance(value, list) else [value]:
            if isinstance(item, dict):
                if "name" not in item and "@id" in item:
                    item = next((n for n in self.nodes if n.get("@id") == item["@id"] and "name" in n), item)
                item = item.get("name") or item.get("@value")
            if isinstance(item, str):
                yield item


def plain(value: str) -> str:
    """Templates often escape a value twice, or leave its markup in."""
    value = value[:MAX_VALUE_CHARS]
    if "&" in value:
        value = _ENTITY.sub(lambda found: html.unescape(found[0]), value.replace("&amp;", "&"))
    return clean_line(_TAG.sub("", value) if "<" in value else value)


# Only with its semicolon, or `?id=7&copy=2` would gain a ©.
_ENTITY = re.compile(r"&#?\w{2,8};")


def read_metadata(root: Element) -> Metadata:
    meta = Metadata({"lang": [root.get("lang") or root.get("xml:lang") or ""]})
    tags, scripts = meta.tags, 0
    for element in root.iter("meta", "link", "title", "script"):
        tag = element.tag
        if tag == "script":
            if "ld+json" in element.get("type", "") and (scripts := scripts + 1) <= _MAX_SCRIPTS:
                meta.nodes += _read_json_ld(element.text or "")
        elif tag == "meta":
            attributes = dict(element.items())
            if content := attributes.get("content"):
                for attribute, name in attributes.items():
                    if attribute in ("property", "name", "itemprop", "http-equiv"):
                        tags.setdefault(name.lower(), []).append(content)
        elif tag == "link":
            if element.get("rel", "").lower() == "canonical":
                tags.setdefault("canonical", []).append(element.get("href", ""))
        elif "title" not in tags and next(element.iterancestors("svg"), None) is None:
            tags["title"] = [element.text or ""]
    meta.story = max(meta.nodes, key=_likeness_to_story, default={})
    if not _likeness_to_story(meta.story):
        meta.story = {}
    return meta


def _read_json_ld(text: str) -> list[Node]:
    text = text.strip().removeprefix("//").removeprefix("<![CDATA[").removesuffix("]]>").lstrip()
    try:
        # Not strict, since line breaks inside strings are common; and whatever follows the value is ignored.
        top = _nodes(_JSON.raw_decode(text)[0])
    except (ValueError, RecursionError):
        return _salvage(text)
    return top + [inner for node in top for key in ("@graph", "mainEntity") for inner in _nodes(node.get(key))]


def _salvage(text: str) -> list[Node]:
    """One unescaped quote or stray comma spoils the JSON, but the dates can still be read."""
    dates = dict(reversed(re.findall(r'"(datePublished|dateModified)"\s{0,9}:\s{0,9}"([^"]{8,40})"', text)))
    return [dates] if dates else []


def _nodes(value: Any) -> list[Node]:
    return [node for node in (value[:100] if isinstance(value, list) else [value]) if isinstance(node, dict)]


def _likeness_to_story(node: Node) -> int:
    kind = str(node.get("@type")).lower()
    if "article" in kind or "posting" in kind or "report" in kind:
        return 3 + ("datePublished" in node)
    if "collection" in kind:
        return 0
    return ("datePublished" in node) * (1 + ("page" in kind)) or int("isAccessibleForFree" in node)
