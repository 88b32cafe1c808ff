"""The `newsrake` command: finds the subcommand and turns errors into one line and an exit status."""

import os
import signal
import sys
from importlib import import_module

import click

from ingest.errors import NewsrakeError, UsageError
from worker.terminal import printable

# Each command lives in the module of this package named beside it, under the name `command`.
COMMANDS = {
    "demo": "demo",
    "run": "run",
    "work": "work",
    "feeds": "feeds",
    "status": "status",
    "explain": "explain",
    "requeue": "requeue",
    "import": "backfill",
    "extract": "extract",
    "stoplist": "stoplist",
    "sql": "sql",
    "changes": "changes",
    "export": "export",
    "db": "db",
    "evaluate": "evaluate",
    "train": "train",
}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"worker.cli.{COMMANDS[cmd_name]}").command
        return command


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="newsrake")
def newsrake() -> None:
    """Watch news feeds and keep each article's keyphrases in PostgreSQL.

    \b
    Example:
      newsrake run --once https://example.com/feed.xml
      newsrake sql "select phrase, count(*) from keyphrases group by 1 order by 2 desc limit 10"
    """


def main() -> None:
    # The work is spread over processes, so NumPy's own threads would only compete with them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # So that a command which is told to stop still stops the servers that it started.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        newsrake(prog_name="newsrake")
    except (NewsrakeError, OSError) as error:
        click.echo(f"newsrake: {printable(str(error))}", err=True)
        sys.exit(2 if isinstance(error, UsageError) else 1)
