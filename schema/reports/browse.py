"""What the dashboard's pages about the news show: articles and phrases."""

from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import Connection, RowMapping

from schema.database import run, value
from schema.reports.dashboard import Rows, select

CHART_DAYS = 28
_FIRST_DAY = f"current_date - {CHART_DAYS - 1}"
_DAYS = f"generate_series({_FIRST_DAY}, current_date, interval '1 day') AS day"


@dataclass(frozen=True)
class Mentions:
    count: int
    stories: int
    ids: list[int]
    """Of one page of the articles, the latest first."""
    days: Rows
    """Stories a day: day, count."""
    keys: list[str]


def latest(db: Connection, offset: int, limit: int) -> list[int]:
    query = """SELECT id FROM newsrake.articles WHERE duplicate_of IS NULL ORDER BY dated_at DESC, id DESC
        OFFSET :offset LIMIT :limit"""
    return list(run(db, query, offset=offset, limit=limit).scalars())


def teasers(db: Connection, ids: list[int]) -> Rows:
    return select(
        db,
        """SELECT id, title, left(lead, 300) AS lead, source, language, dated_at, duplicate_of,
            ARRAY(SELECT tag FROM newsrake.keyphrases WHERE article_id = id AND rank <= 5 ORDER BY rank) AS tags
        FROM unnest(CAST(:ids AS bigint[])) WITH ORDINALITY AS wanted (id, place) JOIN newsrake.articles USING (id)
        ORDER BY place""",
        ids=ids,
    )


def headlines(db: Connection, top: int) -> Rows:
    """Return every article's title and best tags with their kinds, by language."""
    query = """SELECT language, title, keyphrase_tags[1 : :top] AS tags, kinds[1 : :top]
        FROM newsrake.article_features ORDER BY language, dated_at DESC"""
    return select(db, query, top=top)


def mentions(db: Connection, phrase: str, offset: int, limit: int) -> Mentions:
    (row,) = select(
        db,
        f"""WITH found AS MATERIALIZED (SELECT * FROM newsrake.mentions(:phrase))
        SELECT count(*), count(*) - count(duplicate_of) AS stories,
            ARRAY(SELECT article_id FROM found ORDER BY dated_at DESC, 1 DESC OFFSET :offset LIMIT :limit) AS ids,
            (
                SELECT json_agg(d) FROM (
                    SELECT day::date, coalesce(count, 0) AS count FROM {_DAYS} LEFT JOIN (
                        SELECT date_bin('1 day', dated_at, '2000-01-01') AS day, count(*) FROM found
                        WHERE duplicate_of IS NULL AND dated_at >= {_FIRST_DAY} GROUP BY 1
                    ) counted USING (day) ORDER BY day
                ) d
            ) AS days,
            ARRAY(SELECT DISTINCT key FROM found) AS keys
        FROM found""",
        phrase=phrase,
        offset=offset,
        limit=limit,
    )
    return Mentions(**row)


def companions(db: Connection, ids: list[int], but: list[str]) -> Rows:
    """Return the tags that several of these articles share."""
    query = """SELECT mode() WITHIN GROUP (ORDER BY tag) AS tag, count(*) FROM newsrake.keyphrases
        WHERE article_id = ANY (CAST(:ids AS bigint[])) AND key <> ALL (CAST(:but AS text[]))
        GROUP BY key HAVING count(*) > 1 ORDER BY 2 DESC, min(rank), key LIMIT 12"""
    return select(db, query, ids=ids, but=but)


def completions(db: Connection, start: str, but: list[str]) -> Rows:
    """Return stored tags whose key starts with the text's, for one who has typed only part of a phrase."""
    return select(
        db,
        """SELECT (SELECT tag FROM newsrake.keyphrases WHERE key = found.key LIMIT 1) FROM (
            SELECT key, count(*) FROM (
                SELECT DISTINCT start COLLATE "C"
                FROM corpora, unnest(ARRAY[stemmed(:start, language), lower(:start), initcap(:start)]) start
            ) starts, LATERAL (
                SELECT key FROM keyphrases WHERE key >= start AND key < start || chr(1114111) ORDER BY key LIMIT 2000
            ) k WHERE key <> ALL (CAST(:but AS text[])) GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 12
        ) found""",
        start=start,
        but=but,
    )


def rising(db: Connection, recent: timedelta, language: str, top: int) -> Rows:
    """Return the rising phrases, each with its stories a day."""
    return select(
        db,
        f"""SELECT r.*, (
            SELECT json_agg(d) FROM (
                SELECT day::date, coalesce(count, 0) AS count FROM {_DAYS} LEFT JOIN (
                    SELECT date_bin('1 day', dated_at, '2000-01-01') AS day, count(*) FROM (
                        SELECT dated_at, duplicate_of, language FROM newsrake.articles
                        WHERE id = ANY (ARRAY(SELECT article_id FROM keyphrases WHERE key = r.key COLLATE "C")) OFFSET 0
                    ) a WHERE duplicate_of IS NULL AND :language IN ('', language) GROUP BY 1
                ) counted USING (day) ORDER BY day
            ) d
        ) AS days FROM newsrake.rising(:recent, language => nullif(:language, ''), top => :top) r""",
        recent=recent,
        language=language,
        top=top,
    )


def article(db: Connection, article_id: int) -> RowMapping | None:
    return run(db, "SELECT * FROM newsrake.articles WHERE id = :id", id=article_id).mappings().first()


def keyphrases(db: Connection, article_id: int) -> Rows:
    return select(db, "SELECT * FROM newsrake.keyphrases WHERE article_id = :id ORDER BY rank", id=article_id)


def terms(db: Connection, article_id: int) -> Rows:
    return select(db, "SELECT * FROM newsrake.terms WHERE article_id = :id ORDER BY rank", id=article_id)


def labels(db: Connection, article_id: int) -> Rows:
    return select(db, "SELECT * FROM newsrake.labels WHERE article_id = :id ORDER BY classifier, rank", id=article_id)


def related(db: Connection, article_id: int) -> list[int]:
    return list(value(db, "SELECT ARRAY(SELECT article_id FROM newsrake.related(:id, 5))", id=article_id))
