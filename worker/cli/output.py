"""Results on stdout, as JSON Lines or a table; remarks and progress on stderr."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from typing import Any

import click

from worker.files.json_lines import json_line
from worker.terminal import one_line, printable

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON Lines.")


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
