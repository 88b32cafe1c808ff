"""`newsrake export`."""

from pathlib import Path

import click

from worker.cli.output import remark
from worker.operations.filters import language_code, period_of
from worker.settings import load


@click.command("export")
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--since", metavar="TIME", help="Only articles dated at or after a time, or within an age such as 7d.")
@click.option("--until", metavar="TIME", help="Only articles dated before a time or an age.")
@click.option("--feed", "feeds", metavar="ID|URL", multiple=True, help="Only from this feed; may be repeated.")
@click.option("--language", "languages", metavar="CODE", multiple=True, help="Only in this language; may be repeated.")
@click.option("--no-copies", is_flag=True, help="Leave out syndicated copies.")
@click.option("--no-text", is_flag=True, help="Leave out the lead and the body.")
def command(
    file: Path,
    since: str | None,
    until: str | None,
    feeds: tuple[str, ...],
    languages: tuple[str, ...],
    no_copies: bool,
    no_text: bool,
) -> None:
    """Write one row an article, with its keyphrases, terms and labels, to a .parquet, .jsonl or .csv FILE.

    The rows are from one moment, also while the service runs. If it fails, an earlier FILE stays as it was.

    \b
    Example:
      newsrake export news.parquet --since 30d --language en --no-copies
    """
    from schema.reports.export import Selection
    from worker.files.exporting import export

    codes = [language_code(tag) for tag in languages]
    start, end = period_of(since, until)
    selection = Selection(start, end, languages=codes, originals=no_copies)
    taken = export(load(), file, selection, feeds, with_text=not no_text)
    remark(f"wrote {taken.count} article{'s' * (taken.count != 1)} to {file}, up to change {taken.cursor}")
