"""Whatever one address does, the others are stored."""

import asyncio
import gc
import gzip

import psycopg
from aiohttp import web

from ingest.feeds.entry import Entry
from ingest.text.limit import MAX_CHARACTERS
from schema.database import run, transact
from schema.worklist import requeue
from tests.publisher import answer, page, story
from worker.fetching.reading import Read


async def never(request):
    await asyncio.sleep(600)


def test_a_slow_download_holds_up_nothing_and_is_handed_back_at_no_cost(worker, site):
    slow, quick = site.put("/slow", never), site.put("/quick", page(story(1)), host=1)
    worker.list(slow, quick)
    worker.work(until=lambda: worker.count("articles"))
    assert worker.states() == {slow: ("pending", None), quick: ("stored", None)}
    assert worker.column("SELECT attempts FROM urls ORDER BY id") == [0, 1]


def test_each_address_of_a_batch_meets_its_own_fate(worker, site):
    good, busy = site.put("/good", page(story(1))), site.put("/busy", answer(503), host=1)
    barred, missing = site.put("/barred", page(story(2)), host=2), site.url("/missing", host=3)
    site.put("/robots.txt", "User-agent: *\nDisallow: /", host=2)
    worker.list(good, busy, barred, Entry(missing, content="<ul><li>a list " * 350))
    worker.work()
    assert worker.states() == {
        good: ("stored", None),
        busy: ("retrying", "http_503"),
        barred: ("skipped", "robots"),
        missing: ("failed", "gone"),
    }


def test_pages_are_freed_without_the_garbage_collector_also_beside_those_that_fail(worker, site):
    worker.list(*site.stories(range(3)), site.url("/missing"), site.put("/empty", "<html><body></body></html>"))
    gc.collect()
    gc.disable()
    try:
        worker.work()
        assert not [each for each in gc.get_objects() if isinstance(each, Read)]
    finally:
        gc.enable()
    assert worker.count("articles") == 3


def test_a_kept_page_or_entry_that_cannot_be_read_fails_alone(worker, site):
    good, bad_page, bad_entry = site.stories(range(3))
    worker.list(good, bad_page, bad_entry)
    worker.work()
    transact(worker.engine, run, "UPDATE pages SET html = 'not gzip' WHERE url = :url", url=bad_page)
    transact(worker.engine, run, "UPDATE urls SET entry = '[7]' WHERE url = :url", url=bad_entry)
    list(requeue.requeue(worker.engine, requeue.Selection([]), "parse", False))
    worker.work()
    failed = ("failed", "internal_error")
    assert worker.states() == {good: ("stored", None), bad_page: failed, bad_entry: failed}
    assert worker.count("articles") == 3


def test_a_huge_page_is_stored_whole_and_analysed_up_to_the_limit(worker, site):
    paragraphs = [story(n, sentences=200)["body"].replace("\n\n", " ") for n in range(40)]
    html = page(story(0) | {"body": "\n\n".join([*paragraphs, "The zeppelin hangar is shut. " * 200])}).encode()

    async def zipped(request):
        return web.Response(body=gzip.compress(html), headers={"Content-Encoding": "gzip"})

    worker.list(site.put("/long", zipped))
    worker.work()
    (body,) = worker.column("SELECT body FROM articles")
    assert body.index("zeppelin") > MAX_CHARACTERS
    assert worker.count("keyphrases") > worker.count("keyphrases WHERE phrase ~ 'zeppelin'") == 0


def test_an_uncommitted_delete_holds_up_only_what_needs_its_article(worker, site, database_url, monkeypatch):
    monkeypatch.setattr("schema.articles.store.ROW_LOCK_WAIT", "50ms")
    worker.list(*site.stories([0]))
    worker.work()
    copy, other = site.put("/copy", page(story(0)), host=1), site.stories([1], host=2)[0]
    with psycopg.connect(database_url) as operator:
        operator.execute("DELETE FROM newsrake_data.articles")
        worker.list(copy, other)
        worker.work()
        assert [worker.states()[url] for url in (copy, other)] == [("retrying", "locked"), ("stored", None)]
    worker.later(60)
    assert worker.count("articles WHERE duplicate_of IS NULL") == 2
    assert "deleted by operator" in worker.changes()
