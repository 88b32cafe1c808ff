"""The headline: where it stands on the page, and its words without the site's name."""

import re
from collections.abc import Sequence

from ingest.article import roles
from ingest.article.blocks import HEADINGS, Block
from ingest.article.metadata import Metadata
from ingest.text.clean import clean_line
from ingest.web.urls import source_of

MAX_TITLE_CHARS = 400

_SEPARATOR = re.compile(r"( [-–—·•»/:]{1,2} | [|｜] ?|\| ?|｜ ?|：| _ )")
_NOT_WORD = re.compile(r"[\W_]+")
_ASCII_MARKS = bytes(code for code in range(128) if not chr(code).isalnum())


def squash(text: str) -> str:
    """What two spellings of one line share."""
    # Deleting bytes is far quicker than the pattern, and seldom leaves it anything to do.
    key = text.encode(errors="ignore").translate(None, _ASCII_MARKS).decode()
    return (key if key.isalnum() else _NOT_WORD.sub("", key)).casefold()


def find_title(blocks: Sequence[Block], meta: Metadata, url: str, entry_title: str) -> tuple[str, Block | None]:
    """The title, and the block that shows it on the page."""
    names = _site_names(meta, url)
    raw = [meta.first(name)[:MAX_TITLE_CHARS] for name in ("ld:headline", "og:title", "twitter:title", "title")]
    raw.append(entry_title[:MAX_TITLE_CHARS])
    bare = {title: _without_site(title, names) for title in set(raw)}
    stated = [bare[title] if squash(bare[title]) not in names else "" for title in raw]
    block = _headline_block(blocks, set(stated) - {""}, names)
    shown = ""
    if block:
        heading = block.box.parent if block.box.parent and block.box.parent.tag == "h1" else block.box
        lines = (
            blocks[heading.start : heading.end] if heading.tag == "h1" and heading.end - heading.start < 4 else [block]
        )
        shown = clean_line(" ".join(line.text for line in lines))[:MAX_TITLE_CHARS]
    # What the headline itself says is never the site's name, however like it.
    stated = [whole if whole == shown else title for whole, title in zip(raw, stated, strict=True)]
    return _choose(shown, *stated), block


def _choose(shown: str, linked_data: str, open_graph: str, twitter: str, tab: str, entry: str) -> str:
    """The page's headline when the metadata bears it out, else the title that the publisher gives out."""
    given = [title for title in (open_graph, linked_data) if title]
    if not given:
        return shown or twitter or entry or tab
    # A card's own title that only leaves words out is the headline without its kicker or its bait for search engines.
    if open_graph != tab and _abridges(open_graph, shown) and _abridges(open_graph, linked_data):
        return open_graph
    if shown in given:
        return shown
    key = squash(shown)
    # The metadata spells out the colon after a kicker, which the page leaves to its style sheet.
    for version in (*given, *(_trimmed(open_graph) if open_graph != linked_data else ())):
        if key and squash(version) == key:
            return version
    whole = [title for title in given if not (shown and _cut_short(title))]
    if not whole or (key and key == squash(entry)):
        return shown
    votes = [squash(title) for title in (shown, open_graph, linked_data, twitter, tab)]
    if squash(open_graph) == squash(linked_data):
        return whole[0]
    return max(reversed(whole), key=lambda title: (squash(title) in key, sum(squash(title) in vote for vote in votes)))


def _abridges(short: str, long: str) -> bool:
    kept, words = _NOT_WORD.split(short.casefold()), _NOT_WORD.split(long.casefold())
    remaining = iter(words)
    return (
        2 * len(kept) > len(words) > len(kept)
        and not _cut_short(short)
        and all(word in remaining for word in kept if word)
    )


def _cut_short(title: str) -> bool:
    """Search engines once took no more than 110 characters, and many templates still cut there."""
    return title.endswith(("…", "...")) or len(title) in (109, 110)


def _trimmed(title: str) -> list[str]:
    """The title less its last parts, which may name the section or the site."""
    parts = _SEPARATOR.split(title)
    return ["".join(cut) for cut in (parts[:-2], parts[:-4]) if cut]


def _site_names(meta: Metadata, url: str) -> set[str]:
    names = meta.all("og:site_name", "application-name", "ld:publisher", "twitter:site")
    names += [source_of(address) for address in {url, meta.first("canonical", "og:url")}]
    names += [name.rpartition(".")[0] for name in names]
    names += [part for name in set(names) for part in _SEPARATOR.split(name)[::2]]
    return {squash(name) for name in set(names)} - {""}


def _without_site(title: str, names: set[str]) -> str:
    parts = _SEPARATOR.split(title)

    def is_site(part: str) -> bool:
        key = squash(part)
        return any(key == name or (len(name) > 2 and name in key and len(key) < len(name) + 10) for name in names)

    while len(parts) > 2 and (is_site(parts[-1]) or ("|" in parts[-2] and 2 * len(parts[-1]) < len(parts[0]))):
        del parts[-2:]
    if len(parts) > 2 and squash(parts[0]) in names:
        del parts[:2]
    title = "".join(parts).strip()
    site, _, rest = title.partition(": ")
    return rest if rest and " " in site and squash(site) in names else title


def _headline_block(blocks: Sequence[Block], stated: set[str], names: set[str]) -> Block | None:
    shapes = [_trigrams(title) for title in stated]
    exact = {part for title in stated for part in (title, *_trimmed(title)[:1])}
    best, best_score, seen = None, 0.0, 0
    for block in blocks:
        tag = block.box.tag
        if tag != "h1" and block.box.parent and block.box.parent.tag == "h1":
            tag = "h1"
        if len(block.text) > MAX_TITLE_CHARS or not (tag in ("h1", "h2", "h3") or block.text in exact):
            continue
        if tag != "h1" and (best_score > 1.2 or block.linked > 0.5) and block.text not in exact:
            continue
        if squash(block.text) in names:
            continue
        shape = _trigrams(block.text)
        likeness = max((2 * len(shape & other) / (len(shape) + len(other)) for other in shapes), default=0.0)
        if tag == "h1" and _in_passing(block):
            score = 0.6 * likeness + 0.05
        elif tag == "h1":
            score = likeness + (0.6 if block.size > 15 or likeness > 0.3 else 0.2) - 0.15 * (block.linked > 0.5)
        elif likeness > 0.6 or block.text in exact:
            score = likeness - 0.3 * (block.linked > 0.5) - 0.2 * (tag not in HEADINGS)
            score += 0.05 * bool(block.box.role & roles.HEADLINE)
        else:
            score = 0.0 if shapes else 0.1
        if score > best_score + 0.02:
            best, best_score = block, score
        if best_score > 1.55 or (seen := seen + 1) > 200:
            break
    return best


def _in_passing(block: Block) -> bool:
    """Some pages keep their h1 for search engines, as the last breadcrumb."""
    return "crumb" in block.box.element.get("class", "") or bool(block.box.role & (roles.HIDDEN | roles.CONSENT))


def _trigrams(text: str) -> set[str]:
    key = squash(text)
    return {key[at : at + 3] for at in range(max(len(key) - 2, 1))}
