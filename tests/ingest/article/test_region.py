"""Reading only the part of a page that holds the story gives what reading all of it does."""

import pytest

from ingest.article.region import StoryRegion

HEAD = '<title>{title}</title><meta property="article:published_time" content="2026-03-02T08:00:00Z">'
AUTHOR = '<script type="application/ld+json">{"@type": "NewsArticle", "author": "Ann Lee"}</script>'
FILLER = "<div><a href=/w>Weather for the coast</a></div>" * 100


@pytest.mark.parametrize("language", ["nb"])
@pytest.mark.parametrize(
    "body",
    [
        f"{FILLER}<article>{{h1}}{{p}}</article>{FILLER}{AUTHOR}",
        f"{AUTHOR}<h1>Example</h1>{FILLER}<main><article>{{h1}}</article><div>{{p}}</div></main>",
        f"<div><div>{FILLER}</div><div>{{h1}}</div><div>{{p}}</div></div>{AUTHOR}",
    ],
    ids=["article", "main", "neither"],
)
def test_the_story_and_all_metadata_are_in_the_part_that_is_read(news, story, body):
    body, head = story.fill(body), story.fill(HEAD)
    markup = news.html(body, head).encode()
    assert len(StoryRegion().cut(markup)) < len(markup) - 1000
    article = news.split(body, head)
    assert (article.title, article.text, article.authors) == (story.title, "\n\n".join(story.lines), ("Ann Lee",))


@pytest.mark.parametrize("language", ["de"])
@pytest.mark.parametrize(
    "decoy",
    [
        "<script>draw('<article><h1>x</h1><p>a</p><p>b</p><p>c</p></article>')</script>",
        "<!-- <main><h1>x</h1><p>a</p><p>b</p><p>c</p></main> -->",
        "<article><h1>Wetter</h1><p>Sonne</p><p>Regen</p><p>Wind</p></article>",
    ],
)
def test_the_whole_page_is_read_if_the_part_disappoints(news, story, decoy):
    assert news.text(story.fill(decoy + "<div>{h1}{p}</div>"), story.fill(HEAD)) == story.lines


@pytest.mark.parametrize("language", ["sv"])
def test_a_part_that_is_streamed_later_is_not_cut_off(news, story):
    body = """<article>{h1}{a}{p2}{p3}<template id="B:1"></template></article>
        <div hidden id="S:1">{p4}</div><script>$RC("B:1","S:1")</script>"""
    assert news.text(story.fill(body), story.fill(HEAD)) == story.lines
