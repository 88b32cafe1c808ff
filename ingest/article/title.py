"""The title: the best of the page's headline and the metadata's versions of it, without the site's name."""

import re
from collections.abc import Sequence

from ingest.article.blocks import HEADINGS, Block
from ingest.article.headline import find_headline, headline_text
from ingest.article.metadata import Metadata
from ingest.article.title_text import (
    MAX_TITLE_CHARS,
    NOT_WORD,
    SEPARATOR,
    text_key,
    without_first_part,
    without_last_parts,
)

_CUT_LENGTHS = (109, 110)
"""Search engines once took no more than 110 characters, and many templates still cut there."""
_MAX_PARTS = 12
_TOP_BLOCKS = 20
_SECTION_NAME_SIZE = 25
_PATH_MARK = re.compile(r" (?:[|｜«»›‹•]|::|>>) ")
_HOME = re.compile(r"(?:https?://[^/]+/?|/)(?:index\.\w+)?")
_MIN_SITE_NAME_CHARS = 3
_SITE_NAME_SLACK_CHARS = 10


def find_title(blocks: Sequence[Block], meta: Metadata, site: str, entry_title: str) -> tuple[str, Block | None]:
    """The title, and the block that shows it on the page."""
    names = _site_names(meta, site) | _logo_names(blocks, meta)
    raw = [meta.first(name)[:MAX_TITLE_CHARS] for name in ("ld:headline", "og:title", "twitter:title", "title")]
    raw.append(entry_title[:MAX_TITLE_CHARS])
    bare = {title: _without_site(title, names) for title in set(raw)}
    stated = [bare[title] if text_key(bare[title]) not in names else "" for title in raw]
    block = find_headline(blocks, set(stated) - {""}, names)
    shown = headline_text(blocks, block) if block else ""
    # What the headline itself says is never the site's name, however like it.
    stated = [whole if whole == shown else title for whole, title in zip(raw, stated, strict=True)]
    title = _choose(shown, block is not None and block.box.tag == "h1" and block.size > _SECTION_NAME_SIZE, *stated)
    return _without_labels(title, shown or entry_title, meta), block


def _without_labels(title: str, known: str, meta: Metadata) -> str:
    """Less the section, site or columnist that stand around the headline. `known` is the page's or the feed's."""
    if known and title != known:
        writer, _, rest = title.partition(": ")
        if text_key(rest) == text_key(known) and writer in meta.all("ld:author", "author"):
            return known
        if len(rest) > len(writer) and without_first_part(known) == rest and not known.startswith(writer):
            return rest  # Two different kickers stand before one headline.
    parts = SEPARATOR.split(title)
    if title == known or len(parts) == 1:
        return title
    known_key = text_key(known)
    runs = (parts[start : end + 1] for start in (0, 2, 4) for end in range(start, min(len(parts), _MAX_PARTS), 2))
    for run in map("".join, runs):
        if text_key(run) == known_key and len(run) < len(title) and len(run) >= max(map(len, parts)):
            return run
    # Marks that no headline has part a path, in which the headline is the longest step.
    return max(_PATH_MARK.split(title), key=len) if "«" not in title or "»" not in title else title


def _choose(shown: str, is_h1: bool, linked_data: str, open_graph: str, twitter: str, tab: str, entry: str) -> str:
    """The page's headline when the metadata bears it out, else the title that the publisher gives out."""
    given = [title for title in (open_graph, linked_data) if title]
    if not given:
        return shown or twitter or entry or tab
    # A card's own title that only leaves words out is the headline without its kicker or its bait for search engines.
    if open_graph != tab and _abridges(open_graph, shown) and _abridges(open_graph, linked_data):
        return open_graph
    if shown in given:
        return shown
    key = text_key(shown)
    # The metadata spells out the colon after a kicker, which the page leaves to its style sheet.
    shortened = without_last_parts(open_graph) if open_graph != linked_data else []
    for version in (*given, *shortened):
        if key and text_key(version) == key:
            return version
    whole = [title for title in given if not (shown and _cut_short(title))]
    if not whole or (key and key == text_key(entry)) or (key == text_key(tab) and _cut_short(linked_data)):
        return shown
    if text_key(open_graph) == text_key(linked_data):
        return whole[0]
    # One title for search engines and another for social media: the page's own is then the headline.
    if is_h1 and len(whole) > 1 and not any(text_key(title) in key or key in text_key(title) for title in whole):
        return shown
    all_keys = [text_key(title) for title in (shown, open_graph, linked_data, twitter, tab)]

    def support(title: str) -> tuple[bool, int]:
        """Whether the headline holds the title, and how many of all the versions do."""
        title_key = text_key(title)
        return title_key in key, sum(title_key in other for other in all_keys)

    return max(reversed(whole), key=support)


def _abridges(short: str, long: str) -> bool:
    """Whether `short` is more than half of the words of `long`, in their order."""
    kept, words = NOT_WORD.split(short.casefold()), NOT_WORD.split(long.casefold())
    if not len(words) / 2 < len(kept) < len(words) or _cut_short(short):
        return False
    remaining = iter(words)
    return all(word in remaining for word in kept if word)


def _cut_short(title: str) -> bool:
    return title.endswith(("…", "...")) or len(title) in _CUT_LENGTHS


def _site_names(meta: Metadata, site: str) -> set[str]:
    names = meta.all("og:site_name", "application-name", "ld:publisher", "twitter:site")
    names.append(site)
    names += [name.rpartition(".")[0] for name in names]
    names += [part for name in set(names) for part in SEPARATOR.split(name)[::2]]
    return {text_key(name) for name in set(names)} - {""}


def _logo_names(blocks: Sequence[Block], meta: Metadata) -> set[str]:
    """A line at the top that is the first or last part of the tab's title names the site, if it links to the home
    page or the title's longest part stands in a heading further down."""
    parts = SEPARATOR.split(meta.first("title")[:MAX_TITLE_CHARS])
    ends = {parts[0], parts[-1]} if len(parts) > 1 else set()
    logos = [block for block in blocks[:_TOP_BLOCKS] if block.text in ends]
    longest = max(parts, key=len)
    shown_at = max((b.index for b in blocks if b.text == longest and b.box.tag in HEADINGS), default=0) if logos else 0
    is_above_headline = (block for block in logos if block.text != longest and block.index < shown_at)
    return {text_key(block.text) for block in (*is_above_headline, *filter(_links_home, logos))}


def _links_home(block: Block) -> bool:
    element = block.box.element
    return any(_HOME.fullmatch(link.get("href", "")) for link in (*element.iter("a"), *element.iterancestors("a")))


def _without_site(title: str, names: set[str]) -> str:
    parts = SEPARATOR.split(title)
    while len(parts) > 2 and (_is_site_name(parts[-1], names) or _ends_in_short_label(parts)):
        del parts[-2:]
    if len(parts) > 2 and text_key(parts[0]) in names:
        del parts[:2]
    title = "".join(parts).strip()
    site, _, rest = title.partition(": ")
    return rest if rest and " " in site and text_key(site) in names else title


def _is_site_name(part: str, names: set[str]) -> bool:
    """A site's name, or one with a word added, as in "BBC News"."""
    key = text_key(part)
    contained = (name for name in names if len(name) >= _MIN_SITE_NAME_CHARS and name in key)
    return key in names or any(len(key) < len(name) + _SITE_NAME_SLACK_CHARS for name in contained)


def _ends_in_short_label(parts: list[str]) -> bool:
    separator, label = parts[-2:]
    return "|" in separator and len(label) < len(parts[0]) / 2
