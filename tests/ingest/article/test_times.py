from datetime import UTC, datetime, timedelta

import pytest

from ingest.feeds.entry import Entry

MARCH = datetime(2026, 3, 2, 8, tzinfo=UTC)
MAY = datetime(2026, 5, 20, 12, tzinfo=UTC)
CROATIAN = (
    "<p>Gradsko vijeće odlučilo je u ponedjeljak da će se most obnoviti, a radovi bi trebali početi u proljeće.</p>"
)


def stated(name, value):
    return f'<meta property="article:{name}_time" content="{value}">'


def shown(news, line, title="Pier to be rebuilt", **more):
    return news.split(f"<article><h1>{title}</h1>{line}{news.paragraphs()}</article>", **more).published


@pytest.mark.parametrize(
    "line",
    [
        f'<div>Updated <time datetime="{MAY}">May</time> First published <time datetime="{MARCH}">March</time></div>',
        "<ul><li>Oppdatert 20.05.2026 12:00</li><li>Publisert 02.03.2026 08:00</li></ul>",
        "<p>Last change: May 20, 2026 12:00 | March 2, 2026 8:00 a.m.</p>",
        "<div><span>更新 2026年5月20日 12:00</span> <span>公開 2026年3月2日 08:00</span></div>",
    ],
)
def test_published_beats_updated_in_any_order_and_wording(news, line):
    assert shown(news, line) == MARCH


def test_a_shown_date_beats_a_sitemaps_last_change(news):
    entry = Entry(news.url, published=MAY, updated=MAY)
    assert shown(news, "<p>2 March 2026, 08:00</p>", entry=entry) == MARCH


def test_a_time_with_a_zone_beats_one_without(news):
    local = stated("published", "2026-03-02T09:00:00")
    assert news.split(head=local, entry=Entry(news.url, published=MARCH)).published == MARCH
    assert news.split(head=local + news.json_ld(datePublished="2026-03-02T09:00:00+01:00")).published == MARCH
    later = Entry(news.url, published=MARCH + timedelta(hours=2))
    assert news.split(head=stated("published", "2026-03-02T09:00:00+01:00"), entry=later).published == MARCH


@pytest.mark.parametrize(
    ("title", "line"),
    [
        ("10 decisions 2023 will be remembered for", ""),
        ("What happened on 17 May 1814", ""),
        ("Pier to be rebuilt", "<h2>Die Nacht vom 9. November 1989</h2>"),
        ("Pier to be rebuilt", "<p>The pier as it looked on 4 June 2019, before the storm.</p>"),
        ("Pier to be rebuilt", "<div>5 marches 2024 brought to town</div>"),
    ],
)
def test_a_headline_or_a_sentence_is_no_date(news, title, line):
    assert shown(news, line, title) is None


def test_a_month_is_read_in_the_pages_language(news):
    polish = "<p>Rada miasta zdecydowała w poniedziałek, że most zostanie odbudowany, a prace ruszą na wiosnę.</p>"
    pages = (f"<article><h1>Most</h1><div>5. listopada 2024.</div>{text}</article>" for text in (CROATIAN, polish))
    assert [news.split(page).published.month for page in pages] == [10, 11]


def test_a_saved_page_is_dated_by_the_address_that_it_gives_for_itself(news):
    head = '<meta property="og:url" content="https://example.com/2026/03/02/pier">'
    assert news.split(head=head, url="").published.date() == MARCH.date()
