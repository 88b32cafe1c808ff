"""`newsrake extract`."""

import sys
from contextlib import closing
from pathlib import Path

import click

from worker.cli.options import keyphrase_flags, settings_from
from worker.cli.output import remark
from worker.cli.tables import table_flags, take_layout
from worker.terminal import progress


@click.command("extract")
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=click.Path(readable=False, path_type=Path))
@table_flags
@keyphrase_flags
@click.option("--jobs", type=click.IntRange(1, 256), metavar="N", help="Processes to use.  [default: one a core]")
@click.option("--json", is_flag=True, hidden=True, expose_value=False)
def command(files: tuple[Path, ...], jobs: int | None, **flags: object) -> None:
    """Print the keyphrases of articles in files. Needs no servers.

    Reads .csv, .tsv, .parquet, .jsonl, .html, .txt and .warc files, and folders of them; - is standard input.
    Prints one line of JSON an article, in the order given. The corpus statistics come from these files,
    so give all your articles in one run.

    A bad record is reported with its place, the rest goes on, and the exit status is 1.

    \b
    Examples:
      newsrake extract story.html
      newsrake extract --top 10 articles.jsonl > keyphrases.jsonl
      newsrake extract archive.csv --column body=Story
    """
    from ingest.keyphrases.extractor import Extractor
    from ingest.sources.read import read_records
    from worker.files.extracting import Extraction
    from worker.files.pool import usable_cores

    layout = take_layout(flags)
    settings = settings_from(flags)
    extractor = Extractor(settings.keyphrases)
    if settings.keyphrases.tagger:
        extractor.preload()  # Once, for all processes.
    bad_records = 0

    def report(error: str) -> None:
        nonlocal bad_records
        bad_records += 1
        remark(f"newsrake: {error}")

    with Extraction(extractor, jobs or usable_cores(), settings.parse_seconds, report) as extraction:
        with progress("articles counted") as bar:
            extraction.count(read_records(files, layout, remark), bar.update)
        with progress("articles ranked", extraction.rows) as bar, closing(extraction.rank()) as batches:
            for lines in batches:
                sys.stdout.buffer.write(b"".join(lines))
                sys.stdout.buffer.flush()
                bar.update(len(lines))
    if bad_records:
        sys.exit(1)
    if not extraction.rows:
        remark("newsrake: the files hold no articles")
