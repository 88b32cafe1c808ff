"""Title, times, labels and language, and articles from a feed's own text."""

import subprocess
import sys
from datetime import UTC, datetime

import pytest

from ingest.article.labels import MAX_LABELS
from ingest.article.split import from_entry
from ingest.feeds.entry import Entry

TITLE = "Pier to be rebuilt"
MARCH = datetime(2026, 3, 2, 8, tzinfo=UTC)
MAY = datetime(2026, 5, 20, 12, tzinfo=UTC)


def meta(name, content):
    return f'<meta property="{name}" content="{content}">'


@pytest.mark.parametrize(
    ("head", "heading"),
    [
        (f"<title>{TITLE} | Example Times</title>", ""),
        (f"<title>Example Times | {TITLE}</title>", ""),
        (f"<title>Example Times: {TITLE}</title>", ""),
        (f"<title>{TITLE} - example.com</title>", ""),
        (f"<title>{TITLE} | Example Times</title>", '<h1><a href="/">Example Times</a></h1>'),
        (meta("og:title", f"{TITLE} - Coast news"), f"<h1>{TITLE}</h1>"),
        (meta("og:title", TITLE), f"<h1><span>Harbour</span><span>{TITLE}</span></h1>"),
        (
            meta("og:title", TITLE)
            + '<script type="application/ld+json">{"@type": "NewsArticle", "headline": "Harbour: '
            + TITLE
            + '"}</script>',
            f"<h1>Harbour: {TITLE}</h1>",
        ),
        (meta("og:title", "Pier to be…"), f"<h1>{TITLE}</h1>"),
        (meta("og:title", "Example Times"), f"<h1>{TITLE}</h1>"),
        ("", f"<svg><title>Logo</title></svg><h2>{TITLE}</h2>"),
    ],
)
def test_the_title_is_the_headline_alone(news, head, heading):
    assert news.split(heading + news.paragraphs(), head + meta("og:site_name", "Example Times")).title == TITLE


@pytest.mark.parametrize("title", ["Pier vote - what happens next", "Pier vote: fish & chips are back"])
def test_a_title_keeps_its_own_punctuation(news, title):
    assert news.split(news.paragraphs(), meta("og:title", title.replace("&", "&amp;amp;"))).title == title


def test_the_feed_names_a_page_that_has_no_title(news):
    assert news.split(news.paragraphs(), entry=Entry(news.url, title=TITLE)).title == TITLE


def test_the_update_time_is_not_the_publication_time(news):
    head = meta("article:modified_time", "2026-05-20T12:00:00Z") + meta(
        "article:published_time", "2026-03-02T08:00:00Z"
    )
    article = news.split(head=head, entry=Entry(news.url))
    assert (article.published, article.updated) == (MARCH, MAY)


@pytest.mark.parametrize(
    "line",
    [
        '<time datetime="2026-03-02T09:00+01:00">Yesterday</time>',
        "<p>Published 2 March 2026, 08:00 GMT</p>",
        '<script type="application/ld+json">{"headline": "A "pier"", "datePublished": "2026-03-02T08:00Z"}</script>',
    ],
)
def test_the_date_is_found_without_meta_tags(news, line):
    assert news.split(f"<h1>{TITLE}</h1>{line}{news.paragraphs()}").published == MARCH


@pytest.mark.parametrize("stated", ["2099-01-01T00:00:00Z", "1970-01-01T00:00:00Z", "soon", "2026-03-02"])
def test_the_feed_dates_a_page_that_cannot(news, stated):
    article = news.split(head=meta("article:published_time", stated), entry=Entry(news.url, published=MARCH))
    assert article.published == MARCH


def test_a_future_date_in_the_feed_is_not_believed(news):
    entry = Entry(news.url, published=datetime(2099, 1, 1, tzinfo=UTC), content=news.paragraphs())
    assert news.split(entry=entry).published is None
    assert from_entry(entry).published is None


def test_labels_come_from_the_page_and_the_feed(news):
    head = news.json_ld(
        author=[{"name": "By Ann Lee and Bo Ek"}], articleSection=["Coast"], keywords="pier, Pier,storm"
    )
    article = news.split(head=head, entry=Entry(news.url, categories=("coast", " Local\n news ", "", "x" * 500)))
    assert (article.authors, article.section) == (("Ann Lee", "Bo Ek"), "Coast")
    assert (article.tags, article.categories) == (("pier", "storm"), ("Coast", "Local news"))


def test_categories_are_bounded(news):
    entry = Entry(news.url, categories=tuple(f"label {n}" for n in range(500)))
    assert len(news.split(entry=entry).categories) == MAX_LABELS


def test_a_byline_names_the_author_and_stays_out_of_the_text(news):
    article = news.split(f"<h1>{TITLE}</h1><p>By Ann Lee</p>{news.paragraphs()}")
    assert (article.authors, article.lead) == (("Ann Lee",), news.lines[0])


def test_the_text_overrules_a_wrong_language_label(news):
    assert news.split(head=meta("og:locale", "de_DE"), entry=Entry(news.url, language="fr")).language == "en"


def test_an_entry_that_carries_the_story_is_an_article(news):
    content = f"{news.paragraphs()}<script>track()</script><p>The post {TITLE} appeared first on Example Times.</p>"
    article = from_entry(Entry(news.url, TITLE, MARCH, content=content, authors=("Ann Lee",), categories=("Coast",)))
    assert (article.lead, *article.body.split("\n\n")) == news.lines
    assert (article.url, article.title, article.published, article.language) == (news.url, TITLE, MARCH, "en")
    assert (article.authors, article.categories, article.partial) == (("Ann Lee",), ("Coast",), False)


def test_a_summary_may_hold_the_whole_story(news):
    assert from_entry(Entry(news.url, summary=" ".join(news.lines))).body == " ".join(news.lines)


def test_a_long_excerpt_is_partial(news):
    assert from_entry(Entry(news.url, content=f"{news.paragraphs()}<p>The mayor said that […]</p>")).partial


@pytest.mark.parametrize("fields", [{}, {"summary": "The pier will be rebuilt."}, {"content": "<p>It will be.</p>"}])
def test_a_teaser_is_not_the_story(news, fields):
    assert from_entry(Entry(news.url, TITLE, **fields)) is None


def test_trafilatura_waits_for_preload():
    code = """import sys
from ingest.article.split import preload
loaded = lambda: "trafilatura" in sys.modules
before = loaded(); preload(); print(before, loaded())"""
    output = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert output.strip() == "False True"


def test_a_headline_may_end_like_the_sites_name(news):
    title = "One pier - in all the World"
    head = meta("og:title", title) + meta("og:site_name", "The World")
    assert news.split(f"<h1>{title}</h1>{news.paragraphs()}", head).title == title


def test_a_kicker_does_not_run_into_the_headline(news):
    assert news.split(f"<h1><span>Harbour</span>{TITLE}</h1>{news.paragraphs()}").title == f"Harbour {TITLE}"
