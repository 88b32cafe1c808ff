"""`newsrake status`."""

from typing import TYPE_CHECKING

import click

from worker.cli.output import cell, json_option, print_json, print_rows
from worker.settings import load
from worker.terminal import printable

if TYPE_CHECKING:
    from schema.reports.health import Report
    from schema.reports.pulse import Pulse


@click.command("status")
@json_option
def command(as_json: bool) -> None:
    """Say whether the service is healthy, and if not, why.

    \b
    Example:
      newsrake status
    """
    from dataclasses import asdict

    from worker.operations.status import status

    pulse, report = status(load())
    problems = pulse.problems + report.problems
    if as_json:
        print_json([{"healthy": not problems, **asdict(pulse), **asdict(report), "problems": problems}])
    else:
        _print_verdict(problems, pulse.warnings)
        _print_figures(pulse, report)


def _print_verdict(problems: list[str], warnings: list[str]) -> None:
    if problems:
        click.secho("Not healthy", fg="red", bold=True)
    elif warnings:
        click.secho("Working, with warnings", fg="yellow", bold=True)
    else:
        click.secho("Healthy", fg="green", bold=True)
    for line in problems + warnings:
        click.echo(f"  - {printable(line)}")


def _print_figures(pulse: Pulse, report: Report) -> None:
    from schema.reports.health import SHOWN
    from schema.reports.pulse import duration

    age = "" if pulse.backlog_age is None else f" (oldest {duration(pulse.backlog_age)})"
    languages = [
        f"{row['language']} {row['articles']:,} (stoplist {row['stoplist_version']})" for row in report.corpora[:4]
    ]
    lines = {
        "Service": f"{'running' if pulse.running else 'stopped'}; workers: {pulse.workers}"
        + f"; standing by: {pulse.standbys}" * bool(pulse.standbys),
        "Backlog": f"{pulse.backlog:,} fresh{age}, {pulse.requeued:,} requeued or old, "
        f"{pulse.working:,} in hand, {pulse.retrying:,} to retry",
        "Articles": f"{report.articles:,}; {report.stored_last_hour:,} in the last hour, "
        f"{report.stored_last_day:,} in the last day"
        + (f"; latest {cell(report.last_stored_at)}" if report.last_stored_at else ""),
        "Not stored": f"{report.failed:,} failed, {report.skipped:,} skipped",
        "Feeds": ", ".join(f"{count:,} {state}" for state, count in report.feeds.items())
        or "none; `newsrake feeds add URL` adds one",
        "Corpus": ", ".join(languages + [f"{len(report.corpora) - 4} more"] * (len(report.corpora) > 4)) or "empty",
    }
    click.echo()
    for label, line in lines.items():
        click.echo(f"{label:<12}{line}")
    tables = {
        "Setbacks in the last day": report.reasons[:SHOWN],
        "Hosts with most setbacks": report.hosts,
        "Troubled feeds": report.troubled_feeds,
    }
    for heading, rows in tables.items():
        if rows:
            click.secho(f"\n{heading}", bold=True)
            print_rows(rows, as_json=False, indent="  ")
