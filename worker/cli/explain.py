"""`newsrake explain`."""

from typing import TYPE_CHECKING, Any

import click

from ingest.errors import NewsrakeError
from worker.cli.options import keyphrase_flags, settings_from
from worker.cli.output import cell, json_option, print_json, print_rows, remark
from worker.servers.connect import database
from worker.settings import Settings

if TYPE_CHECKING:
    from sqlalchemy import Connection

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
    with database(settings) as engine, engine.connect() as db:
        if what.isdecimal():
            _explain_article(db, int(what), settings, as_json)
        else:
            _explain_url(db, what, as_json)


def _print_facts(facts: dict[str, Any]) -> None:
    for name, fact in facts.items():
        if fact not in (None, [], "") and fact is not False:
            click.echo(f"{name.replace('_', ' ') + ':':<19}{'yes' if fact is True else cell(fact)}")


def _explain_url(db: "Connection", url: str, as_json: bool) -> None:
    from ingest.web.urls import source_of
    from schema.reports import history

    if (url_id := history.url_id(db, url)) is None:
        if feeds := history.feeds_of_site(db, source_of(url if ":" in url else f"https://{url}")):
            print_rows(feeds, as_json)
        where = "the site's feeds are above" if feeds else "no feed is on that site"
        raise NewsrakeError(f"no feed or import has listed {url}; {where}")
    story = history.of_url(db, url_id)
    if as_json:
        print_json([story])
    else:
        _print_facts(story | {"stage": story["stage"] if story["state"] in {"pending", "working"} else None})
        click.echo("\n" + STATES[story["state"]].format(**story))


def _explain_article(db: "Connection", article_id: int, settings: Settings, as_json: bool) -> None:
    from ingest.keyphrases.extractor import Extractor
    from schema.articles import records
    from schema.reports import history
    from worker.corpora import load_knowledge

    if (stored := history.of_article(db, article_id)) is None:
        raise NewsrakeError(f"there is no article {article_id}")
    article, extractor = records.load(db, [article_id])[article_id], Extractor(settings.keyphrases)
    explained: list[dict[str, Any]] = extractor.explain(
        article, load_knowledge(db, article.language, stored["stoplist_version"]).corpus
    )
    phrases = stored.pop("phrases")
    if not stored["extractor_version"].startswith(f"{extractor.version}/"):
        remark(f"note: this explains {extractor.version}; give the service's keyphrase options to match what is stored")
    elif phrases != [row["phrase"] for row in explained]:
        remark("note: its stoplist version's statistics are no longer kept, so this differs from what is stored")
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
