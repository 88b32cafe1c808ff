"""Articles a second from feed to PostgreSQL: on an empty database, with a classifier on, and on a large database.

    NEWSRAKE_HOME=/tmp/large python -m benchmarks.fill 1000000 data/categories/{bbc_en,norec_vg_no}.jsonl
    python -m benchmarks.scale data/pages --labelled data/categories/{bbc_en,norec_vg_no}.jsonl --large /tmp/large

The cases take turns, in random order, on the same new pages, and each figure is the median of the rounds. A run is
timed from its first request to its exit. The classifier's database is new in each round, and holds what it was trained
on. The large database keeps the articles, and their feeds are removed.
"""

import json
import random
import subprocess
import time
from collections import Counter, defaultdict
from contextlib import ExitStack, suppress
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

import psutil
import psycopg

from benchmarks import replay
from benchmarks.common import command_line, cpu_seconds, read_rows
from benchmarks.memory import kind_of
from tests.harness import Newsrake
from tests.publisher import Publisher

LABELS = 10
SAMPLE_SECONDS = 0.25
SIZES = """select relname, pg_total_relation_size(oid) as bytes from pg_class
    where relnamespace = 'newsrake_data'::regnamespace and relkind = 'r'"""


class Run(NamedTuple):
    rate: float
    milliseconds: dict[str, float]
    """Of CPU an article, by kind of process."""
    stored_bytes: dict[str, int]
    """An article, by table."""


def opened(stack, **settings):
    newsrake = stack.enter_context(Newsrake(Path(stack.enter_context(TemporaryDirectory())), **settings))
    newsrake("db", "url")
    return newsrake


def with_classifier(newsrake, files):
    articles = [row for file in files for row in read_rows(file)]
    commonest = dict(Counter(row["category"] for row in articles).most_common(LABELS))
    lines = [json.dumps(row) for row in articles if row["category"] in commonest]
    (newsrake.folder / "labelled.jsonl").write_text("\n".join(lines))
    newsrake("import", "labelled.jsonl")
    newsrake("classifier", "train", "topic", "--on", "categories")
    with psycopg.connect(newsrake.database_url, autocommit=True) as db:
        db.execute("VACUUM ANALYZE")  # Or the server would do this for the import while the run is timed.
    return newsrake


def sizes(newsrake):
    return Counter({row["relname"]: row["bytes"] for row in newsrake.sql(SIZES)})


def cpu_of_children(service):
    """Wait for the service to end, and return the seconds that each kind of its processes took."""
    latest, parent = {}, psutil.Process(service.pid)
    while service.poll() is None:
        with suppress(psutil.Error):
            for process in parent.children():
                latest[process.pid] = kind_of(process), sum(process.cpu_times()[:2])
        with suppress(subprocess.TimeoutExpired):
            service.wait(SAMPLE_SECONDS)
    seconds = Counter()
    for kind, spent in latest.values():
        seconds[kind] += spent
    return seconds


def measure(newsrake, site, feeds):
    before, stored = sizes(newsrake), newsrake.count("articles")
    postgres = newsrake.servers.postgres.process()
    began = cpu_seconds(postgres)
    site.hits.clear()
    costs = cpu_of_children(newsrake.start("run", "--once", *feeds))
    seconds = time.monotonic() - site.hits[0].at
    costs["postgres"] = cpu_seconds(postgres) - began
    new = newsrake.count("articles") - stored
    newsrake("feeds", "remove", *feeds)
    milliseconds = {kind: 1000 * spent / new for kind, spent in costs.items()}
    return Run(new / seconds, milliseconds, {name: size // new for name, size in (sizes(newsrake) - before).items()})


def report(name, runs, empty_rate):
    rate = median(run.rate for run in runs)
    print(f"{name}: {rate:.1f} articles a second, {rate / empty_rate:.0%} of the empty database's")
    print("  each round:", ", ".join(f"{run.rate:.1f}" for run in runs))
    costs = {kind: round(median(run.milliseconds[kind] for run in runs), 2) for kind in runs[0].milliseconds}
    print("  CPU ms an article:", costs)
    print("  bytes an article:", dict(Counter(runs[-1].stored_bytes).most_common()))


def main():
    parser = command_line(__doc__)
    parser.add_argument("pages", type=Path, help="a folder of *.html.gz")
    parser.add_argument("--labelled", type=Path, nargs="+", metavar="FILE", help="articles that have a `category`")
    parser.add_argument("--large", type=Path, metavar="HOME", help="made by benchmarks.fill")
    parser.add_argument("--articles", type=int, default=3000)
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    runs = defaultdict(list)
    with ExitStack() as stack:
        large = {"large": opened(stack, home=args.large)} if args.large else {}
        # Pages that an earlier measurement left in the large database would count as copies.
        for seed in random.sample(range(1, 10**6), args.rounds):
            with Publisher(replay.HOSTS) as site, ExitStack() as this_round:
                feeds = replay.publish(site, args.pages, args.articles, seed)
                cases = {"empty": opened(this_round), **large}
                if args.labelled:
                    cases["classifier"] = with_classifier(opened(this_round), args.labelled)
                for name in random.sample(list(cases), len(cases)):
                    runs[name].append(measure(cases[name], site, feeds))
    for name, own in runs.items():
        report(name, own, median(run.rate for run in runs["empty"]))


if __name__ == "__main__":
    main()
