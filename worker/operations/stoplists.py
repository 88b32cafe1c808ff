"""Reading and steering a language's stoplist. Each change publishes a version, and returns its number."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, RowMapping

from ingest.article.model import Article
from ingest.errors import NewsrakeError, UsageError
from ingest.keyphrases.tags import key_of
from ingest.stoplist.aliases import declared, withdrawn
from ingest.stoplist.counts import Counts
from ingest.stoplist.learn import Stopword, compose
from ingest.text.document import Document
from ingest.text.language import language as language_of
from schema.corpus import counts as stored_counts
from schema.corpus import stoplists
from schema.corpus.stoplists import Version
from worker.coordinator.folding import publish

MAX_LETTERS = 100
MAX_CAUSE_LENGTH = 200


class Listing(NamedTuple):
    version: Version | None
    """None while the language has only its standard list."""
    words: list[Stopword]
    pinned_out: list[str]


class Difference(NamedTuple):
    old: int | None
    """None for the standard list."""
    new: int
    changes: list[dict[str, Any]]


def _version(db: Connection, language: str, number: int | None) -> Version:
    if version := stoplists.load(db, language, number):
        return version
    raise NewsrakeError(f"{language} has no stoplist " + ("version yet" if number is None else f"version {number}"))


def listing(db: Connection, language: str, number: int | None) -> Listing:
    version = stoplists.load(db, language) if number is None else _version(db, language, number)
    words = version.words if version else compose(Counts(language), [], {})
    words.sort(key=lambda word: (word.origin == "standard", -(word.document_frequency or 0), word.word))
    pinned_out = sorted(word for word, stop in stoplists.pins(db, language).items() if not stop)
    return Listing(version, words, pinned_out)


def history(db: Connection, language: str) -> Sequence[RowMapping]:
    _version(db, language, None)
    return stoplists.history(db, language)


def difference(db: Connection, language: str, old: int | None, new: int | None) -> Difference:
    """Compare two versions; by default, the last two."""
    after = _version(db, language, new)
    before = stoplists.load(db, language, after.number - 1) if old is None else _version(db, language, old)
    was = before.words if before else [word for word in after.words if word.origin == "standard"]
    changes = _only_in(after.words, was, "added") + _only_in(was, after.words, "removed")
    return Difference(before.number if before else None, after.number, changes)


def _only_in(these: list[Stopword], those: list[Stopword], change: str) -> list[dict[str, Any]]:
    others = {word.word for word in those}
    return [{"change": change, **word._asdict()} for word in these if word.word not in others]


def tidied(language: str, given: Sequence[str]) -> list[str]:
    """Return words, phrases or names with single spaces, or refuse them."""
    texts = [" ".join(text.split()) for text in given]
    for text in texts:
        if len(text) > MAX_LETTERS or not text.isprintable() or not len(Document(Article("", "", text, language))):
            raise UsageError(f"a word, phrase or name of at most {MAX_LETTERS} characters is needed, not {text!r}")
    return texts


def pinnable(language: str, given: Sequence[str]) -> list[str]:
    """Return words and phrases as pins hold them."""
    return list(map(language_of(language).fold, tidied(language, given)))


def pin(db: Connection, language: str, words: list[str], stop: bool) -> int:
    """Force `pinnable` words onto the list, or off it."""
    counts = stored_counts.lock(db, language)
    stoplists.set_pins(db, language, words, stop)
    return _republish(db, counts, "pin" if stop else "pin out", words)


def unpin(db: Connection, language: str, words: list[str]) -> int:
    counts = stored_counts.lock(db, language)
    pinned = stoplists.pins(db, language)
    for word in words:
        if word not in pinned:
            raise NewsrakeError(f"{word} is not pinned; `stoplist pin --out` forces a word off the list")
    stoplists.set_pins(db, language, words, None)
    return _republish(db, counts, "unpin", words)


def alias(db: Connection, language: str, name: str, others: Sequence[str]) -> int:
    """List the `tidied` others as `name`."""
    counts = stored_counts.lock(db, language)
    stoplists.replace_aliases(db, language, declared(stoplists.aliases(db, language), name, others, language))
    return _republish(db, counts, "alias", [name, *others])


def unalias(db: Connection, language: str, others: Sequence[str]) -> int:
    counts = stored_counts.lock(db, language)
    stoplists.replace_aliases(db, language, withdrawn(stoplists.aliases(db, language), others, language))
    return _republish(db, counts, "unalias", others)


def aliases(db: Connection, language: str) -> list[dict[str, str]]:
    names = stoplists.aliases(db, language)
    return [{"alias": other, "name": name, "key": key_of(name, language)} for other, name in names.items()]


def _republish(db: Connection, counts: Counts, action: str, words: Sequence[str]) -> int:
    """Publish the operator's change, with the learnt words as they were."""
    current = stoplists.load(db, counts.language)
    quoted = [f'"{word}"' if " " in word else word for word in words]
    cause = " ".join((action, *quoted))[:MAX_CAUSE_LENGTH]
    return publish(db, counts, cause, current.learnt if current else None)


def roll_back(db: Connection, language: str, number: int | None) -> tuple[int, int]:
    """Return the new version, and the one whose words it has: by default, the one before the current."""
    counts = stored_counts.lock(db, language)
    if number is None:
        number = _version(db, language, None).number - 1
    if number == 0:
        raise NewsrakeError(f"the {language} stoplist has no earlier version")
    target = _version(db, language, number)
    stoplists.restore_pins(db, language, number)
    stoplists.replace_aliases(db, language, target.aliases)
    stoplists.hold(db, language, True)
    return publish(db, counts, f"rollback to {number}", target.learnt), number


def resume(db: Connection, language: str) -> int:
    counts = stored_counts.lock(db, language)
    if not stoplists.state(db, language).held:
        raise NewsrakeError(f"the {language} stoplist is not rolled back")
    stoplists.hold(db, language, False)
    return publish(db, counts, "resume")
