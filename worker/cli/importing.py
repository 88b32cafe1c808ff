"""`newsrake import`."""

import sys
from dataclasses import replace
from pathlib import Path

import click

from worker.cli.options import keyphrase_flags, network_flags, setting_flags, settings_from
from worker.cli.output import json_option, print_json, progress, remark
from worker.servers.connect import servers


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
    from ingest.sources.read import read_sources
    from worker import logs
    from worker.cli.run import run_once
    from worker.files.import_batch import Fate
    from worker.files.importing import Backfill

    def report(fate: Fate) -> None:
        bar.update()
        if fate.message:
            bar.clear()
            remark(f"newsrake: {fate.message}" if fate.kind == "failed" else f"skipped {fate.message}")

    settings = settings_from(flags)
    logs.configure("warning")
    with servers(settings) as found:
        with progress("records") as bar:
            totals = Backfill(settings, found.database_url).run(read_sources(files, detect=False), report)
        summary = {kind: totals[kind] for kind in ("stored", "known", "skipped", "failed")} | {"waiting": 0}
        if totals["listed"] or totals["relisted"]:
            with servers(settings, needs_redis=True) as both:
                fetched = run_once(replace(settings, log_level="warning", listen=None), both, polling=False)
            summary = {kind: count + fetched.get(kind, totals["relisted"]) for kind, count in summary.items()}
    if as_json:
        print_json([summary])
    else:
        line = "articles: {stored} stored, {known} known already, {skipped} skipped, {failed} failed".format(**summary)
        click.echo(line + f", {summary['waiting']} to try later" * bool(summary["waiting"]))
    sys.exit(bool(summary["failed"]))
