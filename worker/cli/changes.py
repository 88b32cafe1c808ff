"""`newsrake changes`."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from typing import Any

import click

from worker.cli.output import cell, json_option, print_json, remark
from worker.settings import load
from worker.terminal import printable

Batch = Sequence[Mapping[Any, Any]]


@click.command("changes")
@click.option(
    "--after", metavar="CURSOR", type=click.IntRange(0, 2**63 - 1), default=0, help="Start after this change."
)
@click.option("--follow", is_flag=True, help="Wait for more, until Ctrl-C.")
@click.option("--match", metavar="QUERY", help="Only the changes of articles that `search` finds for this.")
@json_option
def command(after: int, follow: bool, match: str | None, as_json: bool) -> None:
    """Print each creation, revision and deletion of an article, in the order of their commits.

    Keep the last cursor that you have handled, and pass it as --after to go on from there with nothing missed.
    The cause is `publisher` for news and revisions, `redo` when only newsrake's results changed, else `operator`.

    \b
    Example:
      newsrake changes --after 1200 --follow --json
      newsrake changes --follow --match 'ferry or tunnel'
    """
    from worker.operations.changes import read_changes

    try:
        with closing(read_changes(load(), after, follow, remark, match)) as batches:
            for batch in batches:
                _print(batch, as_json)
    except KeyboardInterrupt:
        if not follow:
            raise


def _print(batch: Batch, as_json: bool) -> None:
    if as_json:
        print_json(batch)
        return
    for change in batch:
        line = "{cursor:>8}  {at}  {kind}  {article_id:>8}  {cause:9}  {address}"
        click.echo(line.format(**change, at=cell(change["changed_at"]), address=printable(change["url"] or "")))
