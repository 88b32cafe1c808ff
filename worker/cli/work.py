"""`newsrake work`."""

import click

from ingest.errors import UsageError
from worker.cli.options import keyphrase_flags, network_flags, setting_flags, settings_from


@click.command("work")
@setting_flags("workers", "log_level")
@network_flags
@keyphrase_flags
def command(**flags: object) -> None:
    """Run workers only, for a service that runs elsewhere. Give every machine the same settings.

    \b
    Example:
      NEWSRAKE_DATABASE_URL=postgresql://news@db/news NEWSRAKE_REDIS_URL=redis://db newsrake work
    """
    from dataclasses import replace

    from worker.supervision.service import awaited_servers, serve

    settings = replace(settings_from(flags), listen=None)
    if settings.workers == 0:
        raise UsageError("`work` needs at least one worker")
    with awaited_servers(settings) as found:
        serve(settings, found, coordinating=False)
