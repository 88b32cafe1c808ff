"""One record an article, whichever way leads to it."""

from tests.publisher import answer, page, story

CONSENT = """<html><head><title>Before you continue</title></head><body><h1>Before you continue</h1>
<p>We and our partners use cookies to personalise content and ads. You can accept all cookies, reject them, or manage
your consent choices. See our privacy policy and cookie policy.</p>
<button>Accept all</button><button>Reject all</button>
</body></html>"""


def canonical(url):
    return f'<link rel="canonical" href="{url}"><meta property="og:url" content="{url}">'


def articles_by_url(newsrake):
    return {row["url"]: row["article_id"] for row in newsrake.sql("select url, article_id from urls")}


def test_the_ways_to_one_article_meet_and_different_stories_stay_apart(newsrake, site):
    pier = site.put("/pier", page(story(0)))
    tracked = [f"{pier}?utm_source=rss&fbclid=x1", f"{pier}#from-feed"]
    shows = [site.put(f"/show?id={n}", page(story(n))) for n in (7, 8)]
    slugs = [site.put(f"/n/41/{words}", page(story(1))) for words in ("pier-vote", "any-other-words")]
    to_home = [site.put(f"/story-{n}", page(story(n), canonical(site.url("/")))) for n in (2, 3)]
    to_one = [site.put(f"/2026/story-{n}", page(story(n), canonical(site.url("/2026/some-story")))) for n in (4, 5)]
    short = site.put("/r/1", answer(301, Location=pier), host=1)
    thief = site.put("/copy", page(story(6), canonical(pier)), host=1)
    ask = site.put("/ask", CONSENT, host=2)
    walled = [site.put(path, answer(302, Location=ask)) for path in ("/walled-pier", "/walled-ferry")]
    newsrake("run", "--once", site.feed(pier, *tracked, *shows, *slugs, *to_home, *to_one, short, thief, *walled))

    led_to = articles_by_url(newsrake)
    assert {led_to[url] for url in [*tracked, short]} == {led_to[pier]}
    assert len({led_to[url] for url in [pier, *shows, *to_home, *to_one, thief]} - {None}) == 8
    stored = {row["url"]: row for row in newsrake.sql("select * from articles")}
    assert stored[pier]["title"] == story(0)["title"]
    assert {*to_home, thief} <= stored.keys()
    first, second = sorted((stored[url] for url in slugs), key=lambda row: row["id"])
    assert (first["duplicate_of"], second["duplicate_of"]) == (None, first["id"])
    assert newsrake.column("select articles from corpus") == [len(stored) - 1]
    assert (
        newsrake.sql("select state, reason, article_id from urls where url = any(%s)", walled)
        == [{"state": "skipped", "reason": "consent_page", "article_id": None}] * 2
    )
    told = newsrake.json("explain", f"{pier}?utm_medium=mail")[0]
    assert (told["state"], sorted(told["other_addresses"])) == ("stored", sorted([*tracked, short]))


def test_amp_and_canonical_are_one_article_in_either_order(newsrake, site):
    pages = [site.put(f"/story-{n}", page(story(n), canonical(site.url(f"/story-{n}")))) for n in range(3)]
    amps = [site.put(f"/story-{n}/amp", page(story(n), canonical(pages[n]))) for n in range(3)]
    newsrake("run", "--once", site.feed(amps[0], pages[1], amps[2], pages[2]))
    newsrake("run", "--once", site.feed(pages[0], amps[1]))

    assert sorted(newsrake.column("select url from articles")) == pages
    led_to = articles_by_url(newsrake)
    assert [led_to[url] for url in amps] == [led_to[url] for url in pages]
    assert set(newsrake.column("select state from urls")) == {"stored"}
    assert newsrake.column("select articles from corpus") == [3]


def test_only_the_sites_own_word_of_an_update_revises_a_story(newsrake, site):
    def updated(day):
        return f"<atom:updated>2026-03-0{day}T08:00:00Z</atom:updated>"

    url = site.put("/pier", page(story(0)))
    newsrake("run", "--once", site.feed((url, f"<guid>pier-to-shut</guid><title>Pier to shut</title>{updated(1)}")))
    site.put("/pier", page(story(0) | {"title": "Pier to close"}))
    site.feed((url, f"<guid>pier-to-close</guid><title>Pier to close</title>{updated(1)}"))
    newsrake("run", "--once", site.feed((url, f"<title>Forged</title>{updated(9)}"), host=1))
    assert len(site.hits_of("/pier")) == 1

    site.feed((url, updated(2)))
    newsrake("run", "--once")
    assert newsrake.column("select title from articles") == ["Pier to close"]
    assert newsrake.column("select kind from changes order by cursor") == ["created", "updated"]
    assert newsrake.column("select articles from corpus") == [1]

    site.put("/pier", answer(404))
    site.feed((url, updated(3)))
    newsrake("run", "--once")
    assert newsrake.column("select title from articles") == ["Pier to close"]


def test_an_article_has_the_categories_of_every_feed_that_lists_it(newsrake, site):
    (url,) = site.stories([0])
    newsrake("run", "--once", site.feed((url, "<category>Harbour</category>")))
    newsrake("feeds", "add", site.feed(url, path="/local.xml"), "--category", "local")
    newsrake("run", "--once")
    assert newsrake.column("select categories from articles") == [["Harbour", "local"]]
    assert len(site.hits_of("/news/")) == 1


def test_the_feeds_text_serves_when_the_page_cannot_be_had(newsrake, site):
    text = "".join(f"<p>{paragraph}</p>" for paragraph in story(0)["body"].split("\n\n"))
    item = f"<title>Pier vote</title><content:encoded><![CDATA[{text}]]></content:encoded>"
    newsrake("run", "--once", site.feed((site.put("/pier", answer(403)), item)))
    assert newsrake.column("select title from articles") == ["Pier vote"]
    assert newsrake.sql("select state, reason from urls") == [{"state": "stored", "reason": "feed_text"}]
    assert newsrake.count("keyphrases")
