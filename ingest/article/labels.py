"""Authors, section, tags and categories: short labels, cleaned and bounded."""

import re
from collections.abc import Iterable, Sequence

from ingest.article import roles
from ingest.article.blocks import Block
from ingest.article.metadata import Metadata
from ingest.text.clean import clean_line

MAX_LABELS = 30
MAX_LABEL_CHARS = 100
_BYLINE_CHARS = 80

_BY = re.compile(r"(?:written by|by|von|av|af|par|por|door|di|tekst|text):? ", re.IGNORECASE)
_AND = re.compile(r" (?:and|und|og|och|et|&) |[;|]")
_LIST = re.compile(r"[,;，、]")
_EMPTY = frozenset(("uncategorized", "uncategorised", "null", "none", "undefined", "n/a"))


def tidy(labels: Iterable[str]) -> tuple[str, ...]:
    """The first spelling of each label, in order."""
    kept: dict[str, str] = {}
    for label in map(clean_line, labels):
        if len(label) <= MAX_LABEL_CHARS and any(map(str.isalnum, label)) and label.casefold() not in _EMPTY:
            kept.setdefault(label.casefold(), label)
            if len(kept) == MAX_LABELS:
                break
    return tuple(kept.values())


def find_section(meta: Metadata) -> str:
    sections = meta.all("article:section", "ld:articleSection", "articlesection", "parsely-section", "section")
    return next(iter(tidy(sections)), "")


def find_tags(meta: Metadata) -> tuple[str, ...]:
    for name in ("article:tag", "news_keywords", "ld:keywords", "keywords", "parsely-tags"):
        if tags := tidy(tag for value in meta.all(name) for tag in _LIST.split(value)):
            return tags
    return ()


def find_authors(meta: Metadata, near_headline: Sequence[Block], from_feed: Sequence[str]) -> tuple[str, ...]:
    for name in ("ld:author", "author", "article:author", "parsely-author", "citation_author", "dc.creator"):
        if authors := _names(meta.all(name)):
            return authors
    return tidy(from_feed) or _names(_bylines(near_headline)[:1])


def _bylines(blocks: Sequence[Block]) -> list[str]:
    return [block.text for block in blocks if _is_byline(block)]


def _is_byline(block: Block) -> bool:
    text = block.text
    if len(text) >= _BYLINE_CHARS or any(map(str.isdigit, text)):
        return False
    name = _without_by(text)
    says_by = name != text
    if block.box.role & roles.BYLINE and (says_by or text.istitle()):
        return True
    return says_by and " " in name and name.istitle()


def _without_by(line: str) -> str:
    by = _BY.match(line)
    return line[by.end() :] if by else line


def _names(lines: Iterable[str]) -> tuple[str, ...]:
    names: list[str] = []
    for line in lines:
        if "://" in line or line.startswith("@"):
            continue
        for name in _AND.split(_without_by(line)):
            # A comma parts two full names, but not "Lee, Ann".
            parts = [part.strip() for part in name.split(",") if part.strip()]
            names += parts if all(" " in part for part in parts) else [name]
    return tidy(names)
