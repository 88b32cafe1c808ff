"""A publisher's passing fault costs no article, and stores nothing in an article's place."""

import asyncio
from datetime import UTC, datetime, timedelta

import pytest

from ingest.feeds.entry import Entry
from schema.database import run, transact
from schema.worklist import states
from tests.publisher import answer, page, story

MONDAY = datetime(2026, 3, 2, 8, tzinfo=UTC)
DATED = f'<meta property="article:published_time" content="{MONDAY.isoformat()}">'
NOTICES = {
    "English": "<h1>We'll be back soon</h1><p>Sorry for the inconvenience, but we are performing some work.</p>",
    "Finnish, no headline": "<div><p>Sivustoa huolletaan parhaillaan. Yritä pian uudelleen, kiitos.</p></div>",
    "Japanese": "<article><h1>メンテナンス中</h1><p>ただいまサイトの保守作業を行っております。</p></article>",
    "long": "<h1>Planlagt vedlikehold</h1>"
    + "".join(
        f"<p>Del {n} av tjenesten vår er nede mens vi bytter ut utstyr, og vi beklager ulempen.</p>" for n in range(25)
    ),
}
CHALLENGE = "<html><head><title>Just a moment...</title></head><body><h1>Just a moment...</h1></body></html>"


def notice(name):
    return f"<!doctype html><html><head><title>Example</title></head><body>{NOTICES[name]}</body></html>"


def titles(numbers):
    return sorted(story(n)["title"] for n in numbers)


def entries(site, numbers, titled=True, **fields):
    return [Entry(site.url(f"/news/{n}"), story(n)["title"] if titled else "", **fields) for n in numbers]


def break_down(site, numbers, name, by_redirect):
    instead = answer(302, Location=site.put("/maintenance.html", notice(name))) if by_redirect else notice(name)
    for n in numbers:
        site.put(f"/news/{n}", instead)


@pytest.mark.parametrize(
    ("name", "by_redirect", "titled"),
    [
        ("English", True, False),
        ("English", False, True),
        ("Finnish, no headline", False, True),
        ("Japanese", False, False),
        ("long", True, True),
        ("long", False, True),
    ],
)
def test_a_notice_is_never_stored_and_the_stories_come_by_themselves(worker, site, name, by_redirect, titled):
    break_down(site, range(5), name, by_redirect)
    worker.list(*entries(site, range(5), titled))
    worker.work()
    worker.later(5)
    assert set(worker.states().values()) == {("retrying", "stand_in")}
    site.stories(range(5))
    worker.later(3600)
    assert worker.titles() == titles(range(5))
    assert worker.changes() == ["created by publisher"] * 5


@pytest.mark.parametrize("name", ["English", "Finnish, no headline", "long"])
@pytest.mark.parametrize("titled", [True, False])
def test_a_notice_replaces_nothing(worker, site, name, titled):
    numbers = range(1)
    site.stories(numbers)
    worker.list(*entries(site, numbers, titled, updated=MONDAY))
    worker.work()
    break_down(site, numbers, name, by_redirect=False)
    worker.list(*entries(site, numbers, titled, updated=MONDAY + timedelta(hours=1)))
    worker.work()
    worker.later(5)
    assert worker.titles() == titles(numbers)
    site.stories(numbers)
    worker.later(3600)
    assert set(worker.states().values()) == {("stored", None)}
    assert worker.changes() == ["created by publisher"] * len(numbers)


@pytest.mark.parametrize(("head", "by_redirect"), [(DATED, False), (DATED, True), ("", True)])
def test_a_long_notice_does_not_pass_for_the_rest_of_a_brief(worker, site, head, by_redirect):
    site.put("/news/0", page(story(0, sentences=2), head))
    worker.list(*entries(site, [0], titled=False, updated=MONDAY))
    worker.work()
    break_down(site, [0], "long", by_redirect)
    worker.list(*entries(site, [0], titled=False, updated=MONDAY + timedelta(hours=1)))
    worker.later(5)
    assert list(worker.states().values()) == [("retrying", "stand_in")]
    assert worker.changes() == ["created by publisher"]


def test_a_notice_that_nothing_spoke_against_is_taken_back_when_another_address_gives_it(worker, site):
    break_down(site, range(2), "English", by_redirect=False)
    for entry in entries(site, range(2), titled=False):
        worker.list(entry)
        worker.work()
    assert worker.titles() == []
    site.stories(range(2))
    worker.later(60)
    assert worker.titles() == titles(range(2))


