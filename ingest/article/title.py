"""The headline: where it stands on the page, and its words without the site's name."""

import re
from collections.abc import Sequence

from ingest.article import roles
from ingest.article.blocks import HEADINGS, Block
from ingest.article.metadata import Metadata
from ingest.text.clean import clean_line
from ingest.web.urls import source_of

MAX_TITLE_CHARS = 400

_SEPARATOR = re.compile(r"( [-–—·•»/:]{1,2} | ?[|｜] ?|：| _ )")
_NOT_WORD = re.compile(r"[\W_]+")


def squash(text: str) -> str:
    """What two spellings of one line share."""
    return _NOT_WORD.sub("", text).casefold()


def find_title(blocks: Sequence[Block], meta: Metadata, url: str, entry_title: str) -> tuple[str, Block | None]:
    """The title, and the block that shows it on the page."""
    names = _site_names(meta, url)
    raw = [meta.first(name)[:MAX_TITLE_CHARS] for name in ("ld:headline", "og:title", "twitter:title", "title")]
    stated = [_without_site(title, names) for title in [*raw, entry_title[:MAX_TITLE_CHARS]]]
    stated = [title if squash(title) not in names else "" for title in stated]
    block = _headline_block(blocks, [title for title in stated if title], names)
    shown = clean_line(block.text) if block else ""
    return _choose(shown, *stated), block


def _choose(shown: str, linked_data: str, open_graph: str, twitter: str, tab: str, entry: str) -> str:
    """The page's own headline when any metadata bears it out, else the title that the publisher gives out."""
    stated = [title for title in (linked_data, open_graph, twitter, entry, tab) if title]
    key = squash(shown)
    if not key:
        return stated[0] if stated else ""
    for title in stated:
        if squash(title) == key:
            return shown
        if key in map(squash, _trimmed(title)):
            return shown
        if title in (linked_data, open_graph):
            break
    if stated and (linked_data or open_graph):
        return stated[0]
    return shown


def _trimmed(title: str) -> list[str]:
    """The title less its last or first parts, which may name the section or the site."""
    parts = _SEPARATOR.split(title)
    return ["".join(cut) for cut in (parts[:-2], parts[:-4], parts[2:]) if cut]


def _site_names(meta: Metadata, url: str) -> set[str]:
    names = meta.all("og:site_name", "application-name", "ld:publisher", "twitter:site")
    names += [source_of(address) for address in (url, meta.first("canonical", "og:url"))]
    names += [name.rpartition(".")[0] for name in names]
    names += [part for name in names for part in _SEPARATOR.split(name)[::2]]
    return {squash(name) for name in names} - {""}


def _without_site(title: str, names: set[str]) -> str:
    parts = _SEPARATOR.split(title)

    def is_site(part: str) -> bool:
        key = squash(part)
        return any(key == name or (len(name) > 2 and name in key and len(key) < len(name) + 10) for name in names)

    while len(parts) > 2 and (is_site(parts[-1]) or ("|" in parts[-2] and 2 * len(parts[-1]) < len(parts[0]))):
        del parts[-2:]
    if len(parts) > 2 and squash(parts[0]) in names:
        del parts[:2]
    return "".join(parts).strip()


def _headline_block(blocks: Sequence[Block], stated: list[str], names: set[str]) -> Block | None:
    shapes = [_trigrams(title) for title in set(stated)]
    exact = {part for title in stated for part in (title, *_trimmed(title)[:1])}
    best, best_score, seen = None, 0.0, 0
    for block in blocks:
        tag = block.box.tag
        if tag != "h1" and block.box.parent and block.box.parent.tag == "h1":
            tag = "h1"
        if len(block.text) > MAX_TITLE_CHARS or not (tag in ("h1", "h2") or block.text in exact):
            continue
        if tag != "h1" and (best_score > 1.2 or block.linked > 0.5) and block.text not in exact:
            continue
        if squash(block.text) in names:
            continue
        shape = _trigrams(block.text)
        likeness = max((2 * len(shape & other) / (len(shape) + len(other)) for other in shapes), default=0.0)
        if tag == "h1":
            score = likeness + (0.6 if block.size > 15 or likeness > 0.3 else 0.2) - 0.15 * (block.linked > 0.5)
        elif likeness > 0.6:
            score = likeness - 0.3 * (block.linked > 0.5) - 0.2 * (tag not in HEADINGS)
            score += 0.05 * bool(block.box.role & roles.HEADLINE)
        else:
            score = 0.0 if shapes else 0.1
        if score > best_score + 0.02:
            best, best_score = block, score
        if best_score > 1.55 or (seen := seen + 1) > 200:
            break
    return best


def _trigrams(text: str) -> set[str]:
    key = squash(text)
    return {key[at : at + 3] for at in range(max(len(key) - 2, 1))}
