"""`newsrake feeds`."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import click

from ingest.errors import InputError, NewsrakeError, RejectedError, UsageError
from worker.cli.options import network_flags, settings_from
from worker.cli.output import json_option, print_rows, remark
from worker.servers.connect import database

if TYPE_CHECKING:
    from ingest.feeds.opml import Subscription

feed_names = click.argument("names", nargs=-1, required=True, metavar="ID|URL...")


def subscription(url: str, title: str = "", category: str = "", language: str = "") -> "Subscription":
    from ingest.feeds.opml import Subscription
    from ingest.text.clean import clean_line
    from ingest.text.detect import normalise_language
    from ingest.web.urls import clean_url

    try:
        return Subscription(clean_url(url), title, clean_line(category), normalise_language(language))
    except RejectedError as error:
        raise UsageError(f"{url} is not a feed's address: {error.detail}") from None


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
    from ingest.errors import NotFeedError
    from schema.database import transact
    from schema.feeds import subscriptions
    from worker.operations.feeds import find_feeds
    from worker.terminal import printable

    settings, refused = settings_from(flags), False
    wanted = [subscription(url if ":" in url else f"https://{url}", "", category, language) for url in urls]
    if language and not wanted[0].language:
        raise UsageError(f"--language must be a language code such as en or nb, not {language!r}")
    with database(settings, "service") as engine:
        for url in (feed.url for feed in wanted):
            found = {url: ""}
            try:
                found = find_feeds(engine, settings, url) if check else found
            except NotFeedError as error:
                remark(f"newsrake: {url}: {error.detail}; --no-check adds it as it is")
                found, refused = {}, True
            except NewsrakeError as error:
                remark(f"{url} cannot be fetched now ({error}); the service will keep trying")
            for address, title in found.items():
                new = transact(engine, subscriptions.add, [subscription(address, title, category, language)])
                click.echo(printable(f"{'added' if new else 'already listed:'} {address} {title}".strip()))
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


def _change(names: Iterable[str], done: str, paused: bool | None = None) -> None:
    from schema.feeds import subscriptions

    with database() as engine, engine.begin() as db:
        ids = sorted({subscriptions.find(db, name) for name in names})
        subscriptions.remove(db, ids) if paused is None else subscriptions.set_paused(db, ids, paused)
    click.echo(f"{done} feed{'s' * (len(ids) > 1)} {', '.join(map(str, ids))}")


@command.command()
@feed_names
def remove(names: tuple[str, ...]) -> None:
    """Remove feeds. Their articles stay.

    \b
    Example:
      newsrake feeds remove 3
    """
    _change(names, "removed")


@command.command()
@feed_names
def pause(names: tuple[str, ...]) -> None:
    """Stop polling feeds until they are resumed.

    \b
    Example:
      newsrake feeds pause https://example.com/feed.xml
    """
    _change(names, "paused", paused=True)


@command.command()
@feed_names
def resume(names: tuple[str, ...]) -> None:
    """Poll paused feeds again.

    \b
    Example:
      newsrake feeds resume 3
    """
    _change(names, "resumed", paused=False)


@command.command("import")
@click.argument("files", nargs=-1, required=True, type=click.File("rb"), metavar="FILE...")
def import_opml(files: tuple[BinaryIO, ...]) -> None:
    """Add the feeds in OPML files. Nothing is fetched.

    \b
    Example:
      newsrake feeds import subscriptions.opml
    """
    from ingest.feeds.opml import read_opml
    from schema.database import transact
    from schema.feeds import subscriptions

    wanted, faults = {}, []
    for file in files:
        try:
            outlines = read_opml(file.read())
        except InputError as error:
            raise InputError(f"{file.name}: {error}") from None
        for outline in outlines:
            try:
                feed = subscription(outline.url, outline.title, outline.category, outline.language)
                wanted[feed.url] = feed
            except UsageError as error:
                faults.append(f"newsrake: {file.name}: {error}")
    with database() as engine:
        new = transact(engine, subscriptions.add, list(wanted.values()))
    for fault in faults:
        remark(fault)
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
    from ingest.feeds.parse import parse_feed
    from ingest.web.page import Page

    settings = settings_from(flags)
    try:
        if "://" in source:
            from worker.operations import feeds

            feed = feeds.preview(settings, subscription(source).url)
        else:
            with Path(source).open("rb") as file:
                body = file.read(int(settings.max_feed_mb * 1e6) + 1)
            if len(body) > settings.max_feed_mb * 1e6:
                raise RejectedError("too_large", f"more than {settings.max_feed_mb:g} MB")
            feed = parse_feed(Page(body))
    except RejectedError as error:
        raise InputError(f"{source}: {error}") from None
    entries = feed.entries or feed.children
    print_rows([{"url": entry.url, "title": entry.title, "published": entry.published} for entry in entries], as_json)
    if not feed.entries:
        remark("this is an index of the sitemaps above" if entries else "the feed has no entries")
