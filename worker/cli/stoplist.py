"""`newsrake stoplist`."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from ingest.errors import NewsrakeError, UsageError
from worker.cli.output import json_option, print_rows, remark
from worker.servers.connect import database

if TYPE_CHECKING:
    from sqlalchemy import Connection

    from ingest.stoplist.counts import Counts
    from schema.corpus.stoplists import Version


def _language(_context: click.Context, _option: click.Parameter, given: str) -> str:
    from ingest.text.detect import normalise_language

    if not (code := "und" if given == "und" else normalise_language(given)):
        raise UsageError(f"--language must be a language code such as en or nb, not {given!r}")
    return code


language_option = click.option("--language", "-l", required=True, callback=_language, help="Such as en, nb or nn.")
words_argument = click.argument("words", nargs=-1, required=True, metavar="WORD...")


@click.group("stoplist")
def command() -> None:
    """See and steer each language's stoplist. A change is a new version; `requeue --stale` applies it to old articles.

    \b
    Example:
      newsrake stoplist show --language en --origin corpus
    """


def _version(db: "Connection", language: str, number: int | None) -> "Version":
    from schema.corpus import stoplists

    if version := stoplists.load(db, language, number):
        return version
    raise NewsrakeError(f"{language} has no stoplist " + ("version yet" if number is None else f"version {number}"))


@contextmanager
def _changing(language: str) -> Iterator[tuple["Connection", "Counts"]]:
    from schema.corpus import counts

    with database() as engine, engine.begin() as db:
        yield db, counts.lock(db, language)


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
    from ingest.stoplist.counts import Counts
    from ingest.stoplist.learn import compose
    from schema.corpus import stoplists

    with database() as engine, engine.connect() as db:
        version = stoplists.load(db, language) if number is None else _version(db, language, number)
        kept_out = sorted(word for word, stop in stoplists.pins(db, language).items() if not stop)
    words = version.words if version else compose(Counts(language), [], {})
    words.sort(key=lambda word: (word.origin == "standard", -(word.document_frequency or 0), word.word))
    print_rows([word._asdict() for word in words if origin in {None, word.origin}], as_json)
    remark(
        f"version {version.number}; articles counted: {version.articles}"
        if version
        else "no articles yet: this is the standard list"
    )
    if kept_out:
        remark(f"pinned out: {', '.join(kept_out)}")


@command.command()
@language_option
@json_option
def versions(language: str, as_json: bool) -> None:
    """List the versions, and what caused each.

    \b
    Example:
      newsrake stoplist versions --language en
    """
    from schema.corpus import stoplists

    with database() as engine, engine.connect() as db:
        _version(db, language, None)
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
    from schema.corpus import stoplists

    with database() as engine, engine.connect() as db:
        after = _version(db, language, new)
        before = stoplists.load(db, language, after.number - 1) if old is None else _version(db, language, old)
    was = before.words if before else [word for word in after.words if word.origin == "standard"]
    changes = [
        {"change": change, **word._asdict()}
        for change, these, those in [("added", after.words, was), ("removed", was, after.words)]
        for others in [{word.word for word in those}]
        for word in these
        if word.word not in others
    ]
    print_rows(changes, as_json)
    start = f"version {before.number}" if before else "the standard list"
    remark(f"changes from {start} to version {after.number}: {len(changes)}")


def _set_pins(language: str, given: tuple[str, ...], stop: bool | None) -> None:
    from ingest.text.language import language as language_of
    from schema.corpus import stoplists
    from worker.coordinator.folding import publish

    words = [language_of(language).fold(word.strip()) for word in given]
    if bad := [word for word in words if len(word.split()) != 1 or len(word) > 100 or not word.isprintable()]:
        raise UsageError(f"only single words can be pinned, not {bad[0]!r}")
    with _changing(language) as (db, counts):
        if stop is None and (unpinned := [word for word in words if word not in stoplists.pins(db, language)]):
            raise NewsrakeError(f"{unpinned[0]} is not pinned; `stoplist pin --out` forces a word off the list")
        stoplists.set_pins(db, language, words, stop)
        cause = f"{'unpin' if stop is None else 'pin' if stop else 'pin out'} {' '.join(words)}"
        current = stoplists.load(db, language)
        number = publish(db, counts, cause[:200], current.learnt if current else None)
    click.echo(f"published version {number} of the {language} stoplist")


@command.command()
@language_option
@words_argument
@click.option("--in/--out", "stop", default=True, help="Make them stopwords (the default), or never.")
def pin(language: str, words: tuple[str, ...], stop: bool) -> None:
    """Force words onto the list, or off it.

    \b
    Example:
      newsrake stoplist pin --language en reuters
      newsrake stoplist pin --language en --out police
    """
    _set_pins(language, words, stop)


@command.command()
@language_option
@words_argument
def unpin(language: str, words: tuple[str, ...]) -> None:
    """Leave pinned words to the corpus again.

    \b
    Example:
      newsrake stoplist unpin --language en reuters
    """
    _set_pins(language, words, None)


@command.command()
@language_option
@click.argument("number", type=int, required=False, metavar="[VERSION]")
def rollback(language: str, number: int | None) -> None:
    """Go back to the words and pins of an earlier version, by default the one before, and learn no more until `resume`.

    \b
    Example:
      newsrake stoplist rollback --language en 3
    """
    from schema.corpus import stoplists
    from worker.coordinator.folding import publish

    with _changing(language) as (db, counts):
        number = _version(db, language, None).number - 1 if number is None else number
        if number == 0:
            raise NewsrakeError(f"the {language} stoplist has no earlier version")
        target = _version(db, language, number)
        stoplists.restore_pins(db, language, number)
        stoplists.hold(db, language, True)
        published = publish(db, counts, f"rollback to {number}", target.learnt)
    click.echo(f"published version {published} of the {language} stoplist, with the words of version {number}")
    remark(f"it learns no more words until `newsrake stoplist resume --language {language}`")


@command.command()
@language_option
def resume(language: str) -> None:
    """Learn from the corpus again, after a rollback.

    \b
    Example:
      newsrake stoplist resume --language en
    """
    from schema.corpus import stoplists
    from worker.coordinator.folding import publish

    with _changing(language) as (db, counts):
        if not stoplists.state(db, language).held:
            raise NewsrakeError(f"the {language} stoplist is not rolled back")
        stoplists.hold(db, language, False)
        number = publish(db, counts, "resume")
    click.echo(f"published version {number} of the {language} stoplist")
