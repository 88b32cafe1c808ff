"""`newsrake stoplist`."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from worker.cli.output import json_option, print_rows, remark
from worker.operations.filters import language_code
from worker.servers.connect import database

if TYPE_CHECKING:
    from sqlalchemy import Connection


language_option = click.option(
    "--language", "-l", required=True, type=language_code, metavar="CODE", help="Such as en, nb or nn."
)
words_argument = click.argument("words", nargs=-1, required=True, metavar="WORD...")


@click.group("stoplist")
def command() -> None:
    """See and steer each language's stoplist. A change is a new version; `requeue --stale` applies it to old articles.

    \b
    Example:
      newsrake stoplist show --language en --origin corpus
    """


@contextmanager
def _transaction() -> Iterator[Connection]:
    with database() as engine, engine.begin() as db:
        yield db


def _published(language: str, number: int, more: str = "") -> None:
    click.echo(f"published version {number} of the {language} stoplist{more}")


@command.command()
@language_option
@click.option("--version", "number", type=int, help="An earlier version.")
@click.option("--origin", type=click.Choice(["standard", "corpus", "pinned"], case_sensitive=False), help="Only these.")
@json_option
def show(language: str, number: int | None, origin: str | None, as_json: bool) -> None:
    """List the stopwords, with the figures that put each there.

    \b
    Example:
      newsrake stoplist show --language nb --origin corpus
    """
    from worker.operations import stoplists

    with _transaction() as db:
        version, words, pinned_out = stoplists.listing(db, language, number)
    print_rows([word._asdict() for word in words if origin in {None, word.origin}], as_json)
    if version:
        remark(f"version {version.number}; articles counted: {version.articles}")
    else:
        remark("no articles yet: this is the standard list")
    if pinned_out:
        remark(f"pinned out: {', '.join(pinned_out)}")


@command.command()
@language_option
@json_option
def versions(language: str, as_json: bool) -> None:
    """List the versions, and what caused each.

    \b
    Example:
      newsrake stoplist versions --language en
    """
    from worker.operations import stoplists

    with _transaction() as db:
        print_rows(stoplists.history(db, language), as_json)


@command.command()
@language_option
@click.argument("old", type=int, required=False)
@click.argument("new", type=int, required=False)
@json_option
def diff(language: str, old: int | None, new: int | None, as_json: bool) -> None:
    """Show the words that came and went between two versions; by default, the last two.

    \b
    Example:
      newsrake stoplist diff --language en 3 5
    """
    from worker.operations import stoplists

    with _transaction() as db:
        old, new, changes = stoplists.difference(db, language, old, new)
    print_rows(changes, as_json)
    start = f"version {old}" if old else "the standard list"
    remark(f"changes from {start} to version {new}: {len(changes)}")


@command.command()
@language_option
@words_argument
@click.option("--in/--out", "stop", default=True, help="Make them stopwords (the default), or never.")
def pin(language: str, words: tuple[str, ...], stop: bool) -> None:
    """Force words or phrases onto the list, or off it. Put a phrase in quotes.

    \b
    Example:
      newsrake stoplist pin --language en reuters "getty images"
      newsrake stoplist pin --language en --out police
    """
    from worker.operations import stoplists

    pins = stoplists.pinnable(language, words)
    with _transaction() as db:
        number = stoplists.pin(db, language, pins, stop)
    _published(language, number)


@command.command()
@language_option
@words_argument
def unpin(language: str, words: tuple[str, ...]) -> None:
    """Leave pinned words or phrases to the corpus again.

    \b
    Example:
      newsrake stoplist unpin --language en reuters
    """
    from worker.operations import stoplists

    pins = stoplists.pinnable(language, words)
    with _transaction() as db:
        number = stoplists.unpin(db, language, pins)
    _published(language, number)


@command.command()
@language_option
@click.argument("name")
@click.argument("others", nargs=-1, required=True, metavar="ALIAS...")
def alias(language: str, name: str, others: tuple[str, ...]) -> None:
    """Declare names the same: each ALIAS gets the tag and the key of NAME.

    \b
    Example:
      newsrake stoplist alias --language en "United States" US USA America
    """
    from worker.operations import stoplists

    name, *tidy = stoplists.tidied(language, (name, *others))
    with _transaction() as db:
        number = stoplists.alias(db, language, name, tidy)
    _published(language, number)


@command.command()
@language_option
@click.argument("others", nargs=-1, required=True, metavar="ALIAS...")
def unalias(language: str, others: tuple[str, ...]) -> None:
    """Let each ALIAS be a subject of its own again.

    \b
    Example:
      newsrake stoplist unalias --language en America
    """
    from worker.operations import stoplists

    tidy = stoplists.tidied(language, others)
    with _transaction() as db:
        number = stoplists.unalias(db, language, tidy)
    _published(language, number)


@command.command()
@language_option
@json_option
def aliases(language: str, as_json: bool) -> None:
    """List the names that are declared the same.

    \b
    Example:
      newsrake stoplist aliases --language en
    """
    from worker.operations import stoplists

    with _transaction() as db:
        declared = stoplists.aliases(db, language)
    print_rows(declared, as_json)
    if not declared:
        remark(f"{language} has no aliases")


@command.command()
@language_option
@click.argument("number", type=int, required=False, metavar="[VERSION]")
def rollback(language: str, number: int | None) -> None:
    """Go back to an earlier version's words, pins and aliases, and learn no more words until `resume`.

    By default, to the version before the current one.

    \b
    Example:
      newsrake stoplist rollback --language en 3
    """
    from worker.operations import stoplists

    with _transaction() as db:
        published, restored = stoplists.roll_back(db, language, number)
    _published(language, published, f", with the words of version {restored}")
    remark(f"it learns no more words until `newsrake stoplist resume --language {language}`")


@command.command()
@language_option
def resume(language: str) -> None:
    """Learn from the corpus again, after a rollback.

    \b
    Example:
      newsrake stoplist resume --language en
    """
    from worker.operations import stoplists

    with _transaction() as db:
        number = stoplists.resume(db, language)
    _published(language, number)
