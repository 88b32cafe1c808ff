import asyncio

import pytest
from aiohttp import web

from tests.publisher import answer, rss


def test_entries_are_listed_once_and_the_next_poll_is_planned(polls, site):
    links = [site.url("/news/1"), site.url("/news/2")]
    url = site.feed(*links)
    polls.once(url)
    site.feed(site.url("/news/3"), *links)
    polls.once()
    assert polls.urls() == [*links, site.url("/news/3")]
    feed = polls.feed(url)
    assert (feed.title, feed.failures) == ("Test", 0)
    assert feed.next_poll_at > feed.last_success_at == feed.last_new_at


def test_validators_are_sent_until_a_full_poll_is_due(polls, site):
    async def tagged(request):
        status = 304 if request.headers.get("If-None-Match") == '"1"' else 200
        return web.Response(status=status, text=rss(site.url("/news/1")), headers={"ETag": '"1"'})

    polls.once(site.put("/feed.xml", tagged))
    polls.once()
    polls.once(full_poll_seconds=0)
    assert [hit.headers.get("If-None-Match") for hit in site.hits] == [None, '"1"', None]


def test_only_a_permanent_redirect_moves_a_feed(polls, site):
    moved = site.put("/old", answer(301, Location=site.feed(host=1)))
    lent = site.put("/lent", answer(302, Location=site.feed(host=2)))
    polls.once(moved, lent)
    assert (polls.feed(moved).url, polls.feed(lent).url) == (site.url("/feed.xml", host=1), lent)


def test_a_feed_that_fails_or_never_answers_holds_up_no_other(polls, site):
    async def silent(request):
        await asyncio.Event().wait()

    broken = site.put("/broken", answer(500))
    polls.add(site.put("/silent", silent), broken, site.feed(site.url("/news/1")))
    polls.until(lambda: polls.urls() and polls.feed(broken).failures, download_seconds=600)
    assert polls.feed(broken).last_error == "http_500: HTTP 500"


def test_a_paused_host_postpones_its_feed_without_blame(polls, site):
    polls.execute(f"INSERT INTO hosts (host, paused_until) VALUES ('{site.hosts[0]}', now() + interval '10 min')")
    polls.once(site.feed())
    assert not site.hits
    assert polls.column("SELECT failures = 0 AND next_poll_at > now() + interval '5 min' FROM feeds") == [True]


@pytest.mark.parametrize("ahead", ["1 day", "10 years"])
def test_a_clock_that_was_ahead_delays_no_poll(polls, site, ahead):
    polls.once(url := site.feed(site.url("/news/1")))
    times = ["next_poll_at", "last_success_at", "last_new_at", "last_entry_at", "last_full_poll_at"]
    polls.execute("UPDATE feeds SET " + ", ".join(f"{name} = {name} + interval '{ahead}'" for name in times))
    polls.until(lambda: polls.column("SELECT next_poll_at <= now() + interval '1 hour' FROM feeds") == [True])
    assert len(site.hits) == 2
    assert polls.column(f"SELECT greatest({', '.join(times[1:])}) <= now() FROM feeds") == [True]
    assert polls.feed(url).failures == 0


def test_a_feed_that_waits_for_its_turn_after_a_redirect_takes_no_room_and_goes_on(polls, site, monkeypatch):
    monkeypatch.setattr("worker.coordinator.polling.loop.MOST_AT_ONCE", 1)
    sleep = asyncio.sleep

    async def sleep_until_the_pause_is_lifted(seconds):
        while seconds > 60 and polls.column("SELECT host FROM hosts WHERE paused_until > now()"):
            await sleep(0.05)
        await sleep(min(seconds, 0.05))

    monkeypatch.setattr(asyncio, "sleep", sleep_until_the_pause_is_lifted)
    polls.execute(f"INSERT INTO hosts (host, paused_until) VALUES ('{site.hosts[1]}', now() + interval '5 min')")
    polls.add(site.put("/go", answer(302, Location=site.feed(site.url("/news/1"), host=1))))
    polls.add(site.feed(site.url("/news/2"), host=2))

    def done():
        if polls.urls():
            polls.execute("UPDATE hosts SET paused_until = now()")
        return len(polls.urls()) == 2

    polls.until(done)
    assert polls.urls() == [site.url("/news/2"), site.url("/news/1")]
    assert len(site.hits_of("/go")) == 1
