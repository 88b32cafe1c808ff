"""Score `articles.event_id` by B-cubed precision, recall and F1, beside TF-IDF with time.

    python -m benchmarks.events data/events/*.jsonl

Each set is imported into a database of its own, without its answers. The stored articles are then grouped again as if
they had come in other ways: one at a time, the newest first, in a random order, and with no dates.
"""

import json
import os
import random
import subprocess
import sys
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from sqlalchemy import Engine

from benchmarks.common import Row, command_line, read_rows
from benchmarks.peers import tfidf_events
from schema.database import rows, run, transact
from worker.coordinator import grouping
from worker.servers.connect import database
from worker.settings import load

FORGET_EVENTS = "TRUNCATE events, article_events, event_profiles, event_keys, ungrouped"
QUEUE = """INSERT INTO ungrouped (article_id, cause, backlog, dated_at)
    SELECT id, 'created', false, coalesce(published_at, first_seen_at) FROM articles WHERE id = ANY (:ids)"""


def b_cubed(found: Sequence[Hashable], gold: Sequence[Hashable]) -> str:
    """Precision is the share of an article's group that truly belongs with it, and recall the reverse."""
    agreeing, found_sizes, gold_sizes = Counter(zip(found, gold, strict=True)), Counter(found), Counter(gold)
    precision = fmean(agreeing[ours, true] / found_sizes[ours] for ours, true in zip(found, gold, strict=True))
    recall = fmean(agreeing[ours, true] / gold_sizes[true] for ours, true in zip(found, gold, strict=True))
    return f"{100 * precision:10.1f}{100 * recall:10.1f}{200 * precision * recall / (precision + recall):10.1f}"


@contextmanager
def imported(articles: list[Row]) -> Iterator[Engine]:
    """Return a scratch database that holds the articles."""
    with TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)  # The embedded server may run as another user.
        path = Path(folder, "articles.jsonl")
        blind = ({name: value for name, value in article.items() if name != "event"} for article in articles)
        path.write_text("".join(json.dumps(article) + "\n" for article in blind))
        settings = replace(load(), home=Path(folder, "home"), database_url=None)
        with database(settings, "batch") as engine:
            environment = os.environ | {"NEWSRAKE_HOME": str(settings.home), "NEWSRAKE_DATABASE_URL": ""}
            subprocess.run([sys.executable, "-m", "worker", "import", path], env=environment, check=True)
            yield engine


def regroup(engine: Engine, arrivals: list[list[int]]) -> None:
    transact(engine, run, FORGET_EVENTS)
    for ids in arrivals:
        transact(engine, run, QUEUE, ids=ids)
        grouping.group_all(engine)


def score(path: Path, every_way: bool) -> None:
    articles = read_rows(path)
    gold = [article["event"] for article in articles]
    print(f"{path.stem:34}{'Precision':>10}{'Recall':>10}{'F1':>10}")
    print(f"  {'TF-IDF with time':32}{b_cubed(tfidf_events.group(articles), gold)}", flush=True)

    with imported(articles) as engine:

        def show(name: str) -> None:
            events = dict(transact(engine, rows, "SELECT external_id, event_id FROM newsrake.articles"))
            found = [events.get(str(article["id"]), f"lost {at}") for at, article in enumerate(articles)]
            print(f"  {name:32}{b_cubed(found, gold)}", flush=True)

        show("newsrake")
        if not every_way:
            return
        ids = [id_ for (id_,) in transact(engine, rows, "SELECT id FROM articles ORDER BY published_at, id")]
        orders = {"one at a time": ids, "newest first": ids[::-1], "shuffled": random.Random(0).sample(ids, len(ids))}
        for name, order in orders.items():
            regroup(engine, [[id_] for id_ in order])
            show(f"newsrake, {name}")
        transact(engine, run, "UPDATE articles SET published_at = NULL")
        regroup(engine, [ids])
        show("newsrake, with no dates")


if __name__ == "__main__":
    parser = command_line(__doc__)
    parser.add_argument("sets", nargs="+", type=Path, metavar="GOLD.jsonl")
    parser.add_argument("--import-only", action="store_true", help="leave out the other ways, which take a minute")
    arguments = parser.parse_args()
    for gold_path in arguments.sets:
        score(gold_path, every_way=not arguments.import_only)
