"""The pages about the news: rising phrases, search and an article."""

from datetime import timedelta

from aiohttp import web
from sqlalchemy import Connection

from schema.reports import browse, dashboard
from worker.web.highlight import pieces
from worker.web.rendering import Paging, choice_of, page, text_of

PERIODS = {"day": timedelta(days=1), "week": timedelta(days=7)}
TERMS_SHOWN = 20


def rising(db: Connection, request: web.Request) -> web.Response:
    period, language = choice_of(request, "period", PERIODS, "day"), text_of(request, "language")
    phrases = browse.rising(db, PERIODS[period], language, top=20)
    return page("rising", request, phrases=phrases, period=period, language=language, languages=dashboard.languages(db))


def search(db: Connection, request: web.Request) -> web.Response:
    phrase, paging = text_of(request, "q"), Paging.of(request, 25)
    if not phrase:
        return page(
            "search", request, q="", paging=paging, articles=browse.teasers(db, browse.latest(db, *paging.window))
        )
    found = browse.mentions(db, phrase, *paging.window)
    return page(
        "search",
        request,
        q=phrase,
        paging=paging,
        found=found,
        articles=browse.teasers(db, found.ids),
        companions=browse.companions(db, found.ids, found.keys),
        completions=browse.completions(db, phrase, found.keys),
    )


def article(db: Connection, request: web.Request) -> web.Response:
    article_id = int(request.match_info["id"])
    if (stored := browse.article(db, article_id)) is None:
        raise web.HTTPNotFound
    keyphrases = browse.keyphrases(db, article_id)
    return page(
        "article",
        request,
        article=stored,
        text={name: pieces(stored[name], name, stored["language"], keyphrases) for name in ("title", "lead", "body")},
        keyphrases=keyphrases,
        labels=browse.labels(db, article_id),
        terms=browse.terms(db, article_id),
        terms_shown=TERMS_SHOWN,
        related=browse.teasers(db, browse.related(db, article_id)),
    )
