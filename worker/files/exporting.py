"""`export`: the stored articles as one file, from one moment."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from sqlalchemy import Connection

from ingest.errors import NewsrakeError
from ingest.web.urls import clean_url, host_of
from schema.database import transact
from schema.reports.export import Batch, Selection, Snapshot, feed_id, snapshot
from worker.files.export_formats import replacing, writer_for
from worker.servers.connect import database
from worker.settings import Settings
from worker.terminal import printable, progress


def export(settings: Settings, file: Path, selection: Selection, feeds: Sequence[str], with_text: bool) -> Snapshot:
    """Write the selected articles, only of these feeds if any are named, and return what was taken."""
    write = writer_for(file)
    with replacing(file) as output, database(settings, "reader") as engine:
        selection = replace(selection, feeds=[transact(engine, _feed, name) for name in feeds])
        with snapshot(engine, selection, with_text) as taken:
            write(output, replace(taken, batches=_with_progress(taken)))
    return taken


def _feed(db: Connection, name: str) -> int:
    if found := feed_id(db, printable(clean_url(name) if host_of(name) else name)):
        return found
    raise NewsrakeError(f"there is no feed {name}; `newsrake feeds list` shows them")


def _with_progress(taken: Snapshot) -> Iterator[Batch]:
    with progress("articles", taken.count) as bar:
        for batch in taken.batches:
            yield batch
            bar.update(len(batch))
