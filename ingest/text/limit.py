"""How much of an article is analysed."""

from dataclasses import replace

from ingest.article.model import Article
from ingest.text.document import Document

MAX_CHARACTERS = 500_000
"""Of the lead and of the body. Longer ones are stored whole, but analysed only this far, which bounds the memory."""


def document_of(article: Article) -> Document:
    if max(len(article.title), len(article.lead), len(article.body)) <= MAX_CHARACTERS:
        return Document(article)
    title, lead, body = (text[:MAX_CHARACTERS] for text in (article.title, article.lead, article.body))
    return Document(replace(article, title=title, lead=lead, body=body))
