"""`newsrake feeds`."""

import sys
from typing import BinaryIO

import click

from ingest.errors import NotFeedError
from worker.cli.options import network_flags, settings_from
from worker.cli.output import json_option, print_rows, remark
from worker.operations import feeds
from worker.operations.filters import language_code
from worker.servers.connect import database
from worker.terminal import printable

feed_names = click.argument("names", nargs=-1, required=True, metavar="ID|URL...")


@click.group("feeds")
def command() -> None:
    """Manage the feeds: RSS, Atom, JSON Feed and news sitemaps.

    \b
    Example:
      newsrake feeds add https://example.com/
    """


@command.command()
@click.argument("urls", nargs=-1, required=True, metavar="URL...")
@click.option("--category", default="", help="A category for all of its articles.")
@click.option("--language", default="", help="The language that its articles are expected in.")
@click.option("--check/--no-check", default=True, help="Fetch the address now, and look for feeds if it is a site's.")
@network_flags
def add(urls: tuple[str, ...], category: str, language: str, check: bool, **flags: object) -> None:
    """Add feeds, or the feeds of a site. A feed that cannot be fetched just now is added all the same.

    \b
    Example:
      newsrake feeds add https://example.com/sport/rss --category sport --language en
    """
    settings, refused = settings_from(flags), False
    language = language and language_code(language)
    wanted = [feeds.subscription(url if ":" in url else f"https://{url}", "", category, language) for url in urls]
    with database(settings, "batch") as engine:
        for feed in wanted:
            try:
                addition = feeds.add(engine, settings, feed, check)
            except NotFeedError as error:
                remark(f"newsrake: {feed.url}: {error.detail}; --no-check adds it as it is")
                refused = True
                continue
            if addition.fault:
                remark(f"{feed.url} cannot be fetched now ({addition.fault}); the service will keep trying")
            for url, title, new in addition.feeds:
                click.echo(printable(f"{'added' if new else 'already listed:'} {url} {title}".strip()))
    sys.exit(refused)


@command.command("list")
@json_option
def list_feeds(as_json: bool) -> None:
    """List the feeds and how they fare.

    \b
    Example:
      newsrake feeds list --json
    """
    from schema.database import transact
    from schema.feeds import subscriptions

    with database() as engine:
        rows = transact(engine, subscriptions.overview)
    shown = ("id", "state", "url", "title", "category", "last_new_at", "last_error")
    print_rows(rows if as_json else [{name: row[name] for name in shown} for row in rows], as_json)
    if not rows:
        remark("there are no feeds; add one with `newsrake feeds add URL`")


def _report(done: str, ids: list[int]) -> None:
    click.echo(f"{done} feed{'s' * (len(ids) > 1)} {', '.join(map(str, ids))}")


@command.command()
@feed_names
def remove(names: tuple[str, ...]) -> None:
    """Remove feeds. Their articles stay.

    \b
    Example:
      newsrake feeds remove 3
    """
    with database() as engine:
        _report("removed", feeds.remove(engine, names))


@command.command()
@feed_names
def pause(names: tuple[str, ...]) -> None:
    """Stop polling feeds until they are resumed.

    \b
    Example:
      newsrake feeds pause https://example.com/feed.xml
    """
    with database() as engine:
        _report("paused", feeds.set_paused(engine, names, paused=True))


@command.command()
@feed_names
def resume(names: tuple[str, ...]) -> None:
    """Poll paused feeds again.

    \b
    Example:
      newsrake feeds resume 3
    """
    with database() as engine:
        _report("resumed", feeds.set_paused(engine, names, paused=False))


@command.command("import")
@click.argument("files", nargs=-1, required=True, type=click.File("rb"), metavar="FILE...")
def import_opml(files: tuple[BinaryIO, ...]) -> None:
    """Add the feeds in OPML files. Nothing is fetched.

    \b
    Example:
      newsrake feeds import subscriptions.opml
    """
    from schema.database import transact
    from schema.feeds import subscriptions

    wanted, faults = feeds.read_opml_files(files)
    with database() as engine:
        new = transact(engine, subscriptions.add, wanted)
    for fault in faults:
        remark(f"newsrake: {fault}")
    click.echo(f"feeds: {new} added, {len(wanted) - new} already listed")
    sys.exit(bool(faults))


@command.command("export")
@click.argument("file", default="-", type=click.File("wb", lazy=True, atomic=True))
def export_opml(file: BinaryIO) -> None:
    """Write the feeds as OPML, to FILE or standard output. Addresses are whole, with any password.

    \b
    Example:
      newsrake feeds export subscriptions.opml
    """
    from ingest.feeds.opml import write_opml
    from schema.database import transact
    from schema.feeds import subscriptions

    with database() as engine:
        file.write(write_opml(transact(engine, subscriptions.subscriptions)))


@command.command()
@click.argument("source", metavar="FILE|URL")
@json_option
@network_flags
def preview(source: str, as_json: bool, **flags: object) -> None:
    """Show a feed's entries in document order. Nothing is stored.

    \b
    Example:
      newsrake feeds preview https://example.com/feed.xml
    """
    feed = feeds.preview(settings_from(flags), source)
    entries = feed.entries or feed.children
    print_rows([{"url": entry.url, "title": entry.title, "published": entry.published} for entry in entries], as_json)
    for fault in feed.faults:
        remark(fault)
    if not feed.entries:
        remark("this is an index of the sitemaps above" if entries else "the feed has no entries")
