"""Marking work to be done again."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection

from ingest.errors import NewsrakeError
from ingest.keyphrases.extractor import Extractor
from ingest.stages import Stage
from schema import processes
from schema.database import transact
from schema.feeds import subscriptions
from schema.reports import history
from schema.worklist.requeue import Selection, requeue
from worker.pipeline import extractor_version
from worker.servers.connect import database
from worker.settings import Settings


@dataclass(frozen=True)
class Request:
    """What to requeue, in the operator's words."""

    states: list[str]
    stale: bool = False
    feed: str | None = None
    since: datetime | None = None
    urls: Sequence[str] = ()
    host: str | None = None
    reason: str | None = None
    stage: Stage | None = None


class Requeued(NamedTuple):
    marked: int
    left_out: int
    """Selected, but with nothing to start from."""
    workers: int


def requeue_work(settings: Settings, request: Request, dry_run: bool, advance: Callable[[int], object]) -> Requeued:
    with database(settings, "batch") as engine:
        selection = transact(engine, _selection, request, settings)
        selected = marked = 0
        for more_selected, more_marked in requeue(engine, selection, request.stage, dry_run):
            selected += more_selected
            marked += more_marked
            advance(more_selected)
        return Requeued(marked, selected - marked, transact(engine, processes.count_workers))


def _selection(db: Connection, request: Request, settings: Settings) -> Selection:
    version = None
    if request.stale:
        version = processes.running_extractor_version(db) or extractor_version(Extractor(settings.keyphrases))
    return Selection(
        states=request.states,
        stale_for=version,
        feed_id=subscriptions.find(db, request.feed) if request.feed else None,
        since=request.since,
        url_ids=[url_id for url in request.urls for url_id in _url_ids(db, url, request.stage)],
        reason=request.reason,
        host=request.host and request.host.lower(),
    )


def _url_ids(db: Connection, url: str, stage: Stage | None) -> set[int]:
    """An address that only leads to another's article stands for that one too, and can itself only be fetched."""
    own, writer = history.url_id(db, url), history.url_id(db, url, writer=True)
    if own is None or writer is None:
        raise NewsrakeError(f"{url} is not on the work list; `newsrake import` takes a list of addresses")
    return {own, writer} if stage in (None, "fetch") else {writer}
