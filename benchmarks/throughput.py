"""Articles a second from feed to PostgreSQL: newsrake beside the usual libraries, on the same replayed pages.

    python -m benchmarks.throughput data/pages

Each run has fresh embedded servers, and is timed from its first request to its exit. Only articles that got keyphrases
count. newsrake has its default settings, but no pause between requests; the peer is credited with its best run.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import replay
from benchmarks.common import command_line, run
from tests.harness import Newsrake
from tests.publisher import Publisher


@contextmanager
def fresh_servers(site: Publisher) -> Iterator[Newsrake]:
    with TemporaryDirectory() as folder, Newsrake(Path(folder)) as newsrake:
        del newsrake.settings["workers"]
        newsrake.servers.enter()
        site.hits.clear()
        yield newsrake


def rate(name: str, site: Publisher, newsrake: Newsrake, stored: str) -> float:
    seconds = time.monotonic() - site.hits[0].at
    (articles,) = newsrake.column(stored)
    print(f"{name:17} {articles:6} articles  {seconds:6.1f} s  {articles / seconds:6.1f} a second", flush=True)
    return articles / seconds


def peer_rate(site: Publisher, feeds: list[str], workers: int) -> float:
    with fresh_servers(site) as newsrake:
        run("benchmarks.peers.usual_stack", newsrake.database_url, newsrake.servers.redis_url, workers, *feeds)
        return rate(f"peer, {workers} workers", site, newsrake, "select count(distinct story_id) from public.phrases")


def newsrake_rate(site: Publisher, feeds: list[str]) -> float:
    with fresh_servers(site) as newsrake:
        newsrake("run", "--once", *feeds)
        return rate("newsrake", site, newsrake, "select count(distinct article_id) from keyphrases")


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("pages", type=Path, help="a folder of *.html.gz")
    parser.add_argument("--articles", type=int, default=3000)
    parser.add_argument("--peer-workers", type=int, nargs="+", default=[8, 16], metavar="N")
    args = parser.parse_args()
    with Publisher(replay.HOSTS) as site:
        feeds = replay.publish(site, args.pages, args.articles)
        peer = max(peer_rate(site, feeds, workers) for workers in args.peer_workers)
        print(f"newsrake is {newsrake_rate(site, feeds) / peer:.2f} times as fast")


if __name__ == "__main__":
    main()
