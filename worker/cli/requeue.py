"""`newsrake requeue`."""

import click

from ingest.errors import UsageError
from ingest.stages import STAGES, Stage
from worker.cli.options import keyphrase_flags, settings_from
from worker.cli.output import json_option, print_json, remark
from worker.operations.filters import moment_of
from worker.terminal import progress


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
    type=click.Choice(STAGES, case_sensitive=False),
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
    stage: Stage | None,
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

    from worker.operations.requeue import Request, requeue_work

    request = Request(states, stale, feed, moment_of(since) if since else None, urls, host, reason, stage)
    with progress("addresses") as bar:
        marked, left_out, workers = requeue_work(settings_from(flags), request, dry_run, bar.update)
    if as_json:
        print_json([{"requeued": marked, "left_out": left_out, "dry_run": dry_run}])
    else:
        click.echo(f"{'would requeue' if dry_run else 'requeued'} {marked} address{'es' * (marked != 1)}")
    if left_out:
        lacking = "address to fetch" if stage == "fetch" else "kept page or article to start from"
        remark(f"left out {left_out} with no {lacking}")
    if marked and not dry_run and not workers:
        remark("the service is not running; `newsrake run --once` does the work")
