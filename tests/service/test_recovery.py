"""Nothing is lost or doubled, whatever dies."""

import asyncio
import os
import subprocess

import pytest
from aiohttp import web
from redis import Redis

from tests.faults import has_ended, run_under_fire, state_of
from tests.harness import Newsrake, children, eventually
from tests.publisher import page, story

# Makes the real parser hang, crash or leak on marked pages, in every process of a command.
SABOTAGE = """
import ctypes, time
from ingest.article import split as splitting
real, leaked = splitting.split, []
def split(page, entry=None):
    if b"HANG" in page.body:
        time.sleep(600)
    if b"CRASH" in page.body:
        ctypes.string_at(0)
    if b"LEAK" in page.body:
        leaked.append(b"x" * 100_000_000)
    return real(page, entry)
splitting.split = split
from ingest import analysis
real_tallies = analysis.tallies
def tallies(document):
    if "Fatal" in document.text:
        ctypes.string_at(0)
    return real_tallies(document)
analysis.tallies = tallies
"""


def slowly(html, seconds):
    async def handler(request):
        await asyncio.sleep(seconds)
        return web.Response(text=html, content_type="text/html")

    return handler


def test_random_kills_end_as_a_calm_run_does(embedded, newsrake, site):
    links = [site.put(f"/news/{n}", slowly(page(story(n)), 0.4), n % 4) for n in range(280)]
    feeds = [site.feed(*links[n::4], host=n) for n in range(4)]
    newsrake("run", "--once", *feeds)
    embedded.settings |= {"lease_seconds": 4, "retry_seconds": 1}
    run_under_fire(embedded, feeds, len(links), kills=6, seed=1)
    assert state_of(embedded) == state_of(newsrake)
    assert embedded.count("articles") == 280


def test_a_second_run_stands_by_and_takes_over(newsrake, site):
    settings = {"poll_min_seconds": 0.5, "poll_max_seconds": 0.5, "workers": 1}
    first = newsrake.start("run", site.feed(*site.stories([0])), **settings)
    eventually(lambda: newsrake.count("articles") == 1)
    second = newsrake.start("run", **settings)
    eventually(lambda: "standing by" in second.log.read_text())
    orphans = children(first, "")
    first.kill()
    eventually(lambda: "event=leading" in second.log.read_text())
    site.feed(*site.stories([0, 1]))
    eventually(lambda: newsrake.count("articles") == 2)
    eventually(lambda: all(map(has_ended, orphans)))


def test_jobs_lost_with_redis_are_sent_again_and_redis_keeps_nothing(newsrake, site, servers):
    installation = newsrake.column("select left(id::text, 8) from newsrake_data.installation")[0]
    redis, queue = Redis.from_url(servers.redis_url), f"rq:queue:newsrake-{installation}-fresh"
    missing = [site.url(f"/missing/{n}", host=1) for n in range(21)]
    newsrake.start("run", site.feed(*site.stories(range(21)), *missing), workers=0)
    eventually(lambda: redis.llen(queue))
    redis.flushall()
    newsrake.start("work")
    eventually(lambda: newsrake.count("urls where state in ('stored', 'failed')") == 42)
    assert len(site.hits_of("/news/")) == newsrake.count("articles") == 21
    eventually(lambda: not redis.keys("rq:job:*"))


@pytest.fixture
def sabotaged(tmp_path, newsrake):
    (tmp_path / "sitecustomize.py").write_text(SABOTAGE)
    newsrake.python_path.append(tmp_path)
    newsrake.settings["parse_seconds"] = 2
    return newsrake


def test_a_page_that_hangs_or_crashes_the_parser_fails_alone(sabotaged, site):
    bad = [site.put("/crash", "CRASH"), site.put("/hang", "HANG")]
    sabotaged("run", "--once", site.feed(*site.stories(range(5)), *bad, *site.stories(range(5, 10))))
    assert sabotaged.sql("select url, reason, attempts from urls where state <> 'stored' order by url") == [
        {"url": bad[0], "reason": "crashed", "attempts": 3},
        {"url": bad[1], "reason": "parse_timeout", "attempts": 3},
    ]
    assert sabotaged.count("articles") == 10


def test_a_text_that_crashes_the_analysis_of_its_batch_fails_alone(sabotaged, site):
    bad = site.put("/fatal", page(story(99) | {"title": "Fatal storm closes the pier"}))
    sabotaged("run", "--once", site.feed(*site.stories(range(10)), bad, *site.stories(range(10, 20))))
    assert sabotaged.sql("select url, reason, attempts from urls where state <> 'stored' or attempts > 1") == [
        {"url": bad, "reason": "crashed", "attempts": 3}
    ]
    assert sabotaged.count("articles") == 20


def test_such_a_page_fails_alone_in_an_import_too(sabotaged, tmp_path):
    (tmp_path / "pages").mkdir()
    for name, html in {"a": page(story(0)), "b": "CRASH", "c": "HANG", "d": page(story(1))}.items():
        (tmp_path / "pages" / f"{name}.html").write_text(html)
    errors = sabotaged("import", "pages", status=1).stderr
    assert "b.html: it hangs or crashes" in errors
    assert "c.html: it hangs or crashes" in errors
    assert sabotaged.column("select external_id from articles order by 1") == ["a", "d"]


def test_a_worker_that_has_grown_is_replaced_with_no_loss(sabotaged, site):
    feed = site.feed(site.put("/leak", page(story(0), "<!-- LEAK -->")), *site.stories(range(1, 45)))
    log = sabotaged("run", "--once", feed, workers=1, worker_memory_mb=50, parse_seconds=20).stderr
    assert "making way" in log
    assert sabotaged.count("articles") == 45


@pytest.fixture
def small_disk(tmp_path):
    (disk := tmp_path / "disk").mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=150m", "tmpfs", disk], capture_output=True).returncode:
        pytest.skip("this user may not mount a small file system")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


def test_a_full_disk_stops_the_work_only_until_it_is_freed(tmp_path, small_disk, site):
    with Newsrake(
        tmp_path, forks=True, home=small_disk / "home", poll_min_seconds=0.5, poll_max_seconds=0.5
    ) as newsrake:
        service = newsrake.start("run", site.feed(*site.stories(range(5))))
        eventually(lambda: newsrake.count("articles") == 5)
        with (small_disk / "filler").open("wb", buffering=0) as filler, pytest.raises(OSError, match="No space"):
            while True:
                filler.write(bytes(2**20))
        os.truncate(small_disk / "filler", (small_disk / "filler").stat().st_size - 40_000)
        site.feed(*site.stories(range(200)))
        eventually(lambda: "No space left" in service.log.read_text())
        (small_disk / "filler").unlink()
        eventually(lambda: newsrake.count("articles") == 200)
        newsrake("run", "--once")
        assert newsrake.column("select articles from corpus") == [200]
