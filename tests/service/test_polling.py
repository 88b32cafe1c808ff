"""Feeds as they really behave, and the commands that manage them."""

from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

from aiohttp import web

from tests.harness import eventually
from tests.publisher import answer, rss

LAUGHS = "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 10}">' for n in range(1, 11))


def dated(moment):
    return f"<pubDate>{format_datetime(moment)}</pubDate>"


def test_odd_and_broken_feeds(newsrake, site):
    site.stories(range(4)), site.stories([4], host=1)
    relative = site.feed("/news/0", f"//{site.hosts[1]}:{site.port}/news/4", path="/feeds/all.xml")
    marked = site.put("/bom.xml", "\ufeff\n\n" + rss(site.url("/news/1")))
    future = site.feed((site.url("/news/2"), dated(datetime(2099, 1, 1, tzinfo=UTC))), path="/future.xml")
    new_address = site.feed(site.url("/news/3"), site.url("/news/0"), host=2)
    moved = site.put("/rss", answer(301, Location=new_address))
    new_look = site.put("/new-look", "<html><body>We have a new look</body></html>")
    entities = (
        f'<!DOCTYPE rss [<!ENTITY e0 "lol">{LAUGHS}]>'
        + rss((site.url("/news/1"), "<title>&e10;</title>")).partition("?>")[2]
    )
    feeds = [relative, marked, future, moved, new_look, site.put("/laughs.xml", entities)]
    newsrake("run", "--once", *feeds)
    newsrake("run", "--once", *feeds)

    assert newsrake.count("articles") == len(site.hits_of("/news/")) == 5
    assert newsrake.count("articles where published_at > now()") == 0
    listed = {feed["url"]: feed for feed in newsrake.json("feeds", "list")}
    assert len(listed) == len(feeds)
    assert listed[new_address]["state"] == "active"
    assert len(site.hits_of("/rss")) == 1
    assert (listed[new_look]["state"], listed[new_look]["last_error"][:10]) == ("failing", "not_a_feed")
    assert len(site.hits_of("/new-look")) == 2
    assert listed[feeds[-1]]["last_error"].startswith("entity_expansion")


def test_a_server_that_always_says_304_is_asked_outright_now_and_then(newsrake, site):
    links = site.stories([0])

    async def stuck(request):
        status = 304 if request.headers.get("If-None-Match") == '"fixed"' else 200
        return web.Response(status=status, text=rss(*links), headers={"ETag": '"fixed"'})

    newsrake("run", "--once", site.put("/feed.xml", stuck))
    links += site.stories([1])
    assert newsrake.json("run", "--once")[0]["stored"] == 0
    assert newsrake.json("run", "--once", full_poll_seconds=0)[0]["stored"] == 1


def test_a_failing_feed_shows_its_error_and_recovers_by_itself(newsrake, site):
    url = site.put("/feed.xml", answer(503)).replace("://", "://desk:hunter2@") + "?token=hunter2"
    service = newsrake.start("run", url, poll_min_seconds=0.1, poll_max_seconds=0.3, log_level="debug")
    eventually(lambda: newsrake.count("feeds where failures >= 10 and last_error like 'http_503%'"))
    status = newsrake("status").stdout
    assert "1 of 1 feeds are failing" in status
    site.stories([0])
    site.feed("/news/0")
    eventually(lambda: newsrake.count("articles") and newsrake.count("feeds where state = 'active'"))
    assert site.hits_of("/feed.xml")[0].headers["Authorization"] == "Basic ZGVzazpodW50ZXIy"
    shown = [
        service.log.read_text(),
        status,
        newsrake("feeds", "list").stdout,
        newsrake.sql("select * from urls, articles"),
    ]
    assert "poll failed" in shown[0]
    assert "hunter2" not in str(shown)


def test_quiet_and_barren_feeds_are_flagged(newsrake, site):
    long_ago = datetime.now(UTC) - timedelta(days=20)
    quiet = site.feed(*((url, dated(long_ago + timedelta(hours=n))) for n, url in enumerate(site.stories(range(4)))))
    barren = site.feed(*(site.url(f"/missing/{n}", host=1) for n in range(10)), host=1)
    newsrake("run", "--once", quiet, barren)
    assert newsrake.column("select state from feeds order by id") == ["quiet", "barren"]
    assert len(newsrake.json("status")[0]["troubled_feeds"]) == 2

    site.feed(*site.stories([4]))
    site.feed(*site.stories([5], host=1), host=1)
    newsrake("run", "--once")
    assert newsrake.column("select state from feeds") == ["active"] * 2


def test_a_sitemap_index_leads_to_its_sitemaps_articles(newsrake, site):
    def sitemap(outer, inner, urls):
        listed = "".join(f"<{inner}><loc>{url}</loc></{inner}>" for url in urls)
        return f'<{outer} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{listed}</{outer}>'

    child = site.put("/news.xml", sitemap("urlset", "url", site.stories([0])))
    index = site.put("/index.xml", sitemap("sitemapindex", "sitemap", [child]))
    newsrake("run", "--once", index)
    site.put("/news.xml", sitemap("urlset", "url", site.stories([0, 1])))
    newsrake("run", "--once")
    assert newsrake.count("articles") == 2
    assert [entry["url"] for entry in newsrake.json("feeds", "preview", index)] == site.stories([0, 1])


def test_feeds_are_found_paused_exported_and_removed(newsrake, site):
    feed = site.feed(*site.stories([0]))
    home = site.put("/", '<html><head><link rel="alternate" type="application/rss+xml" href="/feed.xml"></head></html>')
    assert feed in newsrake("feeds", "add", home, "--category", "Local", "--language", "EN-gb").stdout
    assert "no feed" in newsrake("feeds", "add", site.put("/", "<html>Nothing</html>", host=1), status=1).stderr
    assert "http" in newsrake("feeds", "add", "ftp://127.0.2.1/feed", status=2).stderr

    newsrake("feeds", "pause", feed)
    assert newsrake.json("run", "--once")[0]["stored"] == 0
    newsrake("feeds", "resume", "1")
    assert newsrake.json("run", "--once")[0]["stored"] == 1

    newsrake("feeds", "export", "feeds.opml")
    newsrake("feeds", "remove", feed)
    assert (newsrake.count("feeds"), newsrake.count("articles")) == (0, 1)
    assert "no feed" in newsrake("feeds", "remove", feed, status=1).stderr
    assert "1 added" in newsrake("feeds", "import", "feeds.opml").stdout
    assert newsrake.sql("select url, category, language from feeds") == [
        {"url": feed, "category": "Local", "language": "en"}
    ]
