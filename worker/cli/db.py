"""`newsrake db`."""

from pathlib import Path

import click

from worker.cli.output import remark
from worker.servers.connect import servers
from worker.settings import load


@click.group("db")
def command() -> None:
    """Reach, upgrade, back up and restore the database.

    \b
    Example:
      psql "$(newsrake db url)"
    """


@command.command()
@click.option("--owner", is_flag=True, help="An address that may write, for administration.")
def url(owner: bool) -> None:
    """Print a read-only address for psql or pandas.

    The embedded server stays up while the service runs or, if it is not running, until `newsrake db stop`.

    \b
    Example:
      psql "$(newsrake db url)" -c "select count(*) from articles"
    """
    from worker.operations.database import open_address

    click.echo(open_address(load(), owner))


@command.command()
def stop() -> None:
    """Stop the embedded server that `db url` left up; while a command is using it, when that ends.

    \b
    Example:
      newsrake db stop
    """
    from worker.operations.database import stop_embedded

    stopped = stop_embedded(load())
    remark(f"the embedded server {'is stopped' if stopped else 'is in use, and stops with its last user'}")


@command.command()
def migrate() -> None:
    """Create or upgrade the schema. Every other command does so too, when it has to.

    \b
    Example:
      NEWSRAKE_DATABASE_URL=postgresql://news@db.example.com/news newsrake db migrate
    """
    from schema.migrate import REVISIONS

    with servers(load()):
        click.echo(f"the schema is at revision {REVISIONS[-1]}")


@command.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def backup(file: Path) -> None:
    """Write all data to FILE, in pg_dump's custom format. The service may be running.

    \b
    Example:
      newsrake db backup newsrake.dump
    """
    from worker.servers.backup import dump

    with servers(load()) as found:
        dump(found, file)
    remark(f"wrote {file}")


@command.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def restore(file: Path) -> None:
    """Load a backup into a database that holds no feeds or articles, such as that of a new home.

    \b
    Example:
      NEWSRAKE_HOME=~/restored newsrake db restore newsrake.dump
    """
    from worker.servers import backup

    with servers(load()) as found:
        backup.restore(found, file)
    remark(f"restored {file}")
