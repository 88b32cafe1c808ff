"""The paragraphs of a text as publishing systems store it: HTML, plain text, or a tree of typed blocks."""

import re
from html import escape, unescape
from typing import Any

from ingest.article import roles
from ingest.article.blocks import read_blocks
from ingest.article.inserts import without_inserts
from ingest.article.layout import Layout
from ingest.article.markup import parse_text
from ingest.errors import NotArticleError
from ingest.text.clean import clean_line

BODY_KEYS = re.compile(r"(?i)body|content|block|paragraph|children|text|elements|components|sections|nodes|parts|story")
"""The names under which a list may be a story."""

_MAX_DEPTH = 12
_MAX_TYPE_CHARS = 60
_LINK_KEYS = frozenset(("url", "slug", "link", "path"))
TYPE_KEYS = ("type", "_type", "__typename", "nodeType", "kind", "component", "blockName")
_TEXT_KEYS = """html text content value children body data paragraph paragraphs spans nodes blocks items model
    attributes innerHTML""".split()  # noqa: SIM905
_INLINE_TYPE = re.compile(r"(?i)span|link|^a$|inline|fragment|strong|bold|italic|^em$|^[bi]$|^text(?:node)?$")
_NOT_STORY = roles.ASIDE | roles.PICTURE | roles.TEASER
_TAG = re.compile(r"<[a-zA-Z/]")


def html_of(blocks: list[Any]) -> str:
    return "".join(f"<div>{html}</div>" for block in blocks if (html := _as_html(block, 0)))


def paragraphs_in(value: str) -> list[str]:
    """Of a text that is all story, in HTML or plain."""
    if not _TAG.search(value):
        return lines_of(unescape(value))
    try:
        blocks = read_blocks(parse_text(f"<body>{value}"))
    except NotArticleError:
        return []
    return [block.text for block in without_inserts(Layout(blocks, None), blocks)]


def lines_of(text: str) -> list[str]:
    return list(filter(None, map(clean_line, text.splitlines())))


def _as_html(node: Any, depth: int) -> str:
    if isinstance(node, str):
        return node if _TAG.search(node) else escape(unescape(node))
    if depth > _MAX_DEPTH:
        return ""
    match node:
        case ["$", str(tag), _, dict(properties)]:  # A React element.
            return _as_html({"type": tag, "children": properties.get("children")}, depth)
        case list():
            return "".join(_as_html(item, depth + 1) for item in node)
        case dict():
            kind = next((node[key] for key in TYPE_KEYS if isinstance(node.get(key), str)), "")
            is_other_story = "headline" in node or ("title" in node and not _LINK_KEYS.isdisjoint(node))
            if is_other_story or roles.role_of_names(kind[:_MAX_TYPE_CHARS]) & _NOT_STORY:
                return ""
            inner = next((html for key in _TEXT_KEYS if key in node and (html := _as_html(node[key], depth + 1))), "")
            return f"<div>{inner}</div>" if inner and kind and not _INLINE_TYPE.search(kind) else inner
    return ""
