"""What a page says about itself in its meta tags and JSON-LD."""

import html
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any

from ingest.article.markup import Element
from ingest.text.clean import clean_line

MAX_VALUE_CHARS = 2000
_MAX_VALUES = 100
_MAX_SCRIPTS = 30
_NESTING_KEYS = ("@graph", "mainEntity", "mainEntityOfPage")
_MAX_NESTING = 4
_NAMING_ATTRIBUTES = frozenset(("property", "name", "itemprop", "http-equiv"))
_FAR_LONGER = 2
_WORD_COUNT_SLACK = 100
_CHARACTER_COUNT_SLACK = 1.2
_MAX_COUNT_DIGITS = 6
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
        return list(filter(None, map(plain, found[:_MAX_VALUES])))

    def first(self, *names: str) -> str:
        for name in names:
            if name in self.tags or name.startswith("ld:"):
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
        parts = [self.story, *_nodes(self.story.get("hasPart"))]
        if any(str(part.get("isAccessibleForFree")).lower() == "false" for part in parts):
            return True
        return self.first("article:content_tier").lower() == "locked"

    def promises_more_than(self, paragraphs: Iterable[str]) -> bool:
        """Whether the JSON-LD's copy of the story is far longer."""
        return bool(self.text) and len(self.text) > _FAR_LONGER * sum(map(len, paragraphs))

    def counts_more_words_than(self, text: str) -> bool:
        """Whether the JSON-LD's word count is far higher. Some templates count characters there."""
        stated = str(self.story.get("wordCount"))
        if not (stated.isdecimal() and len(stated) <= _MAX_COUNT_DIGITS):
            return False
        count = int(stated)
        counts_characters = len(text) / 2 < count < len(text) * _CHARACTER_COUNT_SLACK
        return count > _FAR_LONGER * len(text.split()) + _WORD_COUNT_SLACK and not counts_characters

    def _raw(self, name: str) -> Iterable[str]:
        if name.startswith("ld:"):
            value = self.story.get(name.removeprefix("ld:"))
            return self._strings(value) if value else ()
        return self.tags.get(name, ())

    def _strings(self, value: Any) -> Iterator[str]:
        for item in _as_list(value):
            if isinstance(item, dict):
                item = self._resolved(item)
                item = _name_of(item) or item.get("@value")
            if isinstance(item, str):
                yield item

    def _resolved(self, node: Node) -> Node:
        """A node may only refer, by its `@id`, to the one that has the name."""
        if _name_of(node) or "@id" not in node:
            return node
        return next((other for other in self.nodes if other.get("@id") == node["@id"] and _name_of(other)), node)


def _name_of(node: Node) -> Any:
    """A person may be named in parts."""
    parts = (node.get(key) for key in ("givenName", "additionalName", "familyName"))
    return node.get("name") or " ".join(part for part in parts if isinstance(part, str))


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
            if content := element.get("content"):
                for attribute, name in element.items():
                    if attribute in _NAMING_ATTRIBUTES:
                        tags.setdefault(name.lower(), []).append(content)
        elif tag == "link":
            if element.get("rel", "").lower() == "canonical":
                tags.setdefault("canonical", []).append(element.get("href", ""))
        elif "title" not in tags and next(element.iterancestors("svg"), None) is None:
            tags["title"] = [element.text or ""]
    meta.story = max(meta.nodes, key=_likeness_to_story, default={})
    if _likeness_to_story(meta.story) is _Likeness.NONE:
        meta.story = {}
    return meta


def _read_json_ld(text: str) -> list[Node]:
    text = text.strip().removeprefix("//").removeprefix("<![CDATA[").removesuffix("]]>").lstrip()
    try:
        # Not strict, since line breaks inside strings are common; and whatever follows the value is ignored.
        value = _JSON.raw_decode(text)[0]
    except ValueError, RecursionError:
        return _dates_only(text)
    found: list[Node] = []
    level = _nodes(value)
    for _ in range(_MAX_NESTING):
        found += level
        nested = (node[key] for node in level for key in _NESTING_KEYS if key in node)
        level = [inner for value in nested for inner in _nodes(value)][:_MAX_VALUES]
    return found


def _dates_only(text: str) -> list[Node]:
    """One unescaped quote or stray comma spoils the JSON, but the dates can still be read."""
    dates = dict(reversed(re.findall(r'"(datePublished|dateModified)"\s{0,9}:\s{0,9}"([^"]{8,40})"', text)))
    return [dates] if dates else []


def _as_list(value: Any) -> list[Any]:
    return value[:_MAX_VALUES] if isinstance(value, list) else [value]


def _nodes(value: Any) -> list[Node]:
    return [node for node in _as_list(value) if isinstance(node, dict)]


class _Likeness(IntEnum):
    NONE = 0
    SLIGHT = 1
    DATED_PAGE = 2
    ARTICLE = 3
    DATED_ARTICLE = 4


def _likeness_to_story(node: Node) -> _Likeness:
    kind = str(node.get("@type")).lower()
    dated = "datePublished" in node
    if "article" in kind or "posting" in kind or "report" in kind:
        return _Likeness.DATED_ARTICLE if dated else _Likeness.ARTICLE
    if "collection" in kind:
        return _Likeness.NONE
    if dated and "page" in kind:
        return _Likeness.DATED_PAGE
    return _Likeness.SLIGHT if dated or "isAccessibleForFree" in node else _Likeness.NONE
