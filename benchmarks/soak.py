"""Feed the service real pages with ever new words, and as many dead links, and watch its memory.

python -m benchmarks.soak data/pages --minutes 60
"""

import random
import time
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from aiohttp import web

from benchmarks.common import command_line, read_pages
from benchmarks.memory import KINDS, megabytes
from benchmarks.replay import without_own_address
from tests.harness import Newsrake, children, eventually
from tests.publisher import Publisher, rss

HOSTS = 10
SAMPLES_A_MINUTE = 5


def publish(site, pages, rate):
    began = time.monotonic()

    async def article(request):
        rng = random.Random(str(request.url))
        first, *rest = rng.choice(pages)
        words = (" ".join("".join(rng.choices("abdeiklmnorstu", k=7)) for _ in range(6)) for _ in rest)
        html = first + "".join(f" {novel}.</p>{part}" for novel, part in zip(words, rest, strict=True))
        return web.Response(text=html, content_type="text/html")

    async def feed(request):
        newest = int((time.monotonic() - began) * rate / HOSTS)
        numbers = range(max(0, newest - 100), newest)
        return web.Response(text=rss(*(f"/{kind}?n={n}" for n in numbers for kind in ("news", "dead"))))

    for host in range(HOSTS):
        site.put("/news", article, host)
    return [site.put("/feed.xml", feed, host) for host in range(HOSTS)]


def typical_of_a_minute(newsrake, service):
    """Take the median of a few samples, since a fold takes some 70 MB for a moment."""
    samples = []
    for _ in range(SAMPLES_A_MINUTE):
        time.sleep(60 / SAMPLES_A_MINUTE)
        samples.append(megabytes(newsrake, service))
    return sorted(samples, key=Counter.total)[SAMPLES_A_MINUTE // 2]


def main():
    parser = command_line(__doc__)
    parser.add_argument("pages", type=Path)
    parser.add_argument("--minutes", type=int, default=60)
    parser.add_argument("--rate", type=float, default=15, help="articles a second")
    args = parser.parse_args()
    pages = [without_own_address(page.decode()).split("</p>") for page in read_pages(args.pages)]
    with Publisher(HOSTS) as site, TemporaryDirectory() as folder, Newsrake(Path(folder)) as newsrake:
        service = newsrake.start("run", *publish(site, pages, args.rate), poll_min_seconds=5, poll_max_seconds=5)
        eventually(lambda: site.hits, 600)
        print("Megabytes (PSS). A worker that was replaced shows by its process id.")
        print(*(f"{name:>11}" for name in ("minute", "articles", *KINDS, "all")), " workers' ids")
        for minute in range(1, args.minutes + 1):
            sizes = typical_of_a_minute(newsrake, service)
            site.hits.clear()
            figures = (minute, newsrake.count("articles"), *(sizes[kind] for kind in KINDS), sizes.total())
            ids = [worker.pid for worker in children(service, "worker")]
            print(*(f"{figure:11.0f}" for figure in figures), "", *ids, flush=True)


if __name__ == "__main__":
    main()
