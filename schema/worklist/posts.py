"""Entries that are posts on one page, as on a live page. Each is an article of its own, made from the feed's text."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any
from urllib.parse import quote

from sqlalchemy import Connection

from ingest.feeds.entry import Entry
from ingest.web.urls import url_key
from schema.database import rows, run
from schema.worklist import states, transitions
from schema.worklist.sighting import Sighting
from schema.worklist.transitions import STATUS

MIN_SUMMARY_CHARACTERS = 200
MAX_ANCHOR_CHARACTERS = 100


def with_posts_apart(db: Connection, sightings: Sequence[Sighting]) -> list[Sighting]:
    """Give each post its anchor. An entry is one if it has an anchor, an id and a text, and its page has others."""
    by_page = defaultdict[str, list[int]](list)
    for at, sighting in enumerate(sightings):
        if _anchor(sighting.link) and sighting.entry and sighting.entry.guid and _text(sighting.entry):
            by_page[url_key(sighting.url)].append(at)
    apart = list(sightings)
    for page in _pages(db, list(by_page)) if by_page else ():
        entries = [(at, sightings[at].link, entry) for at in by_page[page.key] if (entry := sightings[at].entry)]
        several = all(len(set(column)) > 1 for column in zip(*map(_marks, entries), strict=True))
        first_link = next((link for link in page.links if _anchor(link)), "") if page.guid else ""
        joins_first = bool(first_link) and any(
            entry.guid != page.guid and _anchor(link) != _anchor(first_link) for _, link, entry in entries
        )
        if several or joins_first or page.has_posts:
            for at, link, _ in entries:
                apart[at] = replace(sightings[at], url=f"{sightings[at].url}#{_anchor(link)}")
            if first_link:
                _make_post(db, page.id, _anchor(first_link))
    return apart


def _pages(db: Connection, keys: list[str]) -> Sequence[Any]:
    return rows(
        db,
        """SELECT p.key, u.id, u.entry ->> 'guid' AS guid, ARRAY(SELECT url FROM aliases WHERE url_id = u.id) AS links,
            EXISTS (SELECT FROM urls WHERE key > p.key || '#' AND key < p.key || '$' AND host <> '') AS has_posts
        FROM (SELECT unnest(CAST(:keys AS text[])) COLLATE "C" AS key) p LEFT JOIN urls u USING (key)""",
        keys=keys,
    )


def _make_post(db: Connection, url_id: int, anchor: str) -> None:
    """A page's first post came alone, and was taken for the page. Its article is made again, from its entry."""
    renamed = rows(
        db,
        f"""UPDATE urls u SET key = key || :anchor, url = url || :anchor
        WHERE id = :id AND NOT EXISTS (SELECT FROM urls WHERE key = u.key || :anchor)
            AND (entry ->> 'content' <> '' OR length(entry ->> 'summary') >= {MIN_SUMMARY_CHARACTERS})
        RETURNING id, {STATUS}""",
        id=url_id,
        anchor=f"#{anchor}",
    )
    if renamed:
        run(db, "DELETE FROM aliases WHERE url_id = :id", id=url_id)
        run(db, "DELETE FROM pages WHERE url_id = :id", id=url_id)
        transitions.move(db, renamed, states.became_post)


def _marks(listed: tuple[int, str, Entry]) -> tuple[str, str, str]:
    _, link, entry = listed
    return _anchor(link), entry.guid, _text(entry)


def _anchor(link: str) -> str:
    anchor = link.strip().partition("#")[2]
    return quote(anchor[:MAX_ANCHOR_CHARACTERS], safe="%/:=!?&")


def _text(entry: Entry) -> str:
    return entry.content or (entry.summary if len(entry.summary) >= MIN_SUMMARY_CHARACTERS else "")
