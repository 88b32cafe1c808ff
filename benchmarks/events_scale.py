"""Measure the CPU time of grouping in an empty and in a large archive, and time the queries of docs/events.md.

    python -m benchmarks.events_scale data/events/allsides.jsonl --articles 1000000

The set is imported, and its articles and events are cloned until the archive has that size, dated evenly over the last
sixty days. The clones have no text, and only the last day's have keyphrases. The set is then grouped again. That is the
costliest case: every term finds all the events that it may, and every article joins one.
"""

import gc
import re
import time
from functools import partial
from pathlib import Path

import psutil
from sqlalchemy import Engine

from benchmarks.common import command_line, read_rows
from benchmarks.events import QUEUE, imported, regroup
from benchmarks.queries import measure
from ingest.events.candidates import PERIODS_A_DAY
from schema.database import rows, run, transact, value
from worker.coordinator import grouping

MANUAL = Path(__file__).parent.parent / "docs" / "events.md"
DAYS = 60
# A clone's id is its model's plus a multiple of this.
STEP = 10**7

CLONE = f"""
SET LOCAL enable_seqscan = on; SET LOCAL enable_hashjoin = on; SET LOCAL maintenance_work_mem = '256MB';
ALTER TABLE articles DISABLE TRIGGER USER;
CREATE TEMP TABLE clones ON COMMIT DROP AS
SELECT n * {STEP}::bigint AS shift, e.id AS model, at, date_part('epoch', at) / 86400 AS day
FROM generate_series(1, :times) n, events e, LATERAL (
    SELECT now() - interval '{DAYS} days' * (1 - (n - (hashint8(e.id) & 1023) / 1024.0) / :times)
) dated (at) ORDER BY 1, 2;
CREATE TEMP TABLE cloned_articles ON COMMIT DROP AS SELECT * FROM clones JOIN article_events ON event_id = model;
INSERT INTO articles (id, key, url, page_url, url_id, source, language, title, lead, body, authors, tags, categories,
    partial, published_at, first_seen_at, duplicate_of, bands, sketch, digest, tally, extractor_version, provisional)
SELECT id + shift, id + shift, id + shift, '', 0, source, language, title, '', '', '{{}}', '{{}}', '{{}}',
    false, at, at, duplicate_of + shift, '{{}}', '', '', '', '', false
FROM cloned_articles JOIN articles ON id = article_id ORDER BY 1;
INSERT INTO keyphrases (article_id, score, rake_score, rank, phrase, key, section, offsets, tag, kind)
SELECT article_id + shift, score, rake_score, rank, phrase, key, section, offsets, tag, kind
FROM cloned_articles JOIN keyphrases USING (article_id) WHERE at > now() - interval '1 day' ORDER BY 1;
INSERT INTO article_events SELECT article_id + shift, event_id + shift, false FROM cloned_articles ORDER BY 1;
INSERT INTO events
SELECT id + shift, language, articles, stories, sources, at, at FROM clones JOIN events ON id = model ORDER BY 1;
INSERT INTO event_profiles (event_id, mean_day, last_day, stories, dated_stories, language, source, vector)
SELECT event_id + shift, day, day, stories, stories, language, source, vector
FROM clones JOIN event_profiles ON event_id = model ORDER BY 1;
INSERT INTO event_keys
SELECT event_id + shift, key, floor(day * {PERIODS_A_DAY}), magnitude
FROM clones JOIN event_keys ON event_id = model ORDER BY 2, 3, 4, 1;
SELECT setval('events_id_seq', max(id)) FROM events;
UPDATE articles SET published_at = now() - interval '1 minute' * (hashint8(id) & 1023) WHERE id < {STEP};
DELETE FROM events WHERE id < {STEP};
DELETE FROM event_keys WHERE event_id < {STEP};
DELETE FROM event_profiles WHERE event_id < {STEP};
DELETE FROM article_events WHERE article_id < {STEP};
ALTER TABLE articles ENABLE TRIGGER USER;
"""


def measure_grouping(name: str, engine: Engine, ids: list[int]) -> None:
    transact(engine, run, QUEUE, ids=ids)
    server = psutil.Process(transact(engine, value, "SELECT pg_backend_pid()"))
    own, its = time.process_time(), sum(server.cpu_times()[:2])
    grouping.group_all(engine)
    own, its = time.process_time() - own, sum(server.cpu_times()[:2]) - its
    each = 1000 / len(ids)
    print(f"{name}: {(own + its) * each:.2f} ms of CPU an article, {its * each:.2f} of it PostgreSQL's", flush=True)


def measure_queries(engine: Engine) -> None:
    largest = transact(engine, value, "SELECT id FROM events ORDER BY articles DESC, last_at DESC LIMIT 1")
    recipes = re.findall(r"^### ([^\n]+)\n.*?```sql\n(.*?)```", MANUAL.read_text("utf-8"), re.M | re.S)
    with engine.begin() as db:
        run(db, "RESET ALL; SET search_path = newsrake")  # As in a user's own session.
        for name, query in recipes:
            measure(name, partial(rows, db, query.replace("= 42", f"= {largest}")))


def main(path: Path, size: int) -> None:
    with imported(read_rows(path)) as engine:
        ids = [id_ for (id_,) in transact(engine, rows, "SELECT id FROM articles")]
        regroup(engine, [])
        gc.freeze()  # As the service does.
        measure_grouping("grouping, in an empty archive", engine, ids)
        with engine.begin() as db:
            db.exec_driver_sql(CLONE.replace(":times", str(max(1, size // len(ids)))))
        with engine.connect().execution_options(isolation_level="AUTOCOMMIT") as db:
            run(db, "VACUUM ANALYZE")
        stored = transact(engine, value, "SELECT sum(articles) FROM events")
        measure_grouping(f"grouping, among {stored:,} articles", engine, ids)
        measure_queries(engine)


if __name__ == "__main__":
    parser = command_line(__doc__)
    parser.add_argument("set", type=Path, metavar="SET.jsonl")
    parser.add_argument("--articles", type=int, default=1_000_000, help="the archive's size (default: %(default)s)")
    arguments = parser.parse_args()
    main(arguments.set, arguments.articles)
