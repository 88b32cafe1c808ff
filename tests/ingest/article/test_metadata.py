"""JSON-LD, however it is nested."""

import json
from datetime import UTC, datetime

import pytest


@pytest.mark.parametrize(
    "nest",
    [
        lambda story: [{"@type": "Organization"}, story],
        lambda story: {"@graph": [story]},
        lambda story: {"@type": "WebPage", "mainEntity": story},
        lambda story: {"@graph": [{"@type": "WebPage", "mainEntity": story}]},
        lambda story: [{"@graph": {"@type": "ItemPage", "datePublished": "2020-01-01", "mainEntity": [story]}}],
        lambda story: {"@type": "WebPage", "mainEntity": {"@graph": [story]}},
    ],
)
def test_the_story_is_read_wherever_it_is_nested(news, nest):
    story = {
        "@type": "NewsArticle",
        "headline": "Pier to be rebuilt",
        "datePublished": "2026-03-02T08:00:00Z",
        "author": {"name": "Ann Lee"},
        "articleBody": "\n".join(news.lines),
    }
    article = news.split(
        '<div id="app"></div>', f'<script type="application/ld+json">{json.dumps(nest(story))}</script>'
    )
    assert (article.title, article.authors) == ("Pier to be rebuilt", ("Ann Lee",))
    assert (article.lead, article.published) == (news.lines[0], datetime(2026, 3, 2, 8, tzinfo=UTC))


def test_a_person_may_be_named_in_parts(news):
    people = [{"givenName": "Ann", "familyName": "Lee"}, {"@id": "#bo"}]
    head = news.json_ld(author=people) + news.json_ld(
        **{"@type": "Person", "@id": "#bo", "givenName": "Bo", "additionalName": "J.", "familyName": "Ek"}
    )
    assert news.split(head=head).authors == ("Ann Lee", "Bo J. Ek")
