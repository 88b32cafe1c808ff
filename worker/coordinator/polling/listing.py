"""Putting a document's entries on the work list, so that one that is refused or locked costs no other."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from sqlalchemy import Connection

from ingest.errors import RejectedError
from ingest.feeds.pace import TIMES_FOR_GAP
from schema.database import explain_error, is_lock_timeout, is_outage
from schema.feeds import polling
from schema.worklist import listing
from schema.worklist.listing import Sighting
from worker.async_database import AsyncDatabase

# The first wait outlasts a worker's transaction. The short ones only find out which entries are locked.
FIRST_LOCK_SECONDS, LATER_LOCK_SECONDS = 1.0, 0.05
MOST_REFUSED = 100


@dataclass
class Listed:
    """What came of the entries of one poll."""

    entries: int = 0
    new: int = 0
    published: list[datetime] = field(default_factory=list)
    """The latest times of publication."""
    locked: int = 0
    """The entries that must be listed again."""
    refused: int = 0
    faults: list[str] = field(default_factory=list)

    def count(self, sightings: Sequence[Sighting]) -> None:
        self.entries += len({sighting.url for sighting in sightings})
        times = {s.entry.published for s in sightings if s.entry and s.entry.published}
        self.published = sorted(times.union(self.published))[-TIMES_FOR_GAP:]


class Lister:
    def __init__(self, db: AsyncDatabase, on_news: Callable[[], object]) -> None:
        self._db, self._on_news = db, on_news
        self._turn = asyncio.Lock()  # Two feeds that share entries would deadlock on them.

    async def list(self, sightings: Sequence[Sighting], feed_id: int, listed: Listed) -> None:
        """List one batch, and add to `listed` how it went."""
        if sightings:
            listed.count(sightings)
            await self._list(sightings, feed_id, listed, FIRST_LOCK_SECONDS)
            self._on_news()

    async def _list(self, sightings: Sequence[Sighting], feed_id: int, listed: Listed, lock_seconds: float) -> None:
        try:
            async with self._turn:
                new = await self._db(_enlist, sightings, feed_id, lock_seconds)
            listed.new += new
            return
        except Exception as error:
            locked, why = is_lock_timeout(error), explain_error(error)
            if is_outage(error):  # Also a statement that timed out, which halving would only repeat.
                raise
        if middle := len(sightings) // 2:
            await self._list(sightings[:middle], feed_id, listed, LATER_LOCK_SECONDS)
            await self._list(sightings[middle:], feed_id, listed, LATER_LOCK_SECONDS)
        elif locked:
            listed.locked += 1
        else:
            await self._blame(sightings[0], why, feed_id, listed)

    async def _blame(self, sighting: Sighting, why: str, feed_id: int, listed: Listed) -> None:
        """The address may be listed though the rest of its entry is refused, and its page then has the story."""
        listed.refused += 1
        if listed.refused > MOST_REFUSED:
            raise RejectedError("refused", f"the database keeps refusing its entries: {why}")
        if sighting.entry:
            listed.faults.append(f"the database refused the entry for {sighting.url}: {why}")
            bare = Sighting(sighting.url, sighting.url, sighting.fresh)
            await self._list([bare], feed_id, listed, LATER_LOCK_SECONDS)


def _enlist(db: Connection, sightings: Sequence[Sighting], feed_id: int, lock_seconds: float) -> int:
    polling.limit_waits(db, lock_seconds)
    return listing.enlist(db, sightings, feed_id)
