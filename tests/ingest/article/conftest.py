import json

import pytest

from ingest.article.split import split
from ingest.errors import NotArticleError
from ingest.web.page import Page


class Newsroom:
    """Makes an ordinary article page around the fragment under test."""

    url = "https://example.com/news/pier-to-be-rebuilt"
    lines = (
        "The council voted on Monday to rebuild the pier, which a storm tore from its piles two winters ago.",
        "Work will start in the spring and should take eighteen months, the harbour master told the meeting.",
        "Traders on the seafront said that their takings had fallen by a third since the boards were closed.",
        "The money will come from a coastal fund and from a loan that the town is to repay over thirty years.",
        "Two councillors voted against the plan because it leaves the old pavilion without a roof until later.",
        "Anglers have been promised a lower deck of their own, with steps that reach the water at any tide.",
    )

    def paragraphs(self, start=0, end=6, form="<p>{}</p>"):
        return "".join(map(form.format, self.lines[start:end]))

    def json_ld(self, **fields):
        return f'<script type="application/ld+json">{json.dumps({"@type": "NewsArticle", **fields})}</script>'

    def html(self, body=None, head=""):
        body = f"<article><h1>Pier to be rebuilt</h1>{self.paragraphs()}</article>" if body is None else body
        menu = "".join(f'<li><a href="/{name}">{name}</a></li>' for name in ("News", "Sport", "Weather", "Contact"))
        return f"<!doctype html><html><head>{head}</head><body><ul>{menu}</ul>{body}</body></html>"

    def split(self, body=None, head="", entry=None, **page):
        return split(Page(self.html(body, head).encode(), **{"url": self.url, **page}), entry)

    def text(self, *args, **kwargs):
        article = self.split(*args, **kwargs)
        return tuple(filter(None, (article.lead, *article.body.split("\n\n"))))

    def reason(self, *args, **kwargs):
        with pytest.raises(NotArticleError) as refusal:
            self.split(*args, **kwargs)
        return refusal.value.reason


@pytest.fixture(scope="session")
def news():
    return Newsroom()
