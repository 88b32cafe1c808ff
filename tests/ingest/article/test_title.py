"""The title, without the names of the site and the section."""

import pytest

TITLES = [
    ("en", "{title} « Coast « Example Times", '<h1><a href="/">Example Times</a></h1><h2>{title}</h2>'),
    ("de", "Seebote :: Region :: {title}", '<h1>Seebote</h1><div class="kopf">{title}</div>'),
    ("nb", "{title} – Lokalt – Vikdalsposten", "<header><h1>Vikdalsposten</h1></header><h3>{title}</h3>"),
    ("es", "Diario de Almarza » Economía » {title}", ""),
    (
        "sv",
        "Broviks Tidning - Resor - {title}",
        "<div><h1>Broviks Tidning</h1><h2>Nyheter sedan 1890</h2></div><h2>{title}</h2>",
    ),
    ("fr", "{title} / Vie locale / L’Écho de Valmont", "<h1>{title}</h1>"),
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
