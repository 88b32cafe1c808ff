"""Entries that are posts on one page, as on a live page. Each is an article of its own, made from the feed's text."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any
from urllib.parse import quote

from sqlalchemy import Connection

from ingest.feeds.entry import Entry
from ingest.web.urls import url_key
from schema.database import rows
from schema.worklist.sighting import Sighting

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
        for at, link, entry in entries:
            joins_another = bool(page.guid) and link not in page.links and any("#" in known for known in page.links)
            if entry.guid != page.guid and (several or page.has_posts or joins_another):
                apart[at] = replace(sightings[at], url=f"{sightings[at].url}#{_anchor(link)}")
    return apart


def _pages(db: Connection, keys: list[str]) -> Sequence[Any]:
    return rows(
        db,
        """SELECT p.key, u.entry ->> 'guid' AS guid, ARRAY(SELECT url FROM aliases WHERE url_id = u.id) AS links,
            EXISTS (SELECT FROM urls WHERE key > p.key || '#' AND key < p.key || '$' AND host <> '') AS has_posts
        FROM (SELECT unnest(CAST(:keys AS text[])) COLLATE "C" AS key) p LEFT JOIN urls u USING (key)""",
        keys=keys,
    )


def _marks(listed: tuple[int, str, Entry]) -> tuple[str, str, str]:
    _, link, entry = listed
    return _anchor(link), entry.guid, _text(entry)


def _anchor(link: str) -> str:
    anchor = link.strip().partition("#")[2]
    return quote(anchor[:MAX_ANCHOR_CHARACTERS], safe="%/:=!?&")


def _text(entry: Entry) -> str:
    return entry.content or (entry.summary if len(entry.summary) >= MIN_SUMMARY_CHARACTERS else "")
