"""Train a classifier on a large invented archive, while the service stores news.

    python -m benchmarks.classifier_scale [--articles 100000] [--labels 1000]

Articles have 600 words and about four tags, all by Zipf's law. A tenth of the words go with the tags. The archive is
written straight into the database, with no keyphrases. A loopback publisher adds a story every two seconds.
"""

import os
import time
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
import orjson
import psutil
import psycopg

from benchmarks.common import command_line
from tests.harness import Newsrake, eventually
from tests.publisher import Publisher

WORDS, TAG_WORDS, TAGS = 600, 60, 4
VOCABULARY, WORDS_A_TAG = 200_000, 40
BATCH = 2_000
STORY_SECONDS = 2
# Each article is the first stored one with some columns replaced, so this need not know the others.
CLONE = """INSERT INTO newsrake_data.articles SELECT clone.*
    FROM (SELECT a FROM newsrake_data.articles a ORDER BY id LIMIT 1) first,
        jsonb_array_elements(CAST(%s AS jsonb)) given,
        jsonb_set(given, '{id}', to_jsonb(nextval('newsrake_data.articles_id_seq'))) numbered,
        jsonb_populate_record(first.a, numbered) clone"""
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstv" for vowel in "aeiou"]


def word(n: int) -> str:
    """These endings are no inflections in the articles' languages."""
    digits = np.base_repr(n + 36, 36)
    return "".join(SYLLABLES[int(digit, 36) * 7 % len(SYLLABLES)] for digit in digits) + "mpb"[n % 3]


def fill(database_url: str, articles: int, labels: int) -> None:
    chance = np.random.default_rng(0)
    words = np.array([word(n) for n in range(VOCABULARY)], object)
    subjects = chance.integers(200, VOCABULARY // 10, (labels, WORDS_A_TAG))

    def zipf(size: int, shape: tuple[int, ...]) -> np.ndarray:
        return (size ** chance.random(shape)).astype(int) - 1

    def article(number: int) -> dict[str, object]:
        tags = np.unique(np.append(zipf(labels, (TAGS - 1,)), chance.integers(labels)))
        telling = subjects[chance.choice(tags, TAG_WORDS), zipf(WORDS_A_TAG, (TAG_WORDS,))]
        text = words[chance.permutation(np.append(telling, zipf(VOCABULARY, (WORDS - TAG_WORDS,))))].tolist()
        return dict.fromkeys(["key", "url", "digest"], f"https://archive.example/{number}") | {
            "title": " ".join(text[:10]),
            "lead": "",
            "body": " ".join(text[10:]),
            "tags": words[subjects[tags, 2]].tolist(),
            "bands": [],
            "provisional": False,
            "published_at": datetime(2020, 1, 1, tzinfo=UTC) + timedelta(minutes=10 * number),
        }

    with psycopg.connect(database_url, autocommit=True) as db:
        db.execute("SET session_replication_role = replica")
        for start in range(0, articles, BATCH):
            db.execute(CLONE, [orjson.dumps(list(map(article, range(start, min(start + BATCH, articles))))).decode()])
        db.execute("ANALYZE")


def memory(process: psutil.Process) -> int:
    """Of a process and its children, with shared pages counted once."""
    with suppress(psutil.Error):
        return sum(member.memory_full_info().pss for member in (process, *process.children()))
    return 0


def measure(newsrake: Newsrake, site: Publisher) -> None:
    began, training = time.monotonic(), newsrake.start("classifier", "train", "tags", "--on", "tags", "--json")
    links, listed, peak = [], {}, 0
    while not (ended := os.wait4(training.pid, os.WNOHANG))[0]:
        if time.monotonic() - began > STORY_SECONDS * len(links):
            links += site.stories([1 + len(links)])
            listed[links[-1]] = datetime.now(UTC)
            site.feed(*links)
        peak = max(peak, memory(psutil.Process(training.pid)))
        time.sleep(0.5)
    usage = ended[2]
    print(f"train: {time.monotonic() - began:.0f} s, of which {usage.ru_utime + usage.ru_stime:.0f} s of CPU")
    print(f"peak memory: {peak / 1e6:.0f} MB for all its processes, {usage.ru_maxrss / 1e3:.0f} MB for the largest")
    (about,) = newsrake.json("classifier", "show", "tags")
    print(f"{len(about['labels'])} labels, {about['examples']} examples, a model of {about['bytes'] / 1e6:.0f} MB")
    print(f"F1@5 on the invented tags: {100 * about['f1_at_5']:.1f}")

    news = "SELECT url, stored_at FROM articles WHERE url = ANY (%s)"
    eventually(lambda: len(newsrake.sql(news, links)) == len(links))
    delays = [(row["stored_at"] - listed[row["url"]]).total_seconds() for row in newsrake.sql(news, links)]
    print(
        f"{len(links)} stories meanwhile, from feed to SQL: median {median(delays):.1f} s, longest {max(delays):.1f} s"
    )
    print("articles without labels:", newsrake.count("articles") - newsrake.count("labels WHERE rank = 1"))


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("--articles", type=int, default=100_000)
    parser.add_argument("--labels", type=int, default=1_000)
    arguments = parser.parse_args()
    with TemporaryDirectory() as folder, Publisher() as site:
        Path(folder).chmod(0o755)
        with Newsrake(Path(folder)) as newsrake:
            newsrake("db", "url")
            newsrake.start("run", site.feed(*site.stories([0])), poll_min_seconds=1, poll_max_seconds=1)
            eventually(lambda: newsrake.count("articles"))
            fill(newsrake.database_url, arguments.articles, arguments.labels)
            measure(newsrake, site)


if __name__ == "__main__":
    main()
