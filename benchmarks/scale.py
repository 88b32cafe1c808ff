"""Throughput on databases of different sizes, what each process costs, and the bytes stored for an article.

python -m benchmarks.scale data/pages data/categories/bbc_en.jsonl --stored 0 1000000
"""

import os
import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from benchmarks import replay
from benchmarks.common import command_line
from tests.harness import Newsrake
from tests.publisher import Publisher

SIZES = """select relname, pg_total_relation_size(oid) as bytes from pg_class
    where relnamespace = 'newsrake_data'::regnamespace and relkind = 'r'"""


def sizes(newsrake):
    return Counter({row["relname"]: row["bytes"] for row in newsrake.sql(SIZES)})


def measure(newsrake, site, feeds):
    site.hits.clear()
    before, stored = sizes(newsrake), newsrake.count("articles")
    service = newsrake.start("run", "--once", *feeds)
    roots = [psutil.Process(service.pid), newsrake.servers.postgres.process()]
    began, cpu, memory, worker = sum(roots[1].cpu_times()[:4]), {}, 0, 0
    while service.poll() is None:
        with suppress(psutil.Error):
            family = [process for root in roots for process in (root, *root.children())]
            memory = max(memory, sum(process.memory_full_info().pss for process in family))
            for process in roots[0].children():
                cpu[process.pid] = process.name().partition("-")[0][:11], sum(process.cpu_times()[:2])
                worker = max(worker, process.memory_info().rss)
        with suppress(subprocess.TimeoutExpired):
            service.wait(1.5)
    seconds, new = time.monotonic() - site.hits[0].at, newsrake.count("articles") - stored
    costs = Counter({"postgres": sum(roots[1].cpu_times()[:4]) - began})
    for name, spent in cpu.values():
        costs[name] += spent
    print(f"{stored} stored: {new / seconds:.1f} articles a second")
    print(f"  memory: a worker {worker / 1e6:.0f} MB (RSS), all with the servers {memory / 1e6:.0f} MB (PSS)")
    print("  CPU ms an article:", {name: round(1000 * spent / new, 2) for name, spent in costs.items()})
    print(
        "  bytes an article:",
        {name: size // new for name, size in (sizes(newsrake) - before).most_common()},
        flush=True,
    )


def main():
    parser = command_line(__doc__)
    parser.add_argument("pages", type=Path, help="a folder of *.html.gz")
    parser.add_argument("files", type=Path, nargs="+", metavar="FILE", help="articles to fill the database with")
    parser.add_argument("--stored", type=int, nargs="+", default=[0, 1_000_000])
    parser.add_argument("--articles", type=int, default=3000)
    args = parser.parse_args()
    with Publisher(replay.HOSTS) as site:
        feeds = replay.publish(site, args.pages, args.articles)
        for count in args.stored:
            with TemporaryDirectory() as folder, Newsrake(Path(folder)) as newsrake:
                newsrake("db", "url")
                fill = [sys.executable, "-m", "benchmarks.fill", str(count), *args.files]
                if count:
                    subprocess.run(fill, env=os.environ | {"NEWSRAKE_HOME": str(newsrake.settings["home"])}, check=True)
                newsrake.sql("checkpoint")
                measure(newsrake, site, feeds)


if __name__ == "__main__":
    main()
