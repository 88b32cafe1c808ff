"""Articles as the grouper sees them, and which event each is in."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from math import isfinite
from typing import NamedTuple

from sqlalchemy import Connection

from ingest.events.profile import Profile, profile_of
from ingest.events.vectors import ARTICLE_TERMS
from schema.articles.placing import array_of
from schema.database import as_json, rows, run

SAMPLE = 30
"""An event's profile is rebuilt from this many stories at most, so that a revision costs no more in a large one."""

# The weights of the first version of terms are so steep that the best term alone would decide.
_PROFILE = f"""language, source, to_json(terms[1 : {ARTICLE_TERMS}]), to_json(CASE WHEN features_version > 1
        THEN weights[1 : {ARTICLE_TERMS}] ELSE ARRAY(SELECT cbrt(w) FROM unnest(weights) w) END),
    date_part('epoch', coalesce(published_at, CASE WHEN seen_as_news THEN first_seen_at END)) / 86400"""


class Member(NamedTuple):
    profile: Profile
    original: int | None
    """The article that it is a copy of."""
    seen_as_news: bool
    """It was found in a feed or captured by an archive, so that time stands in for a missing date."""


def _profile(
    language: str, source: str | None, terms: list[str] | None, weights: list[float] | None, day: float | None
) -> Profile:
    return profile_of(language, source, terms or [], weights or [], day if day is not None and isfinite(day) else None)


def load(db: Connection, ids: Iterable[int]) -> dict[int, Member]:
    """Leave out the articles that have been deleted."""
    found = rows(
        db,
        f"""SELECT id, duplicate_of, seen_as_news, {_PROFILE}
        FROM (
            SELECT id, language, source, features_version, duplicate_of, published_at, first_seen_at, EXISTS (
                SELECT FROM urls u WHERE u.id = url_id AND (feed_id IS NOT NULL OR u.first_seen_at <> a.first_seen_at)
            ) AS seen_as_news
            FROM articles a WHERE id = ANY (CAST(:ids AS bigint[])) OFFSET 0
        ) a LEFT JOIN article_terms ON article_id = id""",
        ids=array_of(ids),
    )
    return {id_: Member(_profile(*columns), original, seen_as_news) for id_, original, seen_as_news, *columns in found}


def events_of(db: Connection, ids: Iterable[int]) -> dict[int, int]:
    query = "SELECT article_id, event_id FROM article_events WHERE article_id = ANY (CAST(:ids AS bigint[]))"
    return dict(rows(db, query, ids=array_of(ids)))


def copies_of(db: Connection, originals: Collection[int]) -> list[int]:
    query = "SELECT id FROM articles WHERE duplicate_of = ANY (CAST(:ids AS bigint[]))"
    return list(run(db, query, ids=array_of(originals)).scalars()) if originals else []


def assign(db: Connection, events: dict[int, int], members: dict[int, Member], deleted: Iterable[int]) -> None:
    assigned = [
        {"article_id": article_id, "event_id": event_id, "seen_as_news": members[article_id].seen_as_news}
        for article_id, event_id in events.items()
    ]
    run(
        db,
        """WITH forgotten AS (DELETE FROM article_events WHERE article_id = ANY (CAST(:deleted AS bigint[])))
        INSERT INTO article_events SELECT * FROM json_populate_recordset(NULL::article_events, :assigned)
        ON CONFLICT (article_id) DO UPDATE SET event_id = excluded.event_id""",
        assigned=as_json(assigned),
        deleted=array_of(deleted),
    )


def samples(db: Connection, event_ids: Collection[int]) -> dict[int, list[Profile]]:
    """Return the profiles of each event's stories, or of some that are spread over all its time.

    A revision that still waits is left out: it may be another story, and would then be judged against itself.
    """
    if not event_ids:
        return {}
    found = rows(
        db,
        f"""SELECT e.id, {_PROFILE}
        FROM unnest(CAST(:ids AS bigint[])) e (id) CROSS JOIN LATERAL (
            SELECT article_id, seen_as_news, language, source, features_version, published_at, first_seen_at
            FROM article_events JOIN articles ON id = article_id
            WHERE event_id = e.id AND duplicate_of IS NULL
                AND NOT EXISTS (SELECT FROM ungrouped u WHERE u.article_id = articles.id AND cause = 'revised')
            ORDER BY hashint8(article_id) LIMIT {SAMPLE}
        ) sample LEFT JOIN article_terms USING (article_id)""",
        ids=array_of(event_ids),
    )
    profiles = defaultdict[int, list[Profile]](list)
    for event_id, *columns in found:
        profiles[event_id].append(_profile(*columns))
    return profiles
