"""The demo's two statements."""

from sqlalchemy import Connection

from schema.database import run
from schema.reports.dashboard import Rows, select


def name_sources(db: Connection) -> None:
    """Its papers share one host, so each article's source is set to the title of its feed."""
    query = """UPDATE articles a SET source = f.title FROM urls u JOIN feeds f ON f.id = u.feed_id
        WHERE u.id = a.url_id"""
    run(db, query)


def todays_headlines(db: Connection, top: int) -> Rows:
    """Return the last day's articles, each with its chosen labels, and its best tags with their kinds."""
    query = """SELECT language, source, title, labels, keyphrase_tags[1 : :top] AS tags, kinds[1 : :top]
        FROM newsrake.article_features WHERE dated_at > now() - interval '1 day' ORDER BY language, dated_at DESC"""
    return select(db, query, top=top)
