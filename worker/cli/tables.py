"""The options that say how to read tables."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from ingest.errors import UsageError

if TYPE_CHECKING:
    from ingest.sources.tables.columns import Layout


def table_flags[Function: Callable[..., Any]](function: Function) -> Function:
    column = "Read a field, such as body or published, from this column; with no NAME, leave it out. May be repeated."
    dates = click.Choice(["day-first", "month-first"])
    for option in (
        click.option("--encoding", metavar="NAME", default="", help="Of CSV and TSV files.  [default: UTF-8]"),
        click.option("--dates", type=dates, help="How to read a date such as 01/02/2026."),
        click.option("--column", "columns", metavar="FIELD=NAME", multiple=True, help=column),
    ):
        function = option(function)
    return function


def take_layout(flags: dict[str, Any]) -> Layout:
    """Remove the options of `table_flags` from a command's flags, and return what they say."""
    from ingest.sources.tables.columns import Layout, named_columns

    encoding = flags.pop("encoding")
    try:
        "a".encode(encoding or "utf-8")
    except LookupError:
        raise UsageError(f"--encoding must be a name such as windows-1252, not {encoding!r}") from None
    return Layout(named_columns(flags.pop("columns")), flags.pop("dates"), encoding)
