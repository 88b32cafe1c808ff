"""`newsrake demo`."""

from typing import Any

import click

from worker.cli.options import setting_flags, settings_from
from worker.cli.output import remark
from worker.cli.run import describe


@click.command("demo")
@setting_flags("listen")
def command(**flags: object) -> None:
    """Run the whole service on a few invented papers, in a scratch home, and show their keyphrases, labels and events.

    With --listen it stays up, to show the dashboard, until Ctrl-C.

    \b
    Example:
      newsrake demo --listen 8080
    """
    from worker.demo.running import demo, program

    given = settings_from(flags)
    with demo(given) as done:
        for article in done.articles:
            _print_article(article)
        click.echo(click.style("\nToday's events", bold=True))
        for event in done.events:
            click.echo(f"    {event['sources']} papers, {event['articles']} articles: {event['title']}")
        click.echo()
        remark(describe(done.summary))
        if flags["listen"]:
            remark(f"While this runs, try in another terminal: {done.command} search ferries")
            done.show_dashboard(given.listen)
        else:
            remark(f"To see them all in the dashboard: {program()} demo --listen 8080")
            remark(f"To follow feeds of your own: {program()} run --help")


def _print_article(article: dict[str, Any]) -> None:
    labels = [label for chosen in article["labels"].values() for label in chosen]
    facts = ", ".join([article["source"], article["language"], *labels])
    tags = map(_with_kind, article["tags"], article["kinds"], strict=True)
    click.echo(f"{click.style(article['title'], bold=True)} ({facts})\n    {', '.join(tags)}")


def _with_kind(tag: str, kind: str) -> str:
    return tag if kind == "concept" else tag + click.style(f" ({kind})", dim=True)
