"""What polling a large sitemap index costs the coordinator, at first and while it is unchanged."""

import argparse
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from zlib import crc32

import psutil
from aiohttp import web

from tests.harness import Newsrake, children, eventually
from tests.publisher import Publisher

LATER_POLLS = 3


def with_etag(outer, inner, urls):
    listed = "".join(f"<{inner}><loc>{url}</loc><lastmod>2026-01-01</lastmod></{inner}>" for url in urls)
    body = f"<{outer}>{listed}</{outer}>".encode()
    etag = f'"{crc32(body)}"'

    async def handler(request):
        if request.headers.get("If-None-Match") == etag:
            return web.Response(status=304)
        return web.Response(body=body, headers={"ETag": etag})

    return handler


def publish_index(site, sitemaps, addresses):
    parts = []
    for part in range(sitemaps):
        urls = (site.url(f"/news/2026/a-story-with-a-long-name-{part}-{n}") for n in range(addresses))
        parts.append(site.put(f"/sitemap-{part}.xml", with_etag("urlset", "url", urls)))
    return site.put("/index.xml", with_etag("sitemapindex", "sitemap", parts))


def watch_until_poll(site, coordinator, number):
    """Return the CPU seconds so far of the coordinator and its parsers, and their peak of memory in MB."""
    peak = 0
    while len(site.hits_of("/index.xml")) < number:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, sum(process.memory_info().rss for process in [coordinator, *coordinator.children()]))
        time.sleep(0.1)
    return sum(sum(process.cpu_times()[:4]) for process in [coordinator, *coordinator.children()]), peak / 1e6


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sitemaps", type=int, default=5)
    parser.add_argument("--addresses", type=int, default=50_000, help="in each sitemap")
    arguments = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        Publisher() as site,
        Newsrake(Path(folder), workers=0, poll_min_seconds=3, poll_max_seconds=3) as newsrake,
    ):
        service = newsrake.start("run", publish_index(site, arguments.sitemaps, arguments.addresses))
        (coordinator,) = eventually(lambda: children(service, "coordinator"))
        first, peak = watch_until_poll(site, coordinator, 2)
        print(f"first poll: {newsrake.count('urls'):,} addresses, {first:.1f} s of CPU, {peak:.0f} MB at most")
        total, peak = watch_until_poll(site, coordinator, 2 + LATER_POLLS)
        print(f"unchanged: {(total - first) / LATER_POLLS:.2f} s of CPU a poll, {peak:.0f} MB at most")


if __name__ == "__main__":
    main()