@pytest.mark.parametrize(("name", "hours"), [("Japanese", [0.2, 1.4]), ("long", [])])
def test_a_lone_notice_that_nothing_spoke_against_is_replaced_at_a_later_look(worker, site, name, hours):
    break_down(site, [0], name, by_redirect=False)
    worker.list(*entries(site, [0], titled=False))
    for passed in [0, *hours]:
        worker.later(passed * 3600)
    site.stories([0])
    for _ in range(1 if hours else 9):  # Between two long texts that nothing vouches for, the lasting one wins.
        worker.later(27 * 3600)
    assert worker.titles() == titles([0])


@pytest.mark.parametrize(
    ("by_redirect", "between", "days"), [(True, answer(503), 1), (False, answer(403), 9), (False, None, 9)]
)
def test_a_notice_that_is_stored_in_doubt_is_no_evidence_against_a_brief(worker, site, by_redirect, between, days):
    break_down(site, [0], "long", by_redirect)
    worker.list(*entries(site, [0], titled=False))
    worker.work()
    if between:
        site.put("/news/0", between)
        worker.later(2 * 3600)
    site.put("/news/0", page(story(0, sentences=2)))
    for _ in range(days):
        worker.later(2 * 86_400)
    assert worker.titles() == titles([0])


def test_a_notice_with_a_clock_does_not_vouch_for_itself_nor_is_it_fetched_for_ever(worker, site):
    worker.list(*entries(site, [0], titled=False))
    for minute in range(9):
        site.put("/news/0", notice("long").replace("Del 7", f"Klokka er 14.0{minute}, og del 7"))
        worker.later(2 * 86_400)
    assert worker.count("urls WHERE doubted IS NOT NULL AND next_attempt_at IS NULL") == 1
    assert len(site.hits_of("/news/")) == 8


def test_a_stored_notice_is_taken_back_though_its_address_has_failed_since(worker, site):
    break_down(site, range(2), "English", by_redirect=False)
    first, second = entries(site, range(2), titled=False)
    worker.list(first)
    worker.work()
    site.put("/news/0", notice("Japanese"))
    worker.later(700)
    assert worker.count("articles") == 1
    worker.list(second)
    worker.work()
    assert worker.titles() == []


def test_a_teaser_from_the_feed_is_no_evidence_against_a_page_that_had_to_wait(worker, site):
    site.put("/news/0", answer(403))
    worker.list(*entries(site, [0], titled=False, content=f"<p>{story(1)['body'][:1400]}</p>"))
    worker.work()
    transact(worker.engine, run, "UPDATE urls SET state = 'retrying', reason = 'unconfirmed'")
    site.put("/news/0", page(story(0, sentences=4)))
    worker.later(60)
    assert worker.titles() == titles([0])


def test_a_doubtful_page_waits_for_its_hosts_other_pages_and_no_longer(worker, site, monkeypatch):
    monkeypatch.setattr(states, "COMPANY_WAIT", 3600)
    seen = []

    async def slow(request):
        while not seen:
            await asyncio.sleep(0.02)
            seen.extend(worker.column("SELECT url FROM urls WHERE reason = 'unconfirmed'"))
        return await answer(200, page(story(1)))(request)

    worker.list(site.put("/first", page(story(2))))
    worker.work()
    worker.list(brief := site.put("/brief", page(story(0, sentences=2))), site.put("/slow", slow))
    worker.work()
    assert (seen, worker.titles()) == ([brief], titles(range(3)))


def test_short_stories_that_nothing_vouches_for_are_stored_at_once_and_looked_at_a_few_times(worker, site):
    worker.list(*(site.put(f"/news/{n}", page(story(n, sentences=2))) for n in range(4)))
    worker.work()
    worker.later(5)
    assert worker.titles() == titles(range(4))
    assert len(site.hits_of("/news/")) == 4
    for _ in range(5):
        worker.later(5 * 86_400)
    assert len(site.hits_of("/news/")) == 20
    assert worker.changes() == ["created by publisher"] * 4


