"""`newsrake import`."""

import sys
from pathlib import Path

import click

from worker.cli.options import keyphrase_flags, network_flags, setting_flags, settings_from
from worker.cli.output import json_option, print_json, remark
from worker.terminal import progress


@click.command("import")
@click.argument("files", nargs=-1, required=True, type=click.Path(allow_dash=True, path_type=Path), metavar="FILE...")
@setting_flags("workers")
@network_flags
@json_option
@keyphrase_flags
def command(files: tuple[Path, ...], as_json: bool, **flags: object) -> None:
    """Store and count articles from JSON Lines, WARC files, pages, folders of them, or lists of addresses.

    Repeating an import adds nothing. A bad record is reported with its place, and the rest goes on.

    \b
    Example:
      newsrake import corpus.jsonl crawl.warc.gz saved-pages/
    """
    from worker import logs
    from worker.files.import_batch import Fate
    from worker.files.importing import import_files

    def report(fate: Fate) -> None:
        bar.update()
        if fate.message:
            bar.clear()
            remark(f"newsrake: {fate.message}" if fate.kind == "failed" else f"skipped {fate.message}")

    settings = settings_from(flags)
    logs.configure("warning")
    with progress("records") as bar:
        summary = import_files(settings, files, report)
    if as_json:
        print_json([summary])
    else:
        line = "articles: {stored} stored, {known} known already, {skipped} skipped, {failed} failed".format(**summary)
        click.echo(line + f", {summary['waiting']} to try later" * bool(summary["waiting"]))
    sys.exit(bool(summary["failed"]))
