"""`newsrake demo`."""

import click

from worker.cli.options import setting_flags, settings_from
from worker.cli.output import remark
from worker.servers.connect import servers

KEYPHRASES = """SELECT language, title, (SELECT string_agg(phrase, ', ' ORDER BY rank) FROM keyphrases
    WHERE article_id = a.id AND rank <= 6) FROM articles a ORDER BY language, published_at DESC"""


@click.command("demo")
@setting_flags("listen")
def command(**flags: object) -> None:
    """Run the whole service on a few bundled articles, in a scratch home, and show their keyphrases.

    With --listen it stays up, to show the dashboard, until Ctrl-C.

    \b
    Example:
      newsrake demo --listen 8080
    """
    import os
    from dataclasses import replace
    from ipaddress import ip_network
    from pathlib import Path
    from tempfile import TemporaryDirectory

    from schema.database import connect, transact
    from schema.feeds.subscriptions import add
    from schema.reports.adhoc import ask
    from worker.cli.feeds import subscription
    from worker.cli.run import describe, run_once
    from worker.demo.server import serving
    from worker.settings import Settings
    from worker.supervision.service import serve

    given = settings_from(flags)
    with TemporaryDirectory(prefix="newsrake-demo-") as home, serving() as feeds:
        # The user's own servers and settings are left out of it.
        loopback = (ip_network("127.0.0.1"),)
        settings = Settings(
            Path(home), given.cache, allow_network=loopback, host_delay=0, workers=2, log_level="warning"
        )
        os.environ["no_proxy"] = "*"
        with servers(settings, needs_redis=True) as found:
            engine, reader = connect(found.database_url), connect(found.reader_url, "reader")
            transact(engine, add, [subscription(url) for url in feeds])
            engine.dispose()
            summary = run_once(settings, found)
            with ask(reader, KEYPHRASES) as (_, rows):
                for language, title, phrases in rows:
                    click.echo(f"{click.style(title, bold=True)} ({language})\n    {phrases}")
            reader.dispose()
            click.echo()
            remark(describe(summary))
            if flags["listen"]:
                serve(replace(settings, listen=given.listen, log_level="info"), found)
            else:
                remark("Now try your own: newsrake run https://example.com/feed.xml")
