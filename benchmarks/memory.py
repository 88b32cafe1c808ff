"""Measure the memory of two workers and the embedded servers, when they have stored real pages at full speed.

python -m benchmarks.memory data/pages
"""

import time
from collections import Counter
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from benchmarks import replay
from benchmarks.common import command_line
from tests.harness import Newsrake, eventually
from tests.publisher import Publisher

KINDS = ("worker", "coordinator", "postgres", "other")
LETTERS_LEFT = 6


def kind_of(process):
    """Of a process that is ending, only the start of the name is left."""
    name = process.name().removeprefix("newsrake ")
    return next((kind for kind in KINDS if name.startswith(kind[:LETTERS_LEFT])), "other")


def megabytes(newsrake, service):
    """Return the proportional set size (PSS) of each kind of process, which counts shared memory once."""
    roots = [psutil.Process(service.pid), newsrake.servers.postgres.process()]
    sizes = Counter()
    for process in {member for root in roots for member in (root, *root.children(recursive=True))}:
        with suppress(psutil.NoSuchProcess):
            sizes[kind_of(process)] += process.memory_full_info().pss / 1e6
    return sizes


def main():
    parser = command_line(__doc__)
    parser.add_argument("pages", type=Path)
    parser.add_argument("--articles", type=int, default=3000)
    args = parser.parse_args()
    with Publisher(replay.HOSTS) as site, TemporaryDirectory() as folder, Newsrake(Path(folder)) as newsrake:
        service = newsrake.start("run", *replay.publish(site, args.pages, args.articles))
        eventually(lambda: site.hits)
        highest = 0
        while newsrake.count("urls where finished_at is not null") < args.articles:
            time.sleep(1)
            highest = max(highest, megabytes(newsrake, service).total())
        sizes = megabytes(newsrake, service)
        print(f"after {newsrake.count('articles')} articles: {sizes.total():.0f} MB (PSS); at most {highest:.0f} MB")
        print(", ".join(f"{kind} {sizes[kind]:.0f}" for kind in KINDS))


if __name__ == "__main__":
    main()
