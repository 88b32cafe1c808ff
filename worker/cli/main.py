"""The `newsrake` command: finds the subcommand and turns errors into one line and an exit status."""

import atexit
import gc
import os
import signal
import sys
from importlib import import_module

import click

from ingest.errors import NewsrakeError, UsageError

# Each command's module in this package, where it is called `command`, and its summary. The summaries stand here so
# that the list of commands needs no import.
COMMANDS = {
    "demo": ("demo", "Run the whole service on a few bundled articles."),
    "run": ("run", "Run the service."),
    "work": ("work", "Run workers only, on a further machine."),
    "feeds": ("feeds", "Add, list, pause, remove, import, export and preview feeds."),
    "status": ("status", "Say whether the service is healthy, and if not, why."),
    "explain": ("explain", "Tell what became of an address, or how keyphrases got their scores."),
    "requeue": ("requeue", "Mark work to be done again."),
    "import": ("importing", "Store articles from files."),
    "extract": ("extract", "Print the keyphrases of files, with no servers."),
    "stoplist": ("stoplist", "See and steer each language's stoplist."),
    "classifier": ("classifier", "Train classifiers that label every article."),
    "search": ("search", "Find articles by their words."),
    "sql": ("sql", "Run a read-only query."),
    "changes": ("changes", "Print each creation, revision and deletion of an article."),
    "export": ("export", "Write the articles as Parquet, JSON Lines or CSV."),
    "db": ("db", "Reach, upgrade, back up and restore the database."),
    "evaluate": ("evaluate", "Measure keyphrases against categories or gold labels."),
    "train": ("train", "Fit a ranker on your own gold keyphrases."),
}
OBJECTS_BETWEEN_COLLECTIONS = 30_000
"""Imports and batches make many small objects, which Python's default of 700 would have visited over and over."""


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"worker.cli.{COMMANDS[cmd_name][0]}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in COMMANDS.items()])


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="newsrake")
def newsrake() -> None:
    """Watch news feeds and keep each article's keyphrases in PostgreSQL.

    \b
    Example:
      newsrake run --once https://example.com/feed.xml
      newsrake sql "select tag, count(*) from keyphrases group by 1 order by 2 desc limit 10"
    """


def main() -> None:
    # The work is spread over processes, so NumPy's own threads would only compete with them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # So that a command which is told to stop still stops the servers that it started.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # Or a short command would spend a quarter of its time on freeing its modules as it ends.
    atexit.register(gc.freeze)
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    try:
        newsrake(prog_name="newsrake")
    except (NewsrakeError, OSError) as error:
        from worker.terminal import printable

        click.echo(f"newsrake: {printable(str(error))}", err=True)
        sys.exit(2 if isinstance(error, UsageError) else 1)
