"""Results on stdout, as JSON Lines or a table; remarks and progress on stderr."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING, Any

import click

from worker.terminal import one_line, printable

if TYPE_CHECKING:
    from tqdm import tqdm

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON Lines.")


def _plain(value: object) -> object:
    from decimal import Decimal

    if isinstance(value, Decimal):
        return int(value) if value.is_finite() and value == int(value) and abs(value) < 2**63 else float(value)
    if isinstance(value, timedelta):
        return value.total_seconds()
    if isinstance(value, Mapping):
        return dict(value)
    return value.hex() if isinstance(value, bytes) else str(value)


def json_line(row: object) -> bytes:
    import orjson

    return orjson.dumps(row, _plain, orjson.OPT_UTC_Z | orjson.OPT_APPEND_NEWLINE)


def print_json(rows: Iterable[object]) -> None:
    sys.stdout.buffer.writelines(map(json_line, rows))
    sys.stdout.buffer.flush()


def cell(value: object) -> str:
    if isinstance(value, datetime):
        return f"{value.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}" if value.tzinfo else value.isoformat()
    if isinstance(value, float):
        return f"{value:.6g}"
    if isinstance(value, list | tuple):
        return ", ".join(f"[{cell(item)}]" if isinstance(item, list | tuple) else cell(item) for item in value)
    return "" if value is None else one_line(str(value))


def print_table(columns: Sequence[str], rows: Iterable[Iterable[object]], indent: str = "") -> None:
    lines = [[one_line(name) for name in columns], *([cell(value) for value in row] for row in rows)]
    widths = [min(80, max(map(len, column))) for column in zip(*lines, strict=True)]
    for line in lines:
        click.echo(indent + "  ".join(text.ljust(width) for text, width in zip(line, widths, strict=True)).rstrip())


def print_rows(rows: Sequence[Mapping[Any, object]], as_json: bool, indent: str = "") -> None:
    if as_json:
        print_json(rows)
    elif rows:
        print_table(list(rows[0]), (row.values() for row in rows), indent)


def remark(message: str) -> None:
    click.echo(printable(message), err=True)


def progress(unit: str, total: int | None = None) -> "tqdm[Any]":
    """Return a progress bar that shows only on a terminal, and only once the work has taken a second."""
    from tqdm import tqdm

    tqdm.monitor_interval = 0  # Its monitor is a thread, and the caller may fork.
    return tqdm(total=total, unit=f" {unit}", disable=None, delay=1, leave=False)
