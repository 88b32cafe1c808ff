"""`newsrake requeue`."""

import re
from datetime import UTC, datetime, timedelta
from typing import Literal

import click

from ingest.errors import NewsrakeError, UsageError
from worker.cli.options import keyphrase_flags, settings_from
from worker.cli.output import json_option, print_json, progress, remark
from worker.servers.connect import database

UNITS = {"m": "minutes", "h": "hours", "d": "days", "w": "weeks"}


def moment_of(text: str, flag: str = "--since") -> datetime:
    from ingest.dates import parse_time

    if span := re.fullmatch(r"(\d{1,4}(?:\.\d+)?) ?(m|min|minutes?|h|hours?|d|days?|w|weeks?)", text.strip().lower()):
        return datetime.now(UTC) - timedelta(**{UNITS[span[2][0]]: float(span[1])})
    if moment := parse_time(text):
        return moment
    raise UsageError(f"{flag} must be a time such as 2026-03-01T08:00Z, or an age such as 36h or 7d, not {text!r}")


@click.command("requeue")
@click.option("--failed", is_flag=True, help="Addresses that failed for good.")
@click.option("--retrying", is_flag=True, help="Addresses that await another try: try now.")
@click.option("--skipped", is_flag=True, help="Pages that were not articles.")
@click.option("--stale", is_flag=True, help="Articles made by another extractor or stoplist version than the current.")
@click.option("--all", "everything", is_flag=True, help="Everything.")
@click.option("--feed", metavar="ID|URL", help="Only from this feed.")
@click.option("--since", metavar="TIME", help="Only what was first seen since a time, or within an age such as 7d.")
@click.option("--url", "urls", metavar="URL", multiple=True, help="Only this address.")
@click.option("--host", metavar="HOST", help="Only on this host.")
@click.option("--reason", metavar="REASON", help="Only with this reason, such as timeout.")
@click.option(
    "--from",
    "stage",
    type=click.Choice(["fetch", "parse", "keyphrases"], case_sensitive=False),
    help="Where to start; only fetch uses the network.  [default: keyphrases if it is stored, else fetch]",
)
@click.option("--dry-run", is_flag=True, help="Only say how much.")
@json_option
@keyphrase_flags
def command(
    failed: bool,
    retrying: bool,
    skipped: bool,
    stale: bool,
    everything: bool,
    feed: str | None,
    since: str | None,
    urls: tuple[str, ...],
    host: str | None,
    reason: str | None,
    stage: Literal["fetch", "parse", "keyphrases"] | None,
    dry_run: bool,
    as_json: bool,
    **flags: object,
) -> None:
    """Mark work to be done again. The service does it behind fresh news.

    --failed, --retrying, --skipped and --stale add up; the other selectors narrow. --stale compares with the running
    workers' extractor, or else with the keyphrase settings here.

    \b
    Example:
      newsrake requeue --failed --since 7d
      newsrake requeue --all --from parse --dry-run
    """
    states = [state for state, wanted in [("failed", failed), ("retrying", retrying), ("skipped", skipped)] if wanted]
    if not any([states, stale, everything, feed, since, urls, host, reason]):
        raise UsageError("say what to requeue, such as --failed, --stale, --feed, --since, --url or --all")

    from ingest.keyphrases.extractor import Extractor
    from schema import processes
    from schema.database import transact
    from schema.feeds import subscriptions
    from schema.reports import history
    from schema.worklist.requeue import Selection, requeue
    from worker.pipeline import extractor_version

    settings, moment = settings_from(flags), moment_of(since) if since else None
    with database(settings, "service") as engine:
        with engine.connect() as db:
            version = processes.running_extractor_version(db) if stale else None
            if unknown := [url for url in urls if history.url_id(db, url) is None]:
                raise NewsrakeError(
                    f"{unknown[0]} is not on the work list; `newsrake import` takes a list of addresses"
                )
            url_ids = [found for url in urls if (found := history.url_id(db, url, writer=True))]
            feed_id = subscriptions.find(db, feed) if feed else None
        if stale and not version:
            version = extractor_version(Extractor(settings.keyphrases))
        selection = Selection(states, version, feed_id, moment, url_ids, reason, host and host.lower())
        stage = stage or ("keyphrases" if stale and not states else None)
        selected = marked = 0
        with progress("addresses") as bar:
            for more_selected, more_marked in requeue(engine, selection, stage, dry_run):
                selected, marked = selected + more_selected, marked + more_marked
                bar.update(more_selected)
        idle = marked and not dry_run and not transact(engine, processes.count_workers)
    if as_json:
        print_json([{"requeued": marked, "left_out": selected - marked, "dry_run": dry_run}])
    else:
        click.echo(f"{'would requeue' if dry_run else 'requeued'} {marked} address{'es' * (marked != 1)}")
    if selected > marked:
        lacking = "address to fetch" if stage == "fetch" else "kept page or article to start from"
        remark(f"left out {selected - marked} with no {lacking}")
    if idle:
        remark("the service is not running; `newsrake run --once` does the work")
