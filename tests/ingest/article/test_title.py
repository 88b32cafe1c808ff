"""The title, without the names of the site and the section."""

import pytest

TITLES = [
    ("en", "{title} « Coast « Example Times", '<h1><a href="/">Example Times</a></h1><h2>{title}</h2>'),
    ("de", "Seebote :: Region :: {title}", '<h1>Seebote</h1><div class="kopf">{title}</div>'),
]


@pytest.mark.parametrize(("language", "stated", "shown"), TITLES)
@pytest.mark.parametrize("head", ["<title>{0}</title>", '<title>{0}</title><meta property="og:title" content="{0}">'])
def test_the_site_and_section_are_no_part_of_the_title(news, story, stated, shown, head):
    assert news.split(story.fill(shown + "{p}"), story.fill(head.format(stated))).title == story.title


@pytest.mark.parametrize("language", ["fr"])
@pytest.mark.parametrize(
    "title", ["Le maire : « Le marché est sauvé » pour de bon", "Valmont - Brive : le match est remis"]
)
def test_a_title_keeps_its_quotation_marks_and_dashes(news, story, title):
    assert news.split(story.fill("{p}"), f'<meta property="og:title" content="{title}">').title == title
