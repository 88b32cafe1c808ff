"""Feed the service real pages with ever new words, and as many dead links, and watch its memory.

python -m benchmarks.soak data/pages --minutes 20
"""

import random
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from aiohttp import web
from redis import Redis

from benchmarks.common import command_line, read_pages
from benchmarks.replay import without_own_address
from tests.harness import Newsrake, children
from tests.publisher import Publisher, rss

HOSTS = 10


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


def megabytes(processes, kind="rss"):
    return [round(getattr(process.memory_full_info(), kind) / 1e6) for process in processes]


def main():
    parser = command_line(__doc__)
    parser.add_argument("pages", type=Path)
    parser.add_argument("--minutes", type=int, default=20)
    parser.add_argument("--rate", type=float, default=15, help="articles a second")
    args = parser.parse_args()
    pages = [without_own_address(page.decode()).split("</p>") for page in read_pages(args.pages)]
    with Publisher(HOSTS) as site, TemporaryDirectory() as folder, Newsrake(Path(folder)) as newsrake:
        service = newsrake.start("run", *publish(site, pages, args.rate), poll_min_seconds=5, poll_max_seconds=5)
        print("minute  articles  workers' MB (process ids)  coordinator MB  Valkey MB, keys  whole service MB (PSS)")
        for minute in range(1, args.minutes + 1):
            time.sleep(60)
            site.hits.clear()
            workers, top = children(service, "worker"), psutil.Process(service.pid)
            with Redis.from_url(newsrake.servers.redis_url) as redis:
                queue = f"{redis.info('memory')['used_memory'] / 1e6:.2f}, {redis.dbsize()}"
            whole = sum(megabytes([top, *(p for p in top.children(recursive=True) if p.is_running())], "pss"))
            sizes = f"{megabytes(workers)} {[w.pid for w in workers]}  {megabytes(children(service, 'coordinator'))}"
            print(f"{minute:6}  {newsrake.count('articles'):8}  {sizes}  {queue}  {whole}", flush=True)


if __name__ == "__main__":
    main()
