"""CPU time of the split beside trafilatura's default mode, on the same pages in one process.

python -m benchmarks.pages_cpu data/pages data/wild/texts data/wild/dates
"""

import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from benchmarks.common import command_line, read_pages
from benchmarks.peers import trafilatura_pages
from ingest.article.split import preload, split
from ingest.errors import NotArticleError
from ingest.web.page import Page


def with_newsrake(body: bytes) -> None:
    with suppress(NotArticleError):
        split(Page(body))


def ms_a_page(extract: Callable[[bytes], object], bodies: list[bytes]) -> float:
    start = time.process_time()
    for body in bodies:
        extract(body)
    return 1000 * (time.process_time() - start) / len(bodies)


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("folders", nargs="+", type=Path, help="hold the pages as *.html.gz")
    parser.add_argument("--rounds", type=int, default=3, help="the first meets each site cold; later ones are warm")
    args = parser.parse_args()
    bodies = [body for folder in args.folders for body in read_pages(folder)]
    preload()
    trafilatura_pages.extract(bodies[0])
    print(f"{len(bodies)} pages; CPU milliseconds a page\nround  newsrake  trafilatura  ratio")
    for number in range(1, args.rounds + 1):
        ours, theirs = ms_a_page(with_newsrake, bodies), ms_a_page(trafilatura_pages.extract, bodies)
        print(f"{number:>5}  {ours:8.2f}  {theirs:11.2f}  1/{theirs / ours:.1f}")


if __name__ == "__main__":
    main()
