"""`newsrake sql`."""

import sys
from itertools import islice

import click

from worker.cli.output import json_option, print_json, print_table, remark
from worker.servers.connect import database

TABLE_ROWS = 10_000


@click.command("sql")
@json_option
@click.argument("query")
def command(query: str, as_json: bool) -> None:
    """Run one read-only query on the public views. A QUERY of - is read from standard input.

    \b
    Example:
      newsrake sql "select phrase, score from keyphrases where article_id = 1 order by rank"
    """
    from schema.reports.adhoc import ask

    with database(use="reader") as engine, ask(engine, sys.stdin.read() if query == "-" else query) as (columns, rows):
        if as_json:
            print_json(dict(zip(columns, row, strict=True)) for row in rows)
        elif not columns:
            remark("no rows")
        else:
            while batch := list(islice(rows, TABLE_ROWS)):
                print_table(columns, batch)
