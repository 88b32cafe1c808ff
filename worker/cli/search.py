"""`newsrake search`."""

from contextlib import closing
from typing import Any, Literal

import click

from worker.cli.output import json_option, print_json, print_table, remark
from worker.settings import load

TABLE_ROWS = 20
TITLE_WIDTH = 100


# A word such as -hamas is part of the query, and no cluster of short options.
@click.command("search", context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@click.argument("words", metavar="QUERY", nargs=-1)
@click.option("--language", metavar="CODE", default="", help="Only in this language; `no` is both nb and nn.")
@click.option("--source", metavar="HOST", default="", help="Only from this publisher, such as nrk.no.")
@click.option("--since", metavar="TIME", default="", help="Only dated at or after a time, or within an age such as 7d.")
@click.option("--until", metavar="TIME", default="", help="Only dated before a time or an age.")
@click.option("--label", metavar="[CLASSIFIER:]LABEL", default="", help="Only those that a classifier gave this label.")
@click.option("--newest", is_flag=True, help="List the newest first, and not the best.")
@click.option(
    "--limit", metavar="N", type=click.IntRange(1), help=f"List so many.  [default: {TABLE_ROWS}; all with --json]"
)
@json_option
@click.pass_context
def command(
    context: click.Context, /, words: tuple[str, ...], newest: bool, limit: int | None, as_json: bool, **filters: str
) -> None:
    """Find the articles that have all the words of QUERY, in any inflection, and say how many there are.

    A query may also have "a phrase", this or that, -not and a prefix*. Hits in a headline or a keyphrase come first.
    With filters alone, all the articles that pass them are listed.

    \b
    Example:
      newsrake search '"flood barrier" -Venice' --since 30d --language en
    """
    if words == ("-h",):
        click.echo(context.get_help())
        return
    if unknown := [word for word in words if word.startswith("--")]:
        raise click.NoSuchOption(unknown[0], ctx=context)
    if not any(text.strip() for text in (*words, *filters.values())):
        raise click.UsageError("Give a word to look for, or a filter.")
    from worker.operations.search import pages, search_of

    search = search_of(" ".join(words), **filters, flag="--")
    order: Literal["best", "newest"] = "newest" if newest else "best"
    shown = total = 0
    with closing(pages(load(), search, order, limit or (None if as_json else TABLE_ROWS))) as found:
        for page in found:
            _print(page.rows, as_json)
            shown, total = shown + len(page.rows), page.total
    articles = f"{total:,} article{'s' * (total != 1)}"
    remark(f"{shown:,} of {articles}; --limit lists more" if shown < total else articles)


def _print(articles: list[dict[str, Any]], as_json: bool) -> None:
    if as_json:
        print_json({"article_id": article["id"], **article} for article in articles)
    elif articles:
        print_table(["id", "published", "source", "title"], map(_line, articles))


def _line(article: dict[str, Any]) -> list[object]:
    published = article["published_at"] and article["published_at"].date()
    return [article["id"], published, article["source"], article["title"][:TITLE_WIDTH]]
