"""Articles: in brief for a list, and one in full."""

from sqlalchemy import Connection, RowMapping

from schema.database import run, value
from schema.reports.dashboard import Rows, select

TEASER_LETTERS, TEASER_TAGS, RELATED = 300, 5, 5

# Null for an import with no date, which is no day's news.
_APPEARED_AT = "(SELECT dated_at FROM search_texts WHERE article_id = a.id) AS appeared_at"


def latest(db: Connection, limit: int) -> list[int]:
    query = """SELECT article_id FROM search_texts WHERE dated_at <= now() AND duplicate_of IS NULL
        ORDER BY dated_at DESC NULLS LAST LIMIT :limit"""
    return list(run(db, query, limit=limit).scalars())


def teasers(db: Connection, ids: list[int]) -> Rows:
    """Return the articles in the order given, each with its best tags, its chosen labels and the size of its event."""
    return select(
        db,
        f"""SELECT id, title, left(coalesce(nullif(lead, ''), body), {TEASER_LETTERS}) AS opening, source, language,
            {_APPEARED_AT}, duplicate_of, event_id,
            coalesce((SELECT articles FROM newsrake.events WHERE id = event_id), 0) AS event_articles,
            (
                SELECT coalesce(json_agg(json_build_object('tag', tag, 'key', key) ORDER BY rank), '[]')
                FROM newsrake.keyphrases WHERE article_id = a.id AND rank <= {TEASER_TAGS}
            ) AS tags,
            (
                SELECT coalesce(json_agg(l ORDER BY classifier, rank), '[]')
                FROM newsrake.labels l WHERE article_id = a.id AND chosen
            ) AS labels
        FROM unnest(CAST(:ids AS bigint[])) WITH ORDINALITY AS wanted (id, place) JOIN newsrake.articles a USING (id)
        ORDER BY place""",
        ids=ids,
    )


def article(db: Connection, article_id: int) -> RowMapping | None:
    query = f"SELECT *, {_APPEARED_AT} FROM newsrake.articles a WHERE id = :id"
    return run(db, query, id=article_id).mappings().first()


def keyphrases(db: Connection, article_id: int) -> Rows:
    return select(db, "SELECT * FROM newsrake.keyphrases WHERE article_id = :id ORDER BY rank", id=article_id)


def terms(db: Connection, article_id: int) -> Rows:
    return select(db, "SELECT * FROM newsrake.terms WHERE article_id = :id ORDER BY rank", id=article_id)


def labels(db: Connection, article_id: int) -> Rows:
    return select(db, "SELECT * FROM newsrake.labels WHERE article_id = :id ORDER BY classifier, rank", id=article_id)


def related(db: Connection, article_id: int) -> list[int]:
    return list(value(db, f"SELECT ARRAY(SELECT article_id FROM newsrake.related(:id, {RELATED}))", id=article_id))
