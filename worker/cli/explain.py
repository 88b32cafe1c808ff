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
    "skipped": "It gave no article. `newsrake requeue --url` tries it again now.",
    "failed": "It failed. `newsrake requeue --url` tries it again now.",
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
        if story["state"] in {"stored", "skipped", "failed"} and story["next_attempt_at"]:
            click.echo("Its page will be asked for again by itself, at the next attempt.")


def _explain_article(settings: Settings, article_id: int, as_json: bool) -> None:
    from worker.operations.explain import explain_article

    stored, explained, labels, caveat = explain_article(settings, article_id)
    if caveat:
        remark(f"note: {caveat}")
    if as_json:
        return print_json([*({"rank": rank, **row} for rank, row in enumerate(explained, 1)), *labels])
    _print_facts(stored)
    _print_labels(labels)
    for rank, row in enumerate(explained, 1):
        click.echo(
            f"\n{rank:>3}. {cell(row['tag'])} ({row['kind']})  score {row['score']:.3g}, RAKE {row['rake_score']:.4g}"
        )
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


def _print_labels(labels: list[dict[str, Any]]) -> None:
    for row in labels:
        if row["rank"] == 1 or row["chosen"]:
            verdict = "chosen" if row["chosen"] else "not chosen"
            click.echo(f"\n{cell(row['classifier'])}: {cell(row['label'])}  score {row['score']:.2f}, {verdict}")
            terms = (f"{cell(term['term'])} {term['effect']:+.2f}" for term in row["terms"])
            click.echo(f"     terms: {', '.join(terms)}")
