"""CPU time of the split beside trafilatura's default mode, on the same pages in one process.

python benchmarks/pages.py $DATA/pages
python benchmarks/pages.py $DATA/pages --part-into parts
"""

import argparse
import gzip
import hashlib
import json
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from trafilatura import bare_extraction

from ingest.article.split import preload, split
from ingest.errors import NotArticleError
from ingest.web.page import Page
from ingest.web.urls import source_of


def with_newsrake(body: bytes) -> None:
    with suppress(NotArticleError):
        split(Page(body))


def with_trafilatura(body: bytes) -> None:
    bare_extraction(body, with_metadata=True, include_comments=False)


def ms_a_page(extract: Callable[[bytes], None], bodies: list[bytes]) -> float:
    start = time.process_time()
    for body in bodies:
        extract(body)
    return 1000 * (time.process_time() - start) / len(bodies)


def part_by_site(folder: Path, target: Path) -> None:
    """Make two folders for the scorer. The third of the sites in `unseen` was not looked at while tuning."""
    parts: dict[str, list[bytes]] = {"tuned": [], "unseen": []}
    for name in parts:
        (target / name).mkdir(parents=True, exist_ok=True)
    for line in (folder / "gold.jsonl").read_bytes().splitlines():
        row = json.loads(line)
        name = "tuned" if hashlib.sha256(source_of(row["url"]).encode()).digest()[0] % 3 else "unseen"
        parts[name].append(line)
        file = f"{row['id']}.html.gz"
        (target / name / file).write_bytes((folder / file).read_bytes())
    for name, lines in parts.items():
        (target / name / "gold.jsonl").write_bytes(b"\n".join(lines))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="holds the pages as *.html.gz")
    parser.add_argument("--rounds", type=int, default=3, help="the first meets each site cold; later ones are warm")
    parser.add_argument("--part-into", type=Path, metavar="DIR", help="only copy the pages to DIR/tuned and DIR/unseen")
    args = parser.parse_args()
    if args.part_into:
        part_by_site(args.folder, args.part_into)
        return
    bodies = [gzip.decompress(path.read_bytes()) for path in sorted(args.folder.glob("*.html.gz"))]
    if not bodies:
        parser.error(f"no *.html.gz files in {args.folder}")
    preload()
    with_trafilatura(bodies[0])
    print(f"{len(bodies)} pages; CPU milliseconds a page\nround  newsrake  trafilatura  ratio")
    for number in range(1, args.rounds + 1):
        ours, theirs = ms_a_page(with_newsrake, bodies), ms_a_page(with_trafilatura, bodies)
        print(f"{number:>5}  {ours:8.2f}  {theirs:11.2f}  1/{theirs / ours:.1f}")


if __name__ == "__main__":
    main()
