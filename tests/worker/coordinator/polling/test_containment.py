"""Whatever a feed or an entry raises or costs, it alone is blamed."""

import asyncio
from pathlib import Path

import psycopg
import pytest

from schema.feeds import polling
from tests.publisher import answer, rss
from worker.coordinator.polling.listing import Lister

# Real parsers fail in none of these ways on demand, so the parser's process is given words that make it.
SABOTAGE = """
import ctypes, sys, time
if "parser_process" in " ".join(sys.orig_argv):
    from ingest.feeds import fields
    plain_text = fields.plain_text
    def sabotaged(text):
        if text == "hang": time.sleep(600)
        if text == "crash": ctypes.string_at(0)
        if text == "swell": bytearray(10**9)
        if text == "raise": raise KeyError(text)
        return plain_text(text)
    fields.plain_text = sabotaged
"""


@pytest.fixture
def sabotage(tmp_path, monkeypatch):
    Path(tmp_path, "sitecustomize.py").write_text(SABOTAGE)
    monkeypatch.syspath_prepend(tmp_path)


def titled(site, *titles, name="news"):
    return [(site.url(f"/{name}/{n}"), f"<title>{title}</title>") for n, title in enumerate(titles)]


def titles(polls):
    return polls.column("SELECT entry ->> 'title' FROM urls ORDER BY url")


def fatal_feed(site, word):
    return site.put(f"/{word}.xml", rss(site.url(f"/{word}")).replace("Test", word))


@pytest.fixture
def holder(database_url):
    """A connection whose transaction stays open."""
    with psycopg.connect(database_url, options="-csearch_path=newsrake_data") as connection:
        yield connection


def test_a_feed_that_raises_crashes_or_swells_its_parser_is_blamed_and_backs_off(polls, site, sabotage):
    fatal = [fatal_feed(site, word) for word in ("raise", "crash", "swell")]
    polls.once(*fatal, site.feed(*titled(site, "Pier")))
    assert titles(polls) == ["Pier"]
    assert [polls.feed(url).last_error.partition(":")[0] for url in fatal] == [
        "internal_error",
        "crashed",
        "too_complex",
    ]
    waiting = "SELECT count(*) FROM feeds WHERE failures = 1 AND next_poll_at > now() + interval '30 s'"
    assert polls.column(waiting) == [3]


def test_a_feed_that_hangs_its_parser_holds_up_no_other_and_is_blamed(polls, site, sabotage, monkeypatch):
    monkeypatch.setattr("worker.coordinator.polling.loop.UNPACED", 1)
    polls.add(hanging := fatal_feed(site, "hang"))
    later = site.feed(*titled(site, "Pier"))

    def other_is_listed():
        if site.hits:
            polls.add(later)
        return polls.urls()

    polls.until(other_is_listed, parse_seconds=3600)
    polls.once(parse_seconds=0.3)
    assert polls.feed(hanging).last_error.startswith("parse_timeout")


def test_an_entry_that_hangs_crashes_or_swells_the_parser_costs_only_its_own_fields(polls, site, sabotage):
    url = site.feed(*titled(site, "Pier", "crash", "Ferry", "hang", "swell", "Quay"))
    polls.once(url, parse_seconds=8)
    assert titles(polls) == ["Pier", "", "Ferry", "", "", "Quay"]
    polls.once()
    feed = polls.feed(url)
    assert feed.failures == 0
    assert feed.last_error.startswith(f"partly_read: of {site.url('/news/1')} only the link can be read (crashed")
    site.feed(*titled(site, "Pier"))
    polls.once()
    assert polls.feed(url).last_error is None


@pytest.mark.parametrize(
    ("rule", "listed"), [("entry ->> 'title' <> 'Odd'", ["Pier", None, "Quay"]), ("url !~ '/1$'", ["Pier", "Quay"])]
)
def test_an_entry_that_the_database_refuses_costs_no_other(polls, site, rule, listed):
    polls.execute(f"ALTER TABLE urls ADD CHECK ({rule})")
    polls.once(url := site.feed(*titled(site, "Pier", "Odd", "Quay")))
    assert titles(polls) == listed
    assert polls.feed(url).last_error.startswith(
        f"partly_read: the database refused the entry for {site.url('/news/1')}"
    )


