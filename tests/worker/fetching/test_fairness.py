"""Nothing waits behind another's trouble."""

from ingest.feeds.entry import Entry
from schema.database import run, transact
from schema.worklist import clock
from tests.publisher import answer, story


def paths(site, host=None):
    return [hit.path for hit in site.hits_of(host=host) if hit.path != "/robots.txt"]


def test_pages_that_always_fail_do_not_hold_up_their_hosts_news(worker, site):
    worker.list(*(site.put(f"/broken/{n}", answer(500)) for n in range(10)))
    for _ in range(16):
        worker.later(3600)
    assert worker.column("SELECT failures FROM hosts") == [10]
    worker.list(*site.stories([0]))
    worker.later(2)
    assert worker.count("articles") == 1
    assert worker.column("SELECT failures FROM hosts") == [0]


def test_a_new_story_goes_before_retries_and_undated_backlogs(worker, site):
    site.put("/robots.txt", "User-agent: *\nCrawl-delay: 300")
    worker.list(site.put("/flaky", answer(503)))
    worker.work()
    worker.later(305)
    worker.list(*site.stories([0]), fresh=False)
    worker.list(*site.stories([1, 2]))
    worker.list(*site.stories([3]))
    for _ in range(3):
        worker.later(305)
    assert paths(site) == ["/flaky", "/news/3", "/news/1", "/news/2"]


def test_a_host_that_must_wait_holds_no_place_of_its_own_or_of_its_redirectors(worker, site):
    site.put("/robots.txt", "User-agent: *\nCrawl-delay: 300", host=1)
    targets = [*site.stories(range(3), host=1), *site.stories([3], host=2)]
    links = [site.put(f"/r/{n}", answer(302, Location=target)) for n, target in enumerate(targets)]
    worker.list(*(Entry(link, story(n)["title"]) for n, link in enumerate(links)))
    worker.work()
    assert (worker.count("articles"), worker.count("urls WHERE state = 'working'")) == (1, 0)
    for stored in (2, 3, 4):
        worker.later(305)
        assert worker.count("articles") == stored
    assert len(paths(site, host=0)) == 4
    assert worker.count("urls WHERE redirect_host IS NOT NULL") == 0


def test_times_from_a_clock_that_was_ahead_are_mended(worker, site):
    worker.list(site.put("/news/0", answer(503)))
    worker.work()
    ahead = """UPDATE urls SET finished_at = finished_at + '1 day', next_attempt_at = next_attempt_at + '1 day';
        UPDATE hosts SET next_at = now() + '1 day', crawl_delay = 1, backoff_until = now() + '1 day'"""
    transact(worker.engine, run, ahead)
    transact(worker.engine, clock.mend)
    site.stories([0])
    worker.later(31)
    assert worker.count("articles") == 1
