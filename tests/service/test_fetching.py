"""Manners towards publishers, and limits on what they can do to the service."""

import asyncio
import gzip
import time
from email.utils import formatdate
from itertools import pairwise

import pytest
from aiohttp import web

from tests.harness import eventually
from tests.publisher import answer, page, rss, story


def endless(chunk, pause):
    async def handler(request):
        response = web.StreamResponse(headers={"Content-Type": "text/html"})
        await response.prepare(request)
        for _ in range(3200):
            await response.write(chunk)
            await asyncio.sleep(pause)
        return response

    return handler


def body(data, **headers):
    async def handler(request):
        return web.Response(body=data, headers={name.replace("_", "-"): value for name, value in headers.items()})

    return handler


def gaps(hits):
    return [later.at - earlier.at for earlier, later in pairwise(hits)]


def test_each_bad_page_is_recorded_with_its_reason_and_stops_nothing_else(newsrake, site):
    pdf = b"%PDF-1.7\n" + bytes(range(256)) * 20
    site.put("/robots.txt", "User-agent: *\nDisallow: /private/\n")
    cases = {
        site.put("/drip", endless(b"x", 0.2)): ("retrying", "timeout"),
        site.put("/huge", endless(b"<p>word</p>" * 6000, 0)): ("skipped", "too_large"),
        site.put("/bomb", body(gzip.compress(b" " * 10**8), Content_Encoding="gzip")): ("skipped", "too_large"),
        site.put("/deep", "<html><body>" + "<div>" * 200_000 + "text"): ("skipped", "too_complex"),
        site.put("/pdf", body(pdf, Content_Type="application/pdf")): ("skipped", "not_html"),
        site.put("/pdf-as-html", pdf): ("skipped", "not_html"),
        site.put("/loop", answer(302, Location="/loop")): ("failed", "redirect_loop"),
        site.put("/to-file", answer(302, Location="file:///no/such/file")): ("failed", "bad_url"),
        site.put("/to-private", answer(302, Location=site.stories([1], host=3)[0])): ("failed", "private_address"),
        site.stories([2], host=3)[0]: ("failed", "private_address"),
        site.put("/old", answer(301, Location="/")): ("skipped", "gone"),
        site.url("/missing"): ("failed", "gone"),
        site.put("/forbidden", answer(403)): ("failed", "http_403"),
        site.put("/busy", answer(503)): ("retrying", "http_503"),
        site.put("/private/story", page(story(3))): ("skipped", "robots"),
        site.put("/nul", page(story(4)).replace("Row", "R\0ow").replace("The", "T&#0;he")): ("stored", None),
        site.put("/cut", body(gzip.compress(page(story(5)).encode())[:-99], Content_Encoding="gzip")): (
            "retrying",
            "connection",
        ),
        site.put("/zipped", body(gzip.compress(page(story(0)).encode()), Content_Encoding="gzip")): ("stored", None),
    }
    site.put("/", page(story(9)))
    newsrake("run", "--once", site.feed(*cases), allow_network=site.hosts[0], download_seconds=5)

    rows = newsrake.sql("select url, state, reason from urls")
    assert {row["url"]: (row["state"], row["reason"]) for row in rows} == cases
    assert newsrake.column("select count(distinct article_id) from keyphrases") == [2]
    kept = newsrake.column("select html from newsrake_data.pages where url like '%/zipped'")
    assert [gzip.decompress(html).decode() for html in kept] == [page(story(0))]
    assert not site.hits_of(host=3)
    assert not site.hits_of("/private")
    status = newsrake("status").stdout
    assert "too_large" in status
    assert site.hosts[0] in status


def test_loopback_is_refused_by_default(newsrake, site):
    by_name = site.feed(*site.stories([0])).replace(site.hosts[0], "localhost")
    newsrake("run", "--once", site.url("/feed.xml"), by_name, allow_network="")
    assert not site.hits
    assert [error.partition(":")[0] for error in newsrake.column("select last_error from feeds")] == [
        "private_address"
    ] * 2


