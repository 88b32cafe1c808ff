"""One article or page that a program hands over, as a JSON object or as the arguments of a call."""

from dataclasses import replace
from typing import NamedTuple

from ingest.article.model import Article
from ingest.errors import InputError, RejectedError
from ingest.sources.json_rows import Row
from ingest.sources.read import to_article
from ingest.sources.record import Record
from ingest.sources.tables.columns import Layout, choose
from ingest.sources.tables.fields import article_from_row
from ingest.sources.tables.names import folded
from ingest.web.page import Page


class Given(NamedTuple):
    article: Article
    """Without text, if it was skipped."""
    skipped: RejectedError | None = None
    """Why a page holds no article."""


def read_given(row: Row, place: str) -> Given:
    """Read an article's fields as `extract` does, or else a whole page in `html`. Raises InputError."""
    html = next((value for name, value in row.items() if folded(name) == "html"), None)
    if html is None or any(row[column] for column in choose(row, Layout()).columns.get("body", ())):
        return Given(to_article(Record(place, None, article_from_row(row, place))))
    stated = article_from_row(row | {"body": ""}, place)
    if stated.title or stated.lead:
        raise InputError(f'{place}: "html" is a whole page, with its own title and lead; a story\'s markup is a "body"')
    try:
        article = to_article(Record(place, stated.id, _page(html, stated.url, place)))
    except RejectedError as error:
        return Given(Article("", "", "", "und", stated.url, stated.id), error)
    return Given(replace(article, language=stated.language or article.language))


def _page(html: object, url: str, place: str) -> Page:
    if isinstance(html, bytes):
        return Page(html, url)
    if isinstance(html, str):
        # It is text already, whatever encoding its markup names.
        return Page(html.encode(errors="replace"), url, "text/html; charset=utf-8")
    raise InputError(f'{place}: "html" must be text')