def test_a_feed_whose_state_the_database_refuses_is_blamed_alone(polls, site):
    polls.execute("ALTER TABLE feeds ADD CHECK (title <> 'Odd')")
    odd, plain = site.put("/odd.xml", rss().replace("Test", "Odd")), site.feed()
    far = site.put("/far.xml", answer(301, Location=f"{plain}?utm_term={'%C3%B8' * 1000}"))
    polls.once(odd, plain, far)
    assert [polls.feed(url).failures for url in (odd, plain, far)] == [1, 0, 0]
    assert "check constraint" in polls.feed(odd).last_error


def test_a_feed_that_kills_its_poller_is_blamed_after_a_restart_and_no_other_is(polls, site, monkeypatch):
    """The poller is ended from outside, with nothing recorded, whenever it has come to the fatal entry."""
    reached = []

    async def list_or_stall(lister, sightings, *rest, real=Lister.list):
        if sightings[0].entry.title == "Fatal":
            reached.append(True)
            await asyncio.Event().wait()
        await real(lister, sightings, *rest)

    monkeypatch.setattr(Lister, "list", list_or_stall)
    polls.add(fatal := site.feed(*titled(site, "Fatal", name="fatal"), path="/fatal.xml"))
    polls.add(innocent := site.feed(*titled(site, "Pier")))
    for deaths in (2, 1):
        for _ in range(deaths):
            polls.execute("UPDATE feeds SET next_poll_at = now()")
            polls.until(lambda: reached and reached.pop())
        polls.once()
    assert (polls.feed(fatal).failures, polls.feed(fatal).last_error[:7]) == (2, "crashed")
    assert (polls.feed(innocent).failures, titles(polls)) == (0, ["Pier"])


def test_a_poller_that_was_asked_to_stop_blames_no_feed(polls, site, engine):
    polls.add(url := site.feed())
    polls.execute("UPDATE feeds SET unfinished_reads = 2")
    with engine.begin() as db:
        polling.forgive_unfinished_reads(db)
    polls.once()
    assert polls.feed(url).failures == 0


def test_only_a_locked_address_waits_and_it_is_listed_again(polls, site, holder):
    def entries(*days):
        return [(site.url(f"/news/{n}"), f"<atom:updated>2026-07-0{day}</atom:updated>") for n, day in enumerate(days)]

    def days():
        return polls.column("SELECT extract(day FROM entry_time)::int FROM urls ORDER BY url")

    polls.once(url := site.feed(*entries(1, 1, 1)))
    holder.execute("SELECT FROM urls WHERE url LIKE '%/news/1' FOR UPDATE")
    site.feed(*entries(2, 2, 2, 2))
    polls.once()
    assert days() == [2, 1, 2, 2]
    assert (polls.feed(url).failures, polls.feed(url).last_error[:7]) == (0, "held_up")
    holder.rollback()
    polls.once()
    assert (days(), polls.feed(url).last_error) == ([2, 2, 2, 2], None)


def test_a_locked_feed_holds_up_no_other(polls, site, holder):
    locked, other = site.feed(*titled(site, "Pier", name="locked"), path="/locked.xml"), site.feed(site.url("/other"))
    polls.add(locked, other)
    holder.execute("UPDATE feeds SET category = 'x' WHERE url LIKE '%locked.xml'")

    def both_listed():
        if len(site.hits_of("/feed.xml")) > 12:
            holder.rollback()
        return len(polls.urls()) == 2

    polls.until(both_listed, poll_min_seconds=0.1, poll_max_seconds=0.1)
    assert polls.urls() == [site.url("/other"), site.url("/locked/0")]
    assert polls.feed(locked).failures == 0


def test_a_listing_that_times_out_is_no_failure_and_is_done_again(polls, site):
    polls.execute(
        """CREATE FUNCTION time_out() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE query_canceled; END';
        CREATE TRIGGER slow BEFORE INSERT ON urls FOR EACH ROW WHEN (NEW.url ~ 'slow') EXECUTE FUNCTION time_out()"""
    )
    polls.once(slow := site.feed(site.url("/slow"), path="/slow.xml"), site.feed(site.url("/quick")))
    assert (polls.urls(), polls.feed(slow).failures) == ([site.url("/quick")], 0)
    polls.execute("DROP TRIGGER slow ON urls")
    polls.once()
    assert (len(polls.urls()), polls.feed(slow).last_error) == (2, None)
