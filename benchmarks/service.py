"""Time the service through the interfaces that its users call.

python -m benchmarks.service data/categories/bbc_en.jsonl [NAME...]
"""

import gzip
import resource
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import psutil
from aiohttp import web

from benchmarks.common import command_line, cpu_seconds, timed
from tests.harness import Newsrake, children, eventually
from tests.publisher import Publisher, answer, rss

HOSTS = 250


def subscribe(newsrake, site, count):
    """Add feeds of twenty entries, which answer 304 until their list is changed. Return the lists."""
    lists = [[site.url(f"/old/{n}/{entry}", n % HOSTS) for entry in range(20)] for n in range(count)]

    async def feed(request):
        links = lists[int(request.query["n"])]
        if request.headers.get("If-None-Match") == (tag := f'"{len(links)}"'):
            return web.Response(status=304)
        return web.Response(text=rss(*links), headers={"ETag": tag})

    urls = [site.put(f"/feed?n={n}", feed, n % HOSTS) for n in range(count)]
    outlines = "".join(f'<outline xmlUrl="{url}"/>' for url in urls)
    (newsrake.folder / "feeds.opml").write_text(f"<opml><body>{outlines}</body></opml>")
    newsrake("feeds", "import", "feeds.opml")
    began, service = time.monotonic(), newsrake.start("run", workers=0)
    eventually(lambda: time.sleep(0.5) or not newsrake.count("feeds where last_success_at is null"), 900)
    print(f"  first poll of {count} feeds, {20 * count} entries listed: {time.monotonic() - began:.1f} s")
    service.terminate()
    service.wait()
    newsrake.sql("update newsrake_data.urls set state = 'skipped', reason = 'robots'")
    newsrake.sql("analyze")
    return lists


def start_up(newsrake, site, corpus):
    bare = median(timed(subprocess.run, [sys.executable, "-c", "import click"]) for _ in range(15))
    print(f"  Python and click: {bare * 1000:.0f} ms")
    for command in (["--help"], ["status"], ["sql", "select 1"]):
        print(f"  {' '.join(command)}: {median(timed(newsrake, *command) for _ in range(7)) * 1000:.0f} ms")


def backfill(newsrake, site, corpus):
    seconds = timed(newsrake, "import", corpus)
    print(f"  import of {newsrake.count('articles')} articles into an empty database: {seconds:.1f} s")
    print(f"  the same import again: {timed(newsrake, 'import', corpus):.1f} s")
    seconds = timed(newsrake, "requeue", "--all", "--from", "keyphrases") + timed(
        newsrake, "run", "--once", "--top", 19
    )
    print(f"  requeue --from keyphrases and run --once: {seconds:.1f} s")


def polling(newsrake, site, corpus):
    lists = subscribe(newsrake, site, 10_000)
    for n in range(0, len(lists), 100):
        lists[n] += site.stories([n], n % HOSTS)
    seconds = timed(newsrake, "run", "--once")
    print(f"  run --once on 10000 feeds, {newsrake.count('articles')} with a new story: {seconds:.1f} s")


def idle(newsrake, site, corpus):
    subscribe(newsrake, site, 1000)
    # As in a service that has run for a while, the polls are spread over the wait, which for these feeds is 10 minutes.
    newsrake.sql("update newsrake_data.feeds set next_poll_at = now() + random() * interval '10 minutes'")
    service = newsrake.start("run", host_delay=1)
    eventually(lambda: children(service, "worker"))
    time.sleep(5)
    roots = psutil.Process(service.pid), newsrake.servers.postgres.process()
    site.hits.clear()
    before = cpu_seconds(*roots)
    time.sleep(60)
    print(f"  1000 feeds, {len(site.hits)} polls a minute: {(cpu_seconds(*roots) - before) / 0.6:.2f}% of a core")


def freshness(newsrake, site, corpus):
    newsrake.start("run", site.feed(), poll_min_seconds=2, poll_max_seconds=2, host_delay=1)
    eventually(lambda: site.hits)
    delays = []
    for n in range(10):
        site.feed(*site.stories([n], host=1))
        eventually(lambda: newsrake.count("articles") > n)  # noqa: B023
        delays.append(time.monotonic() - site.hits_of("/feed.xml")[-1].at)
    print(f"  from the poll to SQL: median {median(delays):.2f} s, longest {max(delays):.2f} s")


def requeue(newsrake, site, corpus):
    newsrake.sql(
        """insert into newsrake_data.urls (key, url, host, state, reason, finished_at)
        select url, url, '127.0.2.' || n % 4 + 1, 'failed', 'gone', now()
        from generate_series(1, 1000000) n, concat('http://127.0.2.', n % 4 + 1, ':PORT/old/', n) url""".replace(
            "PORT", str(site.port)
        )
    )
    print(f"  requeue --failed on a million rows: {timed(newsrake, 'requeue', '--failed'):.1f} s")
    print(f"  status right after: {median(timed(newsrake, 'status') for _ in range(3)):.2f} s")
    newsrake.start("run", site.feed(), poll_min_seconds=3, poll_max_seconds=3)
    eventually(lambda: len(site.hits_of("/old")) > 500)
    site.feed(*site.stories([0]))
    eventually(lambda: newsrake.count("articles"))
    print(f"  news on one of their hosts, poll to SQL: {time.monotonic() - site.hits_of('/feed.xml')[-1].at:.2f} s")
    print(f"  status meanwhile: {median(timed(newsrake, 'status') for _ in range(3)):.2f} s")


def refusals(newsrake, site, corpus):
    bomb = gzip.compress(b" " * 10**8) * 10

    async def zipped(request):
        return web.Response(body=bomb, headers={"Content-Encoding": "gzip"})

    async def huge(request):
        await (response := web.StreamResponse()).prepare(request)
        for _ in range(200):
            await response.write(b"<p>hi</p> " * 100_000)
        return response

    entities = "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 10}">' for n in range(1, 11))
    laughs = f'<!DOCTYPE rss [<!ENTITY e0 "lol">{entities}]><rss><channel><title>&e10;</title></channel></rss>'
    bad = {"bomb": zipped, "huge": huge, "deep": "<div>" * 10**6, "loop": answer(302, Location="/loop")}
    feeds = site.feed(*(site.put(f"/{name}", page) for name, page in bad.items())), site.put("/laughs", laughs)
    before = resource.getrlimit(resource.RLIMIT_DATA)
    resource.setrlimit(resource.RLIMIT_DATA, (10**9, before[1]))
    newsrake("run", "--once", *feeds)
    resource.setrlimit(resource.RLIMIT_DATA, before)
    print(f"  with 1 GB a process, from the first request to the exit: {time.monotonic() - site.hits[0].at:.1f} s")
    for row in newsrake.sql("select url, reason, detail from urls union all select url, state, last_error from feeds"):
        print("   ", *row.values())


def main():
    cases = {case.__name__: case for case in (start_up, backfill, polling, idle, freshness, requeue, refusals)}
    parser = command_line(__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(cases))
    args = parser.parse_args()
    for name in args.names or cases:
        print(name, flush=True)
        with Publisher(HOSTS) as site, TemporaryDirectory() as folder, Newsrake(Path(folder)) as newsrake:
            newsrake("db", "url")
            cases[name](newsrake, site, args.corpus.absolute())


if __name__ == "__main__":
    main()
