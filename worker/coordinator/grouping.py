"""Grouping stored articles into events, a batch a transaction. Nothing is kept in memory between batches."""

import time
from itertools import chain, count

from sqlalchemy import Connection, Engine

from ingest.events.candidates import filing_of
from ingest.events.grouper import Grouper
from ingest.events.profile import Profile, combined
from schema.database import transact
from schema.events import members, queue, store
from schema.events.members import Member

BATCH = 250
IDLE_SECONDS = 2.0
"""Long enough for a busy service to fill a good part of a batch."""
BUSY_SECONDS = 0.1
"""A long backlog leaves the processor to the other duties for about half of the time."""


def group_due(engine: Engine) -> float:
    """Group one batch, and return the seconds until the next is due."""
    horizon = transact(engine, queue.newest)
    if not horizon:
        return IDLE_SECONDS
    transact(engine, _group_batch, horizon)
    return BUSY_SECONDS if transact(engine, queue.any_up_to, horizon) else IDLE_SECONDS


def group_all(engine: Engine) -> None:
    """Return when all that waits now is grouped, by this process or by another."""
    horizon = transact(engine, queue.newest)
    while transact(engine, queue.any_up_to, horizon):
        if not transact(engine, _group_batch, horizon):
            time.sleep(BUSY_SECONDS)


def _group_batch(db: Connection, horizon: int) -> bool:
    """Return whether there was anything to take."""
    taken = queue.take(db, BATCH, horizon)
    if not taken.articles:
        return False
    articles = _with_relatives(db, taken)
    before = members.events_of(db, {*taken.articles, *articles})
    deleted = set(taken.articles) - articles.keys()
    originals = {id_ for id_, article in articles.items() if article.original is None}
    copies = {id_: article.original for id_, article in articles.items() if article.original in originals}
    placing = {
        id_: article.profile
        for id_, article in articles.items()
        if id_ not in copies and (id_ not in before or id_ in taken.revised)
    }

    after, grown = _place(db, placing, before)
    for copy, original in copies.items():
        after[copy] = after.get(original) or before[original]
    moved = {id_: event for id_, event in after.items() if event != before.get(id_)}
    members.assign(db, moved, articles, deleted)

    disturbed = {before[id_] for id_ in taken.changed | moved.keys() if id_ in before}
    rebuilt = {event: combined(stories) for event, stories in members.samples(db, disturbed).items()}
    intact = {event: profile for event, profile in grown.items() if event not in disturbed}
    store.replace_profiles(db, store.profiles(db, disturbed | grown.keys()), intact | rebuilt)
    store.recount(db, disturbed | set(moved.values()))
    return True


def _with_relatives(db: Connection, taken: queue.Taken) -> dict[int, Member]:
    """Load the articles in their order. A copy needs its original placed, and follows it when that is revised."""
    ids = [*taken.articles, *members.copies_of(db, taken.revised)]
    loaded = members.load(db, ids)
    if originals := {article.original for article in loaded.values() if article.original} - loaded.keys():
        loaded |= members.load(db, originals)
    return {id_: loaded[id_] for id_ in chain(ids, sorted(originals)) if id_ in loaded}


def _place(
    db: Connection, articles: dict[int, Profile], before: dict[int, int]
) -> tuple[dict[int, int], dict[int, Profile]]:
    """Return each article's event, and the profiles of the events that were opened or joined."""
    filings = [filing_of(article) for article in articles.values()]
    candidates = store.candidates(db, filings)
    own_events = (before[id_] for id_ in articles if id_ in before)
    grouper = Grouper(store.profiles(db, set(chain(own_events, *candidates))), count(store.next_id(db)))
    events = {
        id_: grouper.place(article, filing, found, before.get(id_))
        for (id_, article), filing, found in zip(articles.items(), filings, candidates, strict=True)
    }
    return events, grouper.grown