def test_a_further_look_waits_for_the_hosts_backlog(worker, site):
    worker.list(site.put("/brief", page(story(0, sentences=2))))
    worker.work()
    worker.list(*site.stories([1]), fresh=False)
    worker.later(700)
    assert (len(site.hits_of("/brief")), worker.titles()) == (1, titles(range(2)))
    worker.later(750)
    assert len(site.hits_of("/brief")) == 2


def test_a_story_that_is_withdrawn_for_good_gives_way_to_its_note_in_the_end(worker, site):
    worker.list(*entries(site, [0], updated=MONDAY))
    site.stories([0])
    worker.work()
    site.put("/news/0", page(story(0) | {"lead": "", "body": "This article was withdrawn after a complaint."}))
    worker.list(*entries(site, [0], updated=MONDAY + timedelta(hours=1)))
    for _ in range(8):
        worker.later(86_400)
        assert worker.count("articles WHERE body ~ 'withdrawn'") == 0
    worker.later(86_400)
    assert worker.count("articles WHERE body ~ 'withdrawn'") == 1


def test_one_refusal_or_empty_answer_is_not_final(worker, site):
    faults = [answer(403), answer(404), CHALLENGE, answer(200, ""), answer(401), answer(302, Location="/")]
    site.put("/", page(story(9)))
    worker.list(*(site.put(f"/news/{n}", fault) for n, fault in enumerate(faults)))
    worker.work()
    assert worker.count("urls WHERE state IN ('failed', 'skipped') AND next_attempt_at > now()") == len(faults)
    site.stories(range(len(faults)))
    worker.later(31)
    assert worker.titles() == titles(range(len(faults)))


@pytest.mark.parametrize("content", ["", f"<p>{story(0)['body'][:300]}</p>"], ids=["no teaser", "teaser"])
def test_one_not_found_amid_other_faults_does_not_end_the_tries(worker, site, content):
    worker.list(*entries(site, [0], content=content))
    for fault in [answer(403)] * 7 + [answer(404)]:
        site.put("/news/0", fault)
        worker.later(86_400)
    site.stories([0])
    worker.later(86_400)
    assert list(worker.states().values()) == [("stored", None)]


def test_after_a_days_outage_all_come_back_and_a_teaser_is_partial_until_then(worker, site):
    teaser = f"<p>{story(0)['lead']} {story(0)['body'][:200]}.</p>"
    listed = [*entries(site, [0], content=teaser), *entries(site, [1])]
    for entry in listed:
        site.routes[entry.url] = answer(503)
    worker.list(*listed)
    worker.work()
    for hours in (0.01, 0.04, 0.2, 0.6, 2.2, 6.1, 12.1):
        worker.later(hours * 3600)
    assert list(worker.states().values()).count(("stored", "feed_text")) == 1
    assert worker.column("SELECT partial FROM articles") == [True]

    site.stories(range(3))
    worker.list(*entries(site, [2]))
    worker.work()
    worker.later(31)
    assert set(worker.states().values()) == {("stored", None)}
    assert worker.column("SELECT partial FROM articles") == [False] * 3


def test_a_stub_is_revised_when_its_title_and_time_change(worker, site):
    stub = {"title": "Breaking: fire at the quay", "lead": "", "body": "Crews are at the scene. More follows."}
    url = site.put("/breaking", page(story(0) | stub))
    worker.list(Entry(url, stub["title"], MONDAY, guid="a"))
    worker.work()
    site.put("/breaking", page(story(0)))
    worker.list(Entry(url, story(0)["title"], MONDAY + timedelta(minutes=20), guid="a"))
    worker.work()
    assert worker.titles() == titles([0])
    assert worker.changes() == ["created by publisher", "updated by publisher"]


def test_a_time_that_always_advances_changes_nothing_and_hides_no_correction(worker, site):
    (url,) = site.stories([0])
    for poll in range(40):
        time = MONDAY + timedelta(minutes=2 * poll)
        worker.list(Entry(url, published=time, updated=time))
        worker.later(120)
    assert worker.changes() == ["created by publisher"]
    assert len(site.hits_of("/news/")) < 15
    site.put("/news/0", page(story(0) | {"lead": "A correction: the vote is on Friday, and not on Monday."}))
    worker.list(Entry(url, published=MONDAY + timedelta(days=1), updated=MONDAY + timedelta(days=1)))
    worker.later(6 * 3600)
    assert worker.changes() == ["created by publisher", "updated by publisher"]
