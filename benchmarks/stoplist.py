"""Measure the learnt stoplist on categorised articles, and the cost of folding as the corpus grows.

python -m benchmarks.stoplist lists data/categories/*.jsonl
python -m benchmarks.stoplist fold data/categories/bbc_en.jsonl
"""

import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

import numpy as np

from benchmarks.common import command_line
from ingest.article.model import Article
from ingest.sources.read import read_articles
from ingest.stoplist.counts import Counts
from ingest.stoplist.groups import groups_of
from ingest.stoplist.learn import learn
from ingest.stoplist.tally import GRAM, STEM, WORD, Tally, tallies_of
from ingest.text.document import Document

TOPIC_WORDS = {"government", "market", "oil", "film", "music", "bank", "game", "musikk", "norge", "oslo", "bok"}
BATCH = 2_000


def lists(path: Path) -> None:
    articles = list(read_articles([path]))
    tallies, language = tallies_of(articles), articles[0].language
    whole = Counts(language)
    whole.fold(tallies)
    learnt = {stopword.word: stopword for stopword in learn(whole)}
    print(f"{path.stem}: {len(learnt)} words learnt; topic words among them: {sorted(TOPIC_WORDS & set(learnt))}")

    held = [set(document.folded(0, len(document))) for document in map(Document, articles)]
    errors = [(row.document_frequency or 0) - sum(word in words for words in held) for word, row in learnt.items()]
    print(f"  document frequency exact for {errors.count(0)}, off by {max(map(abs, errors))} at most")

    for parts in (2, 4, 10, 40):
        counts, words = Counts(language), set[str]()
        for part in range(parts):
            counts = Counts.from_bytes(language, counts.to_bytes())
            counts.fold(tallies[part * len(tallies) // parts : (part + 1) * len(tallies) // parts])
            words = {stopword.word for stopword in learn(counts, words)}
        print(
            f"  in {parts} parts: same counts {counts.digest() == whole.digest()}, "
            f"overlap {len(words & set(learnt)) / len(words | set(learnt)):.2f}, "
            f"topic words {sorted(TOPIC_WORDS & words)}"
        )


def renew(data: bytes, number: int, chance: np.random.Generator) -> bytes:
    """Make a new article of an old one: unseen words and n-grams, new categories and a later date."""
    counted, parts = Tally.from_bytes(data), list[bytes]()
    for name, dtype, share in (("words", WORD, 0.05), ("stems", STEM, 0.05), ("grams", GRAM, 0.6)):
        records = np.frombuffer(getattr(counted, name), dtype).copy()
        new = chance.random(len(records)) < share
        records["key"][new] = chance.integers(2**32, size=new.sum())
        parts.append(records.tobytes())
    published = datetime(2020, 1, 1, tzinfo=UTC) + timedelta(hours=number / 4)
    article = Article("", "", "", "", published=published, categories=(f"section {number % 12}", f"tag {number}"))
    words, stems, grams = parts
    return Tally(counted.length, groups_of(article), words, stems, grams, counted.spellings).to_bytes()


def fold(path: Path, up_to: int) -> None:
    articles = list(read_articles([path]))
    tallies, language, chance = tallies_of(articles), articles[0].language, np.random.default_rng(0)
    counts, mark = Counts(language), 10_000
    print("counted  load ms  fold ms  save ms  batch ms  learn ms  counts MB  statistics MB")
    while mark <= up_to:
        numbers = range(counts.articles, counts.articles + BATCH)
        batch = [renew(tallies[number % len(tallies)], number, chance) for number in numbers]
        if counts.articles == mark:
            stored, runs = counts.to_bytes(), []
            for _ in range(5):
                clock = [time.process_time()]
                copy = Counts.from_bytes(language, stored)
                clock.append(time.process_time())
                copy.fold(batch)
                clock.append(time.process_time())
                copy.to_bytes()
                clock.append(time.process_time())
                learn(copy)
                runs.append(1000 * np.diff([*clock, time.process_time()]))
            load, add, save, learning = np.median(runs, axis=0)
            print(
                f"{mark:7} {load:8.0f} {add:8.0f} {save:8.0f} {load + add + save:9.0f} {learning:9.0f} "
                f"{len(stored) / 1e6:10.1f} {len(counts.statistics().to_bytes()) / 1e6:14.1f}",
                flush=True,
            )
            mark *= 10
        counts.fold(batch)


if __name__ == "__main__":
    parser = command_line(__doc__)
    parser.add_argument("measure", choices=["lists", "fold"])
    parser.add_argument("files", nargs="+", type=Path, help="JSON Lines of articles, one language a file")
    parser.add_argument("--up-to", type=int, default=100_000, help="the largest corpus to fold into")
    arguments = parser.parse_args()
    for file in arguments.files:
        if arguments.measure == "lists":
            lists(file)
        else:
            fold(file, arguments.up_to)
