"""Phrases that rise, and the course of a search over time."""

from dataclasses import replace
from datetime import date, datetime, timedelta
from typing import NamedTuple

from sqlalchemy import Connection, RowMapping

from schema.database import rows, run, value
from schema.reports.dashboard import Rows, select
from schema.search.selection import Search, in_period, matching

PAST = timedelta(days=28)
COMPANIONS, ARTICLES_COMPARED, BEST_KEYPHRASES = 12, 300, 10
STORIES_COMPARED, USES_COMPARED = 60, 9

_BY_DAY = "SELECT dated_at::date AS day, count(*) FROM found WHERE dated_at IS NOT NULL GROUP BY 1"


class Summary(NamedTuple):
    by_day: dict[date, int]
    """The matches of all time, so that a period can be seen against the rest and another can be chosen."""
    companions: list[dict[str, str]]
    """The key and the tag of what the period's latest matching stories share most."""


def rising(db: Connection, since: datetime, until: datetime, language: str, top: int) -> Rows:
    """Return the phrases that rise in a period with the bounds of a search's: `since` is in it, and `until` is not."""
    query = "SELECT * FROM newsrake.rising(:recent, :past, nullif(:language, ''), :last, :top)"
    last = until - timedelta.resolution
    return select(db, query, recent=until - since, past=PAST, language=language, last=last, top=top)


def by_day(db: Connection, search: Search) -> dict[date, int]:
    """Count the matches of each day."""
    found, parameters = matching(search)
    return dict(rows(db, f"WITH found AS ({found}) {_BY_DAY}", **parameters))


def best_story(db: Connection, search: Search) -> RowMapping | None:
    """Return a match that shows why the search's keyphrase is in the news: in a headline, of the largest event."""
    found, parameters = matching(search)
    query = f"""SELECT id, title, language FROM articles WHERE id = (
        SELECT article_id FROM (
            SELECT article_id, (SELECT event_id FROM article_events WHERE article_id = found.article_id)
            FROM ({found}) found ORDER BY dated_at DESC LIMIT {STORIES_COMPARED}
        ) latest, LATERAL (
            SELECT section, score FROM keyphrases WHERE article_id = latest.article_id AND key = :key OFFSET 0
        ) k ORDER BY section = 'title' DESC, count(*) OVER (PARTITION BY event_id) DESC, score DESC, 1 LIMIT 1)"""
    return run(db, query, **parameters).mappings().first()


def summary(db: Connection, search: Search) -> Summary:
    """Both parts come from one search of all time."""
    ever, parameters = matching(replace(search, since=None, until=None))
    period, bounds = in_period(search)
    query = f"""WITH found AS MATERIALIZED ({ever}), latest AS (
            SELECT article_id FROM found WHERE duplicate_of IS NULL AND {period}
            ORDER BY dated_at DESC NULLS LAST, 1 DESC LIMIT {ARTICLES_COMPARED}
        )
        SELECT array_agg(day), array_agg(count), ARRAY(
            SELECT json_build_object('key', key, 'tag', mode() WITHIN GROUP (ORDER BY tag))
            FROM latest, LATERAL (
                SELECT key, tag, rank FROM newsrake.keyphrases
                WHERE article_id = latest.article_id AND rank <= {BEST_KEYPHRASES} OFFSET 0
            ) k
            WHERE key <> :own_key GROUP BY key HAVING count(*) > 1
            ORDER BY round(sum(1 / sqrt(rank))::numeric, 6) DESC, key LIMIT {COMPANIONS}
        ) FROM ({_BY_DAY}) days"""
    days, counts, companions = rows(db, query, own_key=search.key, **parameters | bounds)[0]
    return Summary(dict(zip(days or [], counts or [], strict=True)), companions)


def tag_of(db: Connection, key: str) -> str:
    """Return the commonest tag of a key's latest uses, or the key if it has none."""
    query = f"""SELECT mode() WITHIN GROUP (ORDER BY tag) FROM (
        SELECT tag FROM newsrake.keyphrases WHERE key = :key ORDER BY article_id DESC LIMIT {USES_COMPARED}) uses"""
    return str(value(db, query, key=key) or key)
