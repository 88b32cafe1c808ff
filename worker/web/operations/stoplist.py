"""The page of a language's stoplist: its words and why each is there, and the latest changes."""

from aiohttp import web
from sqlalchemy import Connection

from ingest.stoplist.learn import MIN_ARTICLES
from schema.reports.dashboard import corpora
from worker.operations import stoplists
from worker.web.parameters import Paging, text_of
from worker.web.rendering import page

VERSIONS_SHOWN = 5


def view(db: Connection, request: web.Request) -> web.Response:
    languages, paging = corpora.languages(db), Paging.of(request, VERSIONS_SHOWN)
    language = text_of(request, "language").lower() or next(iter(languages), "")
    if language not in languages:
        return page("stoplist", request, languages=languages, language=language, current=None)
    versions = [
        {**version, "changes": stoplists.difference(db, language, None, version["version"]).changes}
        for version in corpora.stoplist_versions(db, language, *paging.window)
    ]
    return page(
        "stoplist",
        request,
        languages=languages,
        language=language,
        current=stoplists.listing(db, language, None),
        is_rolled_back=corpora.is_rolled_back(db, language),
        fewest_articles=MIN_ARTICLES,
        versions=versions,
        paging=paging,
    )
