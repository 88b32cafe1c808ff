"""`newsrake explain`."""

from typing import Any

import click

from worker.cli.options import keyphrase_flags, settings_from
from worker.cli.output import cell, json_option, print_json, print_rows, remark
from worker.settings import Settings

EFFECTS_SHOWN = 4
STATES = {
    "pending": "It is waiting for its turn.",
    "working": "A worker has it now.",
    "retrying": "It met a passing fault, and will be tried again.",
    "stored": "Its article is stored. `newsrake explain {article_id}` explains the keyphrases.",
    "skipped": "It gave no article, and is left alone. `newsrake requeue --url` tries it again.",
    "failed": "It failed for good. `newsrake requeue --url` tries it again.",
}


@click.command("explain")
@click.argument("what", metavar="URL|ID")
@json_option
@keyphrase_flags
def command(what: str, as_json: bool, **flags: object) -> None:
    """Tell what became of an address, or how each keyphrase of an article got its score.

    \b
    Example:
      newsrake explain https://example.com/news/pier
      newsrake explain 42
    """
    settings = settings_from(flags)
    if what.isdecimal():
        _explain_article(settings, int(what), as_json)
    else:
        _explain_url(settings, what, as_json)


def _print_facts(facts: dict[str, Any]) -> None:
    for name, fact in facts.items():
        if fact not in (None, [], "") and fact is not False:
            click.echo(f"{name.replace('_', ' ') + ':':<19}{'yes' if fact is True else cell(fact)}")


def _explain_url(settings: Settings, url: str, as_json: bool) -> None:
    from worker.operations.explain import UnlistedError, explain_address

    try:
        story = explain_address(settings, url)
    except UnlistedError as error:
        print_rows(error.feeds, as_json)
        raise
    if as_json:
        print_json([story])
    else:
        _print_facts(story | {"stage": story["stage"] if story["state"] in {"pending", "working"} else None})
        click.echo("\n" + STATES[story["state"]].format(**story))


def _explain_article(settings: Settings, article_id: int, as_json: bool) -> None:
    from worker.operations.explain import explain_article

    stored, explained, caveat = explain_article(settings, article_id)
    if caveat:
        remark(f"note: {caveat}")
    if as_json:
        return print_json({"rank": rank, **row} for rank, row in enumerate(explained, 1))
    _print_facts(stored)
    for rank, row in enumerate(explained, 1):
        click.echo(f"\n{rank:>3}. {cell(row['phrase'])}  score {row['score']:.3g}, RAKE {row['rake_score']:.4g}")
        words = (
            f"{cell(w['word'])} {w['score']:.4g} (frequency {w['frequency']:g}, degree {w['degree']:g})"
            for w in row["words"]
        )
        click.echo(f"     words: {' + '.join(words)}")
        if row.get("absorbed"):
            click.echo(f"     absorbed: {cell(row['absorbed'])}")
        for effect in row.get("effects", [])[:EFFECTS_SHOWN]:
            click.echo(f"     {effect['effect']:+.2f} {effect['feature']} ({effect['value']:.3g})")
    return None
