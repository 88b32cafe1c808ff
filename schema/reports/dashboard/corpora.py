"""What the stored articles are made up of: languages, sources and labels, and each language's stoplists."""

from uuid import UUID

from sqlalchemy import Connection

from schema.database import run, value
from schema.reports.dashboard import Rows, select

ASKED_FOR_SOURCE = 3000
"""So many of the latest articles."""


def languages(db: Connection) -> list[str]:
    """The commonest first. The counts follow a little behind the articles, and outlast them."""
    query = """SELECT language FROM corpora FULL JOIN unnest(searched_languages(NULL)) language USING (language)
        ORDER BY articles DESC NULLS LAST, language"""
    return list(run(db, query).scalars())


def recent_sources(db: Connection) -> list[str]:
    query = f"""SELECT DISTINCT source
        FROM (SELECT source FROM search_texts ORDER BY article_id DESC LIMIT {ASKED_FOR_SOURCE}) latest
        WHERE source IS NOT NULL ORDER BY 1"""
    return list(run(db, query).scalars())


def labels(db: Connection) -> Rows:
    """Return each classifier with the labels that it knows."""
    query = """SELECT name AS classifier,
            ARRAY(SELECT known ->> 'label' FROM json_array_elements(report -> 'labels') known ORDER BY 1) AS labels
        FROM classifiers ORDER BY name"""
    return select(db, query)


def installation(db: Connection) -> UUID:
    return UUID(str(value(db, "SELECT id FROM installation")))


def is_rolled_back(db: Connection, language: str) -> bool:
    return bool(select(db, "SELECT 1 FROM corpora WHERE language = :language AND held", language=language))


def stoplist_versions(db: Connection, language: str, offset: int, limit: int) -> Rows:
    """The newest first."""
    query = """SELECT version, created_at, cause, articles FROM stoplists WHERE language = :language
        ORDER BY version DESC OFFSET :offset LIMIT :limit"""
    return select(db, query, language=language, offset=offset, limit=limit)
