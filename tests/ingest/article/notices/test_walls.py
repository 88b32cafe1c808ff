"""Pages that are not articles, and stubs."""

import pytest

from ingest.feeds.entry import Entry

H1 = "<h1>Pier to be rebuilt</h1>"
COOKIES = "<p>We and our partners use cookies to store and read personal data on your device, with your consent.</p>"
NOTICE = f'<div id="cookie-notice">{COOKIES * 17}<button>Accept all</button></div>'
STUB = "The council voted on Monday to rebuild the pier, which…"


def teasers(blurb=""):
    item = '<article><h2><a href="/n/{0}">Ferry fares rise again in zone {0}</a></h2>{1}</article>'
    return "".join(item.format(n, blurb and f"<p>{blurb} {n}.</p>") for n in range(12))


def test_a_long_cookie_notice_does_not_displace_the_story(news):
    assert news.text(f"{NOTICE}<article>{H1}{news.paragraphs()}</article>") == news.lines


@pytest.mark.parametrize(
    "body",
    [
        NOTICE,
        f"<h1>Before you continue</h1>{COOKIES * 2}",
        f"<main>{COOKIES * 3}</main>",
        f'<div class="consent"><h1>Example Times</h1>{COOKIES * 3}</div>',
    ],
)
@pytest.mark.parametrize("dated", [False, True])
def test_a_page_of_cookie_choices_is_a_consent_page(news, body, dated):
    assert news.reason(body, news.json_ld(datePublished="2026-03-02") * dated) == "consent_page"


def test_a_redirect_to_a_consent_host_is_a_consent_page(news):
    page = {"url": "https://consent.example.net/ask", "requested_url": news.url}
    assert news.reason("<h1>Valg</h1><p>Velg hva vi kan lagre.</p>", **page) == "consent_page"


@pytest.mark.parametrize(
    ("title", "text"),
    [
        (
            "Watchdog fines shop over cookies",
            'Its banner said "we use cookies" but set tracking cookies without consent.',
        ),
        ("Missing walker not found", "Rescuers called off the search of the cliffs at dusk and will resume at dawn."),
        ("404 homes flooded", "The river broke its banks overnight and reached the high street before morning."),
        ("Access denied to inspectors", "The plant turned away two inspectors on Monday, the agency said."),
        ("Paper raises its price", "Readers who subscribe will pay a pound more each month from April, it said."),
    ],
)
def test_a_short_report_with_a_walls_words_is_an_article(news, title, text):
    article = news.split(f"<article><h1>{title}</h1><p>{text}</p></article>{NOTICE}")
    assert (article.title, article.body, article.partial) == (title, text, False)


@pytest.mark.parametrize(
    "home", ["https://example.com/", "https://www.example.com/en/", "http://example.com/index.html"]
)
def test_a_redirect_to_the_home_page_is_gone(news, home):
    assert news.reason(url=home, requested_url="https://example.com/news/old-story") == "gone"


def test_a_redirect_to_a_numbered_post_is_not_gone(news):
    assert news.text(url="https://example.com/?p=7", requested_url=news.url) == news.lines


@pytest.mark.parametrize(
    ("heading", "reason"),
    [
        ("Page not found", "gone"),
        ("404 - Page Not Found", "gone"),
        ("Oops! That page can’t be found.", "gone"),
        ("Seite nicht gefunden", "gone"),
        ("Just a moment...", "bot_challenge"),
        ("Access Denied", "bot_challenge"),
        ("Sign in to your account", "login_page"),
    ],
)
def test_a_notice_is_known_by_its_heading(news, heading, reason):
    assert news.reason(f"<h1>{heading}</h1><p>Please try again later, or go back to the front page.</p>") == reason


@pytest.mark.parametrize("blurb", ["", "Passengers will pay more from April, the operator said, on route"])
@pytest.mark.parametrize("url", ["", "https://example.com/coast", "https://example.com/tag/ferries"])
def test_a_list_of_teasers_is_a_section_front(news, blurb, url):
    assert news.reason(f"<main><h1>Coast</h1>{teasers(blurb)}</main>", url=url) == "section_front"


def test_a_brief_among_many_teasers_is_an_article(news):
    body = f"<article>{H1}{news.paragraphs(0, 1)}</article><div>{teasers(news.lines[2])}</div>"
    assert news.text(body, url="") == news.lines[:1]


def test_an_empty_shell_has_no_text(news):
    assert news.reason('<div id="app"></div>') == "no_text"


@pytest.mark.parametrize(
    "pitch",
    [
        "<p>Subscribe to keep reading</p>",
        '<div class="paywall"><h2>Get the whole coast</h2><p>Subscribe to keep reading</p>'
        "<p>Unlimited access to all our journalism for just £1 a month, and you can cancel at any time.</p></div>",
        "",
    ],
)
def test_a_paywalled_stub_is_partial_and_has_no_sales_text(news, pitch):
    article = news.split(f"<article>{H1}<p>{STUB}</p>{pitch}</article>", news.json_ld(isAccessibleForFree=False))
    assert (article.partial, article.lead, article.body) == (True, "", STUB)


def test_a_stub_is_known_without_metadata(news):
    article = news.split(f"<article>{H1}<p>{STUB}</p><p>Already a subscriber? Log in.</p></article>")
    assert (article.partial, article.body) == (True, STUB)


def test_a_whole_story_that_is_marked_as_paid_is_not_partial(news):
    story = "".join(news.paragraphs(form=f"<p>{n}. {{}}</p>") for n in range(4))
    assert not news.split(f"{H1}{story}", news.json_ld(isAccessibleForFree="False")).partial


def test_the_feeds_fuller_story_replaces_a_stub(news):
    entry = Entry(news.url, content=news.paragraphs())
    article = news.split(f"{H1}<p>{STUB}</p>", news.json_ld(isAccessibleForFree=False), entry)
    assert not article.partial
    assert (article.lead, *article.body.split("\n\n")) == news.lines


def test_a_locked_page_with_no_text_gives_its_description(news):
    article = news.split(H1, news.json_ld(isAccessibleForFree=False, description=STUB))
    assert (article.partial, article.body) == (True, STUB)
