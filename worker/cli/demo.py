"""`newsrake demo`."""

import click

from worker.cli.options import setting_flags, settings_from
from worker.cli.output import remark
from worker.cli.run import describe


@click.command("demo")
@setting_flags("listen")
def command(**flags: object) -> None:
    """Run the whole service on a few bundled articles, in a scratch home, and show their keyphrases.

    With --listen it stays up, to show the dashboard, until Ctrl-C.

    \b
    Example:
      newsrake demo --listen 8080
    """
    from worker.demo.running import demo

    given = settings_from(flags)
    with demo(given.cache) as done:
        for article in done.articles:
            title = click.style(article["title"], bold=True)
            tags = map(_with_kind, article["tags"], article["kinds"])
            click.echo(f"{title} ({article['language']})\n    {', '.join(tags)}")
        click.echo()
        remark(describe(done.summary))
        if flags["listen"]:
            done.show_dashboard(given.listen)
        else:
            remark("Now try your own: newsrake run https://example.com/feed.xml")


def _with_kind(tag: str, kind: str) -> str:
    return tag if kind == "concept" else tag + click.style(f" ({kind})", dim=True)
