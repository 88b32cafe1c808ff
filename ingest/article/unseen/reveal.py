"""Parts that are sent out of place or inert, for a script to put into the page. No script is run: one that names
such a part beside another element is taken to move it there, as streaming servers' scripts do."""

import re

from lxml import etree

from ingest.article import roles
from ingest.article.markup import Element
from ingest.article.unseen.scripts import contents

_MAX_PARTS = 200
_MAX_SCRIPT_BYTES = 20_000
"""A script that moves a part is written for the page, and short. Larger ones are libraries and data."""
_NEAR_BYTES = 250

_HIDDEN_PARTS = etree.XPath(
    "descendant::div[@id][@hidden or contains(@style, 'none')][descendant::p or descendant::h1]"
)
_NAME = re.compile(rb"""["'`]#?([\w:.-]{1,80})["'`]""")
_MOVE = re.compile(rb"append|insert|replace|innerHTML|\.html\(|\.after\(")
_UNFILLED = re.compile(r"\{\{|\$\{|<%")
_UNWRAPPED = "newsrake-unwrapped"


def reveal(root: Element, markup: bytes, is_whole: bool) -> None:
    """Hidden parts stand out of place only in a whole page. In the story's own element, they are folds."""
    templates = [template for template in root.iter("template") if len(template)]
    hidden: list[Element] = _HIDDEN_PARTS(root) if is_whole else []
    parts = [part for part in hidden if roles.may_be_folded(roles.role_of(part, "div"))]
    parts += [template for template in templates if template.get("id")]
    if parts:
        _move_parts(root, parts[:_MAX_PARTS], markup)
    for template in templates:
        if template.tag == "template":
            _open_template(template)
    if parts or templates:
        etree.strip_tags(root, _UNWRAPPED)


def _move_parts(root: Element, parts: list[Element], markup: bytes) -> None:
    code = b"\0".join(code for _, code in contents(markup) if len(code) <= _MAX_SCRIPT_BYTES)
    places: dict[str | None, Element] = {}
    for part in parts:
        names, says_move = _names_beside(part.get("id", ""), code)
        if names and not places:
            places = {element.get("id"): element for element in root.iterfind(".//*[@id]")}
        for place in (places[name] for name in names if name in places):
            is_placeholder = place.tag == "template" and not len(place)
            if (is_placeholder or says_move) and _can_hold(place, part):
                _move(part, place, is_placeholder)
                break


def _names_beside(name: str, code: bytes) -> tuple[list[str], bool]:
    """The quoted names near this one in its script, nearest first, and whether the script speaks of moving there."""
    wanted = name.encode()
    at = next((at for mark in (b'"', b"'", b"#") if (at := code.find(mark + wanted)) >= 0), None)
    own = at is not None and re.compile(rb"""["'#]%s["']""" % re.escape(wanted)).search(code, at)
    if not own:
        return [], False
    start = max(own.start() - _NEAR_BYTES, code.rfind(b"\0", 0, own.start()) + 1)
    near = code[start : own.end() + _NEAR_BYTES].partition(b"\0")[0]
    names = sorted(_NAME.finditer(near), key=lambda found: abs(start + found.start() - own.start()))
    return [found[1].decode() for found in names], _MOVE.search(near) is not None


def _can_hold(place: Element, part: Element) -> bool:
    return place is not part and part not in place.iterancestors() and _is_filled(part)


def _move(part: Element, place: Element, is_placeholder: bool) -> None:
    """A part keeps its class, which may say that it is a dialogue or an advertisement."""
    part.tag = "div" if part.get("class") else _UNWRAPPED
    part.attrib.pop("hidden", "")
    part.attrib.pop("style", "")
    if is_placeholder:
        place.addnext(part)
    else:
        place.append(part)


def _open_template(template: Element) -> None:
    """A shadow root is shown as it is. Any other template in the story's element may be its folded rest."""
    if template.get("shadowrootmode") or template.get("shadowroot"):
        template.tag = _UNWRAPPED
    elif next(template.iterancestors("article", "main"), None) is not None and _is_filled(template):
        template.tag = "div"
        template.set("hidden", "")


def _is_filled(part: Element) -> bool:
    return not _UNFILLED.search("".join(part.itertext()))
