"""`newsrake import`."""

import sys
from pathlib import Path

import click

from worker.cli.options import keyphrase_flags, network_flags, setting_flags, settings_from
from worker.cli.output import json_option, print_json, remark
from worker.cli.tables import table_flags, take_layout
from worker.terminal import progress


@click.command("import")
@click.argument("files", nargs=-1, required=True, type=click.Path(allow_dash=True, path_type=Path), metavar="FILE...")
@table_flags
@setting_flags("workers")
@network_flags
@json_option
@keyphrase_flags
def command(files: tuple[Path, ...], as_json: bool, **flags: object) -> None:
    """Store and count articles from CSV, TSV, Parquet, JSON Lines, WARC files, pages, folders or lists of addresses.

    Repeating an import adds nothing. A bad record is reported with its place, and the rest goes on.

    \b
    Examples:
      newsrake import archive.csv --column body=Story --column categories=Desk
      newsrake import corpus.jsonl crawl.warc.gz saved-pages/
    """
    from ingest.sources.read import read_records
    from worker import logs
    from worker.files.import_batch import Fate
    from worker.files.importing import import_files

    def report(fate: Fate) -> None:
        bar.update()
        if fate.message:
            bar.clear()
            remark(f"newsrake: {fate.message}" if fate.kind == "failed" else f"skipped {fate.message}")

    def note(message: str) -> None:
        bar.clear()
        remark(message)

    layout = take_layout(flags)
    settings = settings_from(flags)
    logs.configure("warning")
    with progress("records") as bar:
        summary = import_files(settings, read_records(files, layout, note), report)
    if as_json:
        print_json([summary])
    else:
        line = "articles: {stored} stored, {known} known already, {skipped} skipped, {failed} failed".format(**summary)
        click.echo(line + f", {summary['waiting']} to try later" * bool(summary["waiting"]))
    sys.exit(bool(summary["failed"]))
