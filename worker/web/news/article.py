"""The page of one article."""

from aiohttp import web
from sqlalchemy import Connection

from schema.reports.dashboard import articles
from schema.search.events import event
from worker.web.news.highlight import pieces
from worker.web.rendering import page


def view(db: Connection, request: web.Request) -> web.Response:
    article_id = int(request.match_info["id"])
    if (stored := articles.article(db, article_id)) is None:
        raise web.HTTPNotFound
    keyphrases = articles.keyphrases(db, article_id)
    return page(
        "article",
        request,
        article=stored,
        text={name: pieces(stored[name], name, stored["language"], keyphrases) for name in ("title", "lead", "body")},
        keyphrases=keyphrases,
        labels=articles.labels(db, article_id),
        event=event(db, stored["event_id"]) if stored["event_id"] else None,
        terms=articles.terms(db, article_id),
        related=articles.teasers(db, articles.related(db, article_id)),
    )
