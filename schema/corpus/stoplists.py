"""Stoplist versions, pins and aliases. A version's words never change once it is published."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import Connection, RowMapping

from ingest.stoplist.learn import Stopword
from schema.database import as_json, rows, run, value

VERSIONS_WITH_STATISTICS = 10


@dataclass(frozen=True, slots=True)
class Version:
    number: int
    articles: int
    words: list[Stopword]
    learnt: list[Stopword]
    pins: dict[str, bool]
    aliases: dict[str, str]


class State(NamedTuple):
    held: bool
    unpublished: bool
    articles: int
    """In the current version."""
    age: float | None
    """Of the current version, in seconds; None before the first."""


def _stopwords(stored: list[dict[str, Any]]) -> list[Stopword]:
    return [Stopword(**word) for word in stored]


def current_numbers(db: Connection) -> dict[str, int]:
    return dict(rows(db, "SELECT language, version FROM corpora WHERE version IS NOT NULL"))


def state(db: Connection, language: str) -> State:
    query = """SELECT held, unpublished, coalesce(s.articles, 0), extract(epoch FROM now() - s.created_at)::float
        FROM corpora LEFT JOIN stoplists s USING (language, version) WHERE language = :language"""
    return State(*rows(db, query, language=language)[0])


def load(db: Connection, language: str, number: int | None = None) -> Version | None:
    """Return a version, by default the current one."""
    found = run(
        db,
        """SELECT version, articles, words, learnt, pins, aliases FROM stoplists
        WHERE language = :language
            AND version = coalesce(CAST(:number AS bigint),
                (SELECT version FROM corpora WHERE language = :language))""",
        language=language,
        number=number,
    ).first()
    if found is None:
        return None
    words, learnt = _stopwords(found.words), _stopwords(found.learnt)
    return Version(found.version, found.articles, words, learnt, found.pins or {}, found.aliases or {})


def statistics(db: Connection, language: str, number: int) -> bytes | None:
    """Return a version's statistics or, if they are no longer kept, the oldest that are."""
    data: bytes | None = value(
        db,
        """SELECT statistics FROM stoplists WHERE language = :language AND version >= :number
            AND statistics IS NOT NULL
                AND (SELECT had_statistics FROM stoplists WHERE language = :language AND version = :number)
        ORDER BY version LIMIT 1""",
        language=language,
        number=number,
    )
    return data


def publish(
    db: Connection,
    language: str,
    cause: str,
    articles: int,
    words: Sequence[Stopword],
    learnt: Sequence[Stopword],
    statistics: bytes | None,
) -> int:
    """Make a new version the current one. The caller has locked the language's counts."""
    return int(
        value(
            db,
            f"""WITH next AS (
                UPDATE corpora SET version = coalesce(version, 0) + 1, unpublished = false, has_statistics = :has
                WHERE language = :language RETURNING version
            ), trimmed AS (
                UPDATE stoplists SET statistics = NULL WHERE language = :language AND statistics IS NOT NULL
                    AND version <= (SELECT version FROM next) - {VERSIONS_WITH_STATISTICS}
            )
            INSERT INTO stoplists (
                language, version, cause, articles, words, learnt, pins, aliases, had_statistics, statistics)
            SELECT :language, version, :cause, :articles, :words, :learnt,
                (SELECT json_object_agg(word, stop) FROM pins WHERE language = :language),
                (SELECT json_object_agg(alias, name) FROM name_aliases WHERE language = :language), :has, :statistics
            FROM next RETURNING version""",
            language=language,
            cause=cause,
            articles=articles,
            words=as_json([word._asdict() for word in words]),
            learnt=as_json([word._asdict() for word in learnt]),
            statistics=statistics,
            has=statistics is not None,
        )
    )


def history(db: Connection, language: str) -> Sequence[RowMapping]:
    query = """SELECT version, created_at, cause, articles, json_array_length(learnt) AS learnt FROM stoplists
        WHERE language = :language ORDER BY version"""
    return run(db, query, language=language).mappings().all()


def hold(db: Connection, language: str, held: bool) -> None:
    run(db, "UPDATE corpora SET held = :held WHERE language = :language", language=language, held=held)


def pins(db: Connection, language: str) -> dict[str, bool]:
    return dict(rows(db, "SELECT word, stop FROM pins WHERE language = :language", language=language))


def set_pins(db: Connection, language: str, words: list[str], stop: bool | None) -> None:
    """Force words in or out, or with None leave them to the rule again."""
    run(db, "DELETE FROM pins WHERE language = :language AND word = ANY (:words)", language=language, words=words)
    if stop is not None:
        insert = "INSERT INTO pins SELECT DISTINCT :language, unnest(CAST(:words AS text[])), CAST(:stop AS bool)"
        run(db, insert, language=language, words=words, stop=stop)


def restore_pins(db: Connection, language: str, number: int) -> None:
    run(db, "DELETE FROM pins WHERE language = :language", language=language)
    run(
        db,
        """INSERT INTO pins SELECT language, key, value::bool FROM stoplists, json_each_text(pins)
        WHERE language = :language AND version = :number""",
        language=language,
        number=number,
    )


def aliases(db: Connection, language: str) -> dict[str, str]:
    query = "SELECT alias, name FROM name_aliases WHERE language = :language ORDER BY name, alias"
    return dict(rows(db, query, language=language))


def replace_aliases(db: Connection, language: str, names: Mapping[str, str]) -> None:
    run(db, "DELETE FROM name_aliases WHERE language = :language", language=language)
    insert = (
        "INSERT INTO name_aliases SELECT :language, * FROM unnest(CAST(:aliases AS text[]), CAST(:names AS text[]))"
    )
    run(db, insert, language=language, aliases=list(names), names=list(names.values()))
