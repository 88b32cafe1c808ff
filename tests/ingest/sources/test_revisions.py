from dataclasses import replace
from datetime import UTC, datetime

import pytest

from ingest.article.model import Article
from ingest.sources.revisions import Version, earlier_version
from tests.publisher import story

MARCH, APRIL = datetime(2026, 3, 2, tzinfo=UTC), datetime(2026, 4, 2, tzinfo=UTC)
TEXT, OTHER_TEXT = story(1)["body"], story(2)["body"]
NOTICE = "Subscribe today to read the whole of this and all our other stories, on any device. " * 4
STORED = Article("Pier to be rebuilt", "", TEXT, "en", id=1, published=MARCH, source="Orrby Post")
EDITED = "Pier will be rebuilt after all"


def version(article, **more):
    return Version(article, repr(replace(article, id=None, url="")), (), **more)


@pytest.mark.parametrize(
    ("stored", "given", "revises"),
    [
        ({}, {"title": "Council says yes"}, True),
        ({}, {"title": EDITED, "body": TEXT + " A correction follows.", "source": "Orrby Mail"}, True),
        ({}, {"body": OTHER_TEXT}, True),
        ({"body": "The pier is to be rebuilt."}, {"title": EDITED, "body": "The pier is to be rebuilt."}, True),
        ({"url": "https://a.example/1"}, {"url": "https://a.example/pier"}, True),
        ({"id": None}, {"title": EDITED}, True),
        ({"id": None, "title": ""}, {"id": None, "categories": ("Coast",), "published": APRIL}, True),
        ({"id": None}, {"id": None, "body": TEXT + " A correction follows."}, True),
        ({}, {"title": "Ferry fares rise", "body": OTHER_TEXT}, False),
        ({}, {"body": OTHER_TEXT, "published": APRIL}, False),
        ({}, {"body": OTHER_TEXT, "source": "Orrby Mail"}, False),
        ({}, {"id": 2}, False),
        ({"url": "https://a.example/1"}, {"url": "https://b.example/1"}, False),
        ({"id": None}, {"id": None, "source": "Orrby Mail"}, False),
        ({"id": None, "body": NOTICE}, {"id": None, "body": NOTICE, "title": "Ferry fares rise"}, False),
        ({"body": ""}, {"body": "", "title": "Ferry fares rise"}, False),
    ],
)
def test_what_it_takes_to_revise(stored, given, revises):
    old = version(replace(STORED, **stored))
    assert (earlier_version(version(replace(STORED, **given)), [old], names_address=False) is old) == revises


def test_two_rows_of_one_file_are_two_articles_unless_an_id_joins_them():
    for article_id, joined in ((None, False), (1, True)):
        article = replace(STORED, id=article_id)
        old = version(article, in_this_run=True)
        assert bool(earlier_version(version(replace(article, title=EDITED)), [old], names_address=False)) == joined


def test_of_several_the_most_alike_is_revised():
    stored = [version(replace(STORED, title=title)) for title in (EDITED, STORED.title)]
    assert earlier_version(version(replace(STORED, section="Coast")), stored, names_address=False) is stored[1]
