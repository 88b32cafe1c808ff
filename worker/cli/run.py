"""`newsrake run`."""

import click

from worker.cli.options import keyphrase_flags, network_flags, setting_flags, settings_from
from worker.cli.output import json_option, print_json
from worker.servers.connect import servers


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
    from worker.operations.feeds import subscription
    from worker.supervision.service import add_feeds, awaited_servers, run_once, serve

    settings = settings_from(flags)
    subscriptions = [subscription(url) for url in feeds]
    with servers(settings, needs_redis=True) if once else awaited_servers(settings) as found:
        add_feeds(found, subscriptions)
        if not once:
            serve(settings, found)
        elif as_json:
            print_json([run_once(settings, found)])
        else:
            click.echo(describe(run_once(settings, found)))


def describe(summary: dict[str, int]) -> str:
    trouble = any(summary[name] for name in ("feeds_failing", "skipped", "failed", "waiting"))
    return (
        "feeds: {feeds_polled} polled, {feeds_failing} failing; "
        "articles: {stored} stored, {skipped} skipped, {failed} failed, {waiting} to try later".format(**summary)
        + "; `newsrake status` says why" * trouble
    )
