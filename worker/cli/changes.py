"""`newsrake changes`."""

import time
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import click

from worker.cli.output import cell, json_option, print_json, remark
from worker.servers.connect import servers
from worker.settings import load
from worker.terminal import printable

if TYPE_CHECKING:
    from sqlalchemy import Engine

    from worker.servers.shared import Servers

Batch = Sequence[Mapping[Any, Any]]


@click.command("changes")
@click.option(
    "--after", metavar="CURSOR", type=click.IntRange(0, 2**63 - 1), default=0, help="Start after this change."
)
@click.option("--follow", is_flag=True, help="Wait for more, until Ctrl-C.")
@json_option
def command(after: int, follow: bool, as_json: bool) -> None:
    """Print each creation, revision and deletion of an article, in the order of their commits.

    Keep the last cursor that you have handled, and pass it as --after to go on from there with nothing missed.

    \b
    Example:
      newsrake changes --after 1200 --follow --json
    """
    from schema.database import connect, transact
    from schema.reports import changes

    with servers(load()) as found:
        engine = connect(found.reader_url, "reader")
        try:
            if after > (last := transact(engine, changes.last_cursor)):
                remark(f"the last change here is {last}; is the cursor {after} from another database?")
            for batch in _followed(engine, found, after) if follow else changes.read(engine, after, follow=False):
                _print(batch, as_json)
        except KeyboardInterrupt:
            if not follow:
                raise
        finally:
            engine.dispose()


def _followed(engine: "Engine", found: "Servers", after: int) -> Iterator[Batch]:
    """Follow for ever, and after an outage go on from the last change that was handed over."""
    from schema.database import explain_error, is_outage
    from schema.reports import changes

    said = float("-inf")
    while True:
        try:
            for batch in changes.read(engine, after, follow=True):
                yield batch
                after = batch[-1]["cursor"]
        except Exception as error:
            if not is_outage(error):
                raise
            if time.monotonic() - said > 60:
                said = time.monotonic()
                remark(f"waiting for PostgreSQL: {explain_error(error)}")
        time.sleep(1)
        found.revive()


def _print(batch: Batch, as_json: bool) -> None:
    if as_json:
        print_json(batch)
        return
    for change in batch:
        line = "{cursor:>8}  {at}  {kind}  {article_id:>8}  {address}"
        click.echo(line.format(**change, at=cell(change["changed_at"]), address=printable(change["url"] or "")))
