"""`newsrake run`."""

from typing import TYPE_CHECKING

import click

from ingest.errors import NewsrakeError
from worker.cli.options import keyphrase_flags, network_flags, setting_flags, settings_from
from worker.cli.output import json_option, print_json
from worker.servers.connect import servers
from worker.settings import Settings

if TYPE_CHECKING:
    from worker.servers.shared import Servers


@click.command("run")
@click.argument("feeds", nargs=-1, metavar="[FEED]...")
@click.option("--once", is_flag=True, help="Poll every feed now, finish all work that is due, and exit.")
@setting_flags("workers", "listen", "log_level")
@network_flags
@json_option
@keyphrase_flags
def command(feeds: tuple[str, ...], once: bool, as_json: bool, **flags: object) -> None:
    """Run the service, first adding the feeds named. Ctrl-C stops it, and loses nothing.

    \b
    Example:
      newsrake run https://example.com/feed.xml --listen 8080
    """
    from schema.database import connect, transact
    from schema.feeds.subscriptions import add
    from worker.cli.feeds import subscription
    from worker.supervision.service import serve

    settings, subscriptions = settings_from(flags), [subscription(url) for url in feeds]
    with servers(settings, needs_redis=True) as found:
        engine = connect(found.database_url)
        transact(engine, add, subscriptions)
        engine.dispose()
        if not once:
            serve(settings, found)
        elif as_json:
            print_json([run_once(settings, found)])
        else:
            click.echo(describe(run_once(settings, found)))


def run_once(settings: Settings, found: "Servers", polling: bool = True) -> dict[str, int]:
    from schema.database import connect, transact
    from schema.feeds.polling import make_all_due, now
    from schema.reports import health
    from worker.coordinator.completion import Once
    from worker.supervision.service import serve

    engine = connect(found.database_url, "report")
    began = transact(engine, make_all_due if polling else now)
    engine.dispose()
    if not serve(settings, found, polling=polling, once=Once(began, polling)):
        raise NewsrakeError("stopped before the work was done; the next run goes on from here")
    summary = transact(engine, health.summary_since, began)
    engine.dispose()
    return summary


def describe(summary: dict[str, int]) -> str:
    trouble = any(summary[name] for name in ("feeds_failing", "skipped", "failed", "waiting"))
    return (
        "feeds: {feeds_polled} polled, {feeds_failing} failing; "
        "articles: {stored} stored, {skipped} skipped, {failed} failed, {waiting} to try later".format(**summary)
        + "; `newsrake status` says why" * trouble
    )
