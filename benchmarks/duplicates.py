"""Measure how many edited copies of a story are linked to it, and how many of a corpus's own articles are linked.

python -m benchmarks.duplicates data/categories/*.jsonl
"""

import random
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import combinations
from pathlib import Path

from benchmarks.common import command_line
from ingest.article.copies import same_subject
from ingest.article.fingerprint import fingerprint, same_story
from ingest.article.model import Article
from ingest.sources.read import read_articles

CREDIT = "Reporting by Ann Berg. Copyright 2026 The Wire. All rights reserved."


def edits(paragraphs: list[str], other: str, rng: random.Random) -> dict[str, list[str]]:
    at = rng.randrange(len(paragraphs))
    cut = paragraphs[:at] + paragraphs[at + 1 :]
    return {
        "a credit line": [*paragraphs, CREDIT],
        "and a paragraph added": [*paragraphs, other, CREDIT],
        "and a paragraph cut": [*cut, CREDIT],
        "and one added, one cut": [*cut, other, CREDIT],
        "and the second half cut": [*paragraphs[: (len(paragraphs) + 1) // 2], CREDIT],
    }


def are_linked(one: Article, other: Article) -> bool:
    marks, other_marks = fingerprint(one), fingerprint(other)
    if not marks or not other_marks or set(marks.bands).isdisjoint(other_marks.bands):
        return False
    return same_story(marks.sketch, other_marks.sketch) and same_subject(one.title, one.text, other.title, other.text)


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    rng, articles = random.Random(1), list(read_articles(parser.parse_args().files))
    found, tried, by_band = Counter(), 0, defaultdict(list)
    for number, article in enumerate(articles):
        original, paragraphs = fingerprint(article), article.body.split("\n\n")
        for band in original.bands if original else ():
            by_band[band].append(number)
        if original and len(paragraphs) >= 3:
            tried += 1
            for name, parts in edits(paragraphs, rng.choice(rng.choice(articles).body.split("\n\n")), rng).items():
                found[name] += are_linked(replace(article, body="\n\n".join(parts)), article)
    for name, linked in found.items():
        print(f"{name:26} {linked / tried:6.1%} of {tried:,}")
    pairs = {pair for sharing in by_band.values() for pair in combinations(sharing, 2)}
    linked = [(a, b) for a, b in sorted(pairs) if are_linked(articles[a], articles[b])]
    print(f"among {len(articles):,} articles, {len(pairs)} pairs share a band and {len(linked)} are linked:")
    for a, b in linked:
        print(f"  {articles[a].title} | {articles[b].title}")


if __name__ == "__main__":
    main()
