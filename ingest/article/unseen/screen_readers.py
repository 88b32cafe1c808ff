"""Hints such as "opens in a new tab", which stand in or beside links for screen readers alone.

`roles` knows those that an element's own style or class name gives away. Here are those that have only a made-up class.
"""

import re
from collections import defaultdict

from lxml import etree

from ingest.article import roles, wording
from ingest.article.markup import Element

_MAX_HINT_CHARS = 60
_MAX_CLASSES = 6
_MAX_RULES = 5
_MAX_COMPARED_SPANS = 50
_RULE = re.compile(rb"(?![\w-])[^{}<>]{0,300}\{([^{}]{0,600})\}")

_SPANS_IN_TEXT = etree.XPath("descendant::span[ancestor::p][not(*)]")


def drop_link_hints(root: Element, markup: bytes) -> None:
    spans_by_class: dict[str, list[Element]] = defaultdict(list)
    for span in filter(_is_beside_link_text, _SPANS_IN_TEXT(root)):
        if span.text and len(span.text) <= _MAX_HINT_CHARS:
            spans_by_class[span.get("class", "")].append(span)
    for number, (names, spans) in enumerate(spans_by_class.items()):
        by_style_sheet = number < _MAX_CLASSES and any(_is_clipped(name, markup) for name in names.split()[:2])
        for span in spans:
            if by_style_sheet or wording.LINK_HINT.search((span.text or "").lower()) or _is_repeated(span, spans):
                span.text = None


def _is_beside_link_text(span: Element) -> bool:
    parent, before = span.getparent(), span.getprevious()
    if parent is not None and parent.tag == "a":
        return before is not None or bool(parent.text)
    return before is not None and before.tag == "a"


def _is_repeated(span: Element, alike: list[Element]) -> bool:
    """The same few words at the end of two links that say different things."""
    text = (span.text or "").strip()
    link = span.getparent()
    if " " not in text or link is None or link.tag != "a":
        return False
    twins = [other for other in alike[:_MAX_COMPARED_SPANS] if other.text == span.text and other is not span]
    if not any((parent := twin.getparent()) is not None and parent.text != link.text for twin in twins):
        return False
    for twin in twins:
        twin.text = None
    return True


def _is_clipped(class_name: str, markup: bytes) -> bool:
    selector, at = b"." + class_name.encode(), 0
    for _ in range(_MAX_RULES):
        at = markup.find(selector, at)
        if at < 0:
            break
        at += len(selector)
        if (rule := _RULE.match(markup, at)) and roles.CLIPPED.search(rule[1].decode(errors="ignore")):
            return True
    return False