def test_requests_to_a_host_are_spaced_across_workers_polls_and_redirects(newsrake, site):
    site.put("/robots.txt", "User-agent: *\nCrawl-delay: 2\n", host=1)
    moved = site.put("/moved", answer(302, Location=site.stories([9])[0]), host=2)
    feeds = [site.feed(*site.stories(range(3)), moved), site.feed(*site.stories([3, 4], host=1), path="/second.xml")]
    del newsrake.settings["host_delay"]
    newsrake("run", "--once", *feeds, workers=3, user_agent="newsrake-test/1 (desk@example.org)")
    assert newsrake.count("articles") == 6
    assert len(site.hits_of(host=0)) == 7
    assert min(gaps(site.hits_of(host=0))) >= 1
    assert min(gaps(site.hits_of(host=1))) >= 2
    assert {hit.headers["User-Agent"] for hit in site.hits} == {"newsrake-test/1 (desk@example.org)"}


@pytest.mark.parametrize("retry_after", [lambda: "120", lambda: formatdate(time.time() + 120, usegmt=True)])
def test_retry_after_pauses_the_whole_host_and_no_other(newsrake, site, retry_after):
    first = site.put("/first", answer(429, Retry_After=retry_after()))
    newsrake("run", "--once", site.feed(first, *site.stories(range(3))))
    asked_at = site.hits_of("/first")[0].at
    newsrake("run", "--once", site.feed(path="/second.xml"), site.feed(*site.stories([5], host=1), host=1))
    assert not [hit for hit in site.hits_of(host=0) if hit.at > asked_at]
    assert newsrake.count("articles") == 1

    site.put("/first", page(story(4)))
    newsrake.sql("update newsrake_data.hosts set paused_until = now()")
    newsrake.sql("update newsrake_data.urls set next_attempt_at = now() where state = 'retrying'")
    newsrake("run", "--once")
    assert newsrake.count("articles") == 5


def test_passing_faults_are_retried_with_growing_waits_until_they_pass_or_fail(newsrake, site):
    async def third_time(request):
        return web.Response(status=500 if len(site.hits_of("/flaky")) < 3 else 200, text=page(story(0)))

    feed = site.feed(site.put("/flaky", third_time), site.put("/down", answer(503), host=1))
    newsrake.start("run", feed, retry_seconds=0.5, max_attempts=3)
    eventually(lambda: sorted(newsrake.column("select state from urls")) == ["failed", "stored"])
    assert newsrake.column("select attempts from urls") == [3, 3]
    first, second = gaps(site.hits_of("/down"))
    assert first >= 0.5
    assert second >= 2


def test_a_failing_host_is_left_alone_and_a_slow_one_starves_no_other(newsrake, site):
    slow = [site.put(f"/slow/{n}", endless(b"x", 1), host=1) for n in range(100)]
    failing = [site.put(f"/down/{n}", answer(503), host=2) for n in range(100)]
    newsrake.start("run", site.feed(*slow, *failing, *site.stories(range(40))), workers=1, download_seconds=600)
    eventually(lambda: newsrake.count("articles") == 40 and len(site.hits_of("/down")) > 5)
    assert len(site.hits_of("/slow")) <= 8
    assert len(site.hits_of("/down")) < 20


def test_a_proxy_is_used_and_the_guard_still_holds(newsrake, site, monkeypatch):
    """The publisher on host 3 is the proxy: it answers for whatever address it is asked for."""
    monkeypatch.setenv("http_proxy", site.url("", host=3))
    site.routes["http://127.0.2.1:1/feed.xml"] = rss("http://127.0.2.1:1/pier", "http://127.0.2.2:1/refused")
    site.routes["http://127.0.2.1:1/pier"] = page(story(0))
    newsrake("run", "--once", "http://127.0.2.1:1/feed.xml", allow_network="127.0.2.1")
    assert newsrake.column("select coalesce(reason, state) from urls order by url") == ["stored", "private_address"]
