"""Reading the record of changes, and following it through outages."""

import time
from collections.abc import Callable, Generator, Iterator, Sequence

from sqlalchemy import Engine, RowMapping

from ingest.errors import UsageError
from schema.database import connect, explain_error, is_outage, transact
from schema.reports import changes
from schema.search.selection import Search
from worker.servers.connect import servers
from worker.servers.shared import Servers
from worker.settings import Settings

RETRY_SECONDS = 1
REMIND_SECONDS = 60

Warn = Callable[[str], None]


def read_changes(
    settings: Settings, after: int, follow: bool, warn: Warn, match: str | None = None
) -> Generator[Sequence[RowMapping]]:
    """With `match`, only the changes of the articles that this query finds."""
    if match is not None and not Search(match).query.strip():
        raise UsageError("--match needs a word to look for")
    with servers(settings) as found:
        engine = connect(found.reader_url, "reader")
        try:
            if after > (last := transact(engine, changes.last_cursor)):
                warn(f"the last change here is {last}; is the cursor {after} from another database?")
            if follow:
                yield from _followed(engine, found, after, warn, match)
            else:
                yield from changes.read(engine, after, follow=False, match=match)
        finally:
            engine.dispose()


def _followed(
    engine: Engine, found: Servers, after: int, warn: Warn, match: str | None
) -> Iterator[Sequence[RowMapping]]:
    """Follow for ever, and after an outage go on from the last change that was handed over."""
    warned_at = float("-inf")
    while True:
        try:
            for batch in changes.read(engine, after, follow=True, match=match):
                yield batch
                after = batch[-1]["cursor"]
        except Exception as error:
            if not is_outage(error):
                raise
            if time.monotonic() - warned_at > REMIND_SECONDS:
                warned_at = time.monotonic()
                warn(f"waiting for PostgreSQL: {explain_error(error)}")
        time.sleep(RETRY_SECONDS)
        found.revive()
