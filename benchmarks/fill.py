"""Fill an empty database with clones of real articles, with their keyphrases, terms, events and search index.

    NEWSRAKE_HOME=/tmp/large python -m benchmarks.fill 1000000 data/categories/{bbc_en,norec_vg_no}.jsonl

The files are imported, and their articles and events are cloned, dated evenly over the last sixty days, until there
are at least so many. The clones' sources follow Zipf's law, and one address in ten gave no article. So that the
vocabulary grows, each clone's headline ends in a word of its own and in one that twenty share: `rare7` is one of those.
The corpus counts get as many invented phrases as fill their tables. The feeds are paused, so a service on this
database fetches nothing for them. There are no kept pages, and the indexes are built last, so they are denser than
grown ones.
"""

import math
import subprocess
import sys
from pathlib import Path

import numpy as np
import psycopg
from sqlalchemy import Engine

from benchmarks.common import command_line
from ingest.events.candidates import PERIODS_A_DAY
from ingest.stoplist.tally import GRAM, Tally
from schema.database import as_json, connect, plain_url, rows, run, transact
from worker.coordinator import folding
from worker.servers.connect import servers
from worker.settings import load
from worker.terminal import progress

SOURCES, SHARING_A_RARE_WORD = 300, 20
ROUNDS_COUNTED = 10
"""After so many rounds of a few thousand articles, no table of the counts has an empty cell."""
LARGE_TABLES = "{articles,keyphrases,urls,search_texts,article_events,events}"

MODELS = f"""
CREATE TEMP TABLE model_articles AS SELECT a.*, event_id FROM articles a JOIN article_events ON article_id = id;
CREATE TEMP TABLE model_keyphrases AS SELECT * FROM keyphrases ORDER BY article_id, rank;
CREATE TEMP TABLE model_terms AS SELECT * FROM article_terms;
CREATE TEMP TABLE model_texts AS SELECT * FROM search_texts;
CREATE TEMP TABLE model_profiles AS SELECT * FROM event_profiles;
CREATE TEMP TABLE model_keys AS SELECT * FROM event_keys;
CREATE TEMP TABLE clones (id bigint, model bigint, event bigint, at timestamptz, feed integer, source text, words text);
ANALYZE model_articles, model_keyphrases, model_terms, model_texts, model_profiles, model_keys;
INSERT INTO feeds (url, added_as, host, title, paused, last_success_at, last_new_at)
SELECT url, url, host, 'Paper ' || n, true, now(), now()
FROM generate_series(1, {SOURCES}) n, concat('paper', n, '.example') host, concat('https://', host, '/rss') url;
"""
# A clone's id is its model's plus `shift`, and so is its event's. Its address's id leaves room for one that failed.
ROUND = f"""
TRUNCATE clones;
INSERT INTO clones
SELECT clone, id, event_id + {{shift}},
    now() - interval '1 day' * ({{age}} - {{span}} * ((hashint8(event_id) & 1023) + (hashint8(clone) & 63)) / 1088.0),
    feed, concat('paper', feed, '.example'), concat(' own', clone, ' rare', clone % {{rare_words}})
FROM model_articles, CAST(id + {{shift}} AS bigint) clone,
    CAST(floor({SOURCES} ^ ((hashint8(clone) >> 8 & 1023) / 1024.0)::float) AS integer) feed ORDER BY id;
ANALYZE clones;
INSERT INTO articles (id, key, url, page_url, url_id, source, language, title, lead, body, authors, section, tags,
    categories, partial, published_at, first_seen_at, stored_at, duplicate_of, bands, sketch, digest, tally,
    extractor_version, features_version, stoplist_version, provisional)
SELECT c.id, address, 'https://' || address, 'https://' || address, 2 * c.id, c.source, language, title || words, lead,
    body, authors, section, tags, categories, partial, at, at, at, duplicate_of + {{shift}},
    ARRAY(SELECT hashint8extended(band, c.id) FROM unnest(bands) band), sketch, digest, '{{tally}}',
    extractor_version, features_version, stoplist_version, false
FROM clones c JOIN model_articles m ON m.id = model, concat(c.source, '/news/', c.id, '-', digest) address ORDER BY 1;
INSERT INTO urls (id, key, url, host, state, reason, attempts, next_attempt_at, article_id, feed_id, feed_ids,
    first_seen_at, finished_at) OVERRIDING SYSTEM VALUE
SELECT url_id + later, key || more, url || more, a.source, state, reason, 1, NULL, article, feed, ARRAY[feed], at, at
FROM clones JOIN articles a USING (id), LATERAL (
    SELECT 0, '', 'stored', NULL, id
    UNION ALL
    SELECT 1, '/more', CASE WHEN id % 5 < 3 THEN 'skipped' ELSE 'failed' END,
        (ARRAY['robots', 'consent_page', 'no_text', 'timeout', 'gone'])[id % 5 + 1], NULL WHERE id % 9 = 0
) outcome (later, more, state, reason, article) WHERE a.id > {{shift}} ORDER BY 1;
INSERT INTO changes (article_id, kind, changed_at) SELECT id, 'created', at FROM clones;
INSERT INTO keyphrases (article_id, score, rake_score, rank, phrase, key, section, offsets, tag, kind)
SELECT article_id + {{shift}}, score, rake_score, rank, phrase, key, section, offsets, tag, kind FROM model_keyphrases;
INSERT INTO article_terms SELECT article_id + {{shift}}, terms, weights FROM model_terms;
INSERT INTO search_texts (article_id, dated_at, duplicate_of, language, source, words)
SELECT id, at, duplicate_of + {{shift}}, language, c.source, c.words || replace(c.words, ' ', ' ^') || t.words
FROM clones c JOIN model_texts t ON article_id = model ORDER BY 1;
INSERT INTO article_events SELECT id, event, true FROM clones;
WITH counted AS (
    INSERT INTO events (id, language, articles, stories, sources, first_at, last_at)
    SELECT event, min(language), count(*), count(*) - count(duplicate_of), count(DISTINCT c.source), min(at), max(at)
    FROM clones c JOIN model_articles m ON m.id = model GROUP BY 1 ORDER BY 1
    RETURNING id, date_part('epoch', last_at) / 86400 AS day
), filed AS (
    INSERT INTO event_keys (event_id, key, period, magnitude)
    SELECT id, key, floor(day * {PERIODS_A_DAY}), magnitude FROM counted JOIN model_keys ON event_id = id - {{shift}}
    ORDER BY 2
)
INSERT INTO event_profiles (event_id, mean_day, last_day, stories, dated_stories, language, vector)
SELECT id, day, day, stories, stories, language, vector FROM counted JOIN model_profiles ON event_id = id - {{shift}};
"""
SEQUENCES = "; ".join(f"SELECT setval('{name}_id_seq', max(id)) FROM {name}" for name in ("articles", "urls", "events"))
BLANK_TALLY = Tally(0, b"", b"", b"", b"", b"").to_bytes()


def clone(database_url: str, count: int, days: float = 60) -> None:
    """Clone the stored articles until there are at least `count`."""
    with psycopg.connect(plain_url(database_url), options="-csearch_path=newsrake_data -cjit=off") as db:
        [(models, step)] = db.execute(
            "SELECT count(*), greatest(max(id), (SELECT max(id) FROM events), (SELECT max(id) FROM urls)) FROM articles"
        )
        indexes = db.execute(
            """SELECT indexrelid::regclass::text, pg_get_indexdef(indexrelid) FROM pg_index
            WHERE NOT indisunique AND indrelid = ANY (%s::regclass[])""",
            [LARGE_TABLES],
        ).fetchall()
        db.execute(f"""DROP INDEX {", ".join(name for name, _ in indexes)}; ALTER TABLE articles DISABLE TRIGGER USER;
            SET maintenance_work_mem = '1GB'; SET temp_buffers = '256MB'; SET max_parallel_maintenance_workers = 0;
            {MODELS}""")
        rounds = math.ceil(count / models) - 1
        constants = {"tally": f"\\x{BLANK_TALLY.hex()}", "rare_words": count // SHARING_A_RARE_WORD + 1}
        with progress("articles", rounds * models) as bar:
            for n in range(rounds):
                span = days / rounds
                db.execute(ROUND.format(shift=(n + 1) * step, age=days - n * span, span=span, **constants))
                bar.update(models)
        for _, definition in indexes:
            db.execute(definition)
        db.execute(f"{SEQUENCES}; ALTER TABLE articles ENABLE TRIGGER USER")
        db.execute("ALTER INDEX search_texts_by_word ALTER 1 SET STATISTICS 0")
        db.commit()
        db.autocommit = True
        db.execute("VACUUM ANALYZE")


def fill_counts(engine: Engine, rounds: int) -> None:
    """Count the imported articles again, each time with other phrases."""
    rng = np.random.default_rng(0)
    models = transact(engine, rows, "SELECT language, tally FROM articles WHERE duplicate_of IS NULL")
    for _ in range(rounds):
        pending = []
        for language, data in models:
            tally = Tally.from_bytes(data)
            grams = np.frombuffer(tally.grams, GRAM).copy()
            grams["key"] = rng.integers(2**32, size=len(grams))
            pending.append({"language": language, "tally": tally._replace(grams=grams.tobytes()).to_bytes()})
        query = """INSERT INTO pending_tallies (language, added, tally)
            SELECT language, true, tally FROM json_populate_recordset(NULL::pending_tallies, :pending)"""
        transact(engine, run, query, pending=as_json(pending))
    folding.fold_all(engine)


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("articles", type=int)
    parser.add_argument("files", type=Path, nargs="+", metavar="FILE", help="articles that `newsrake import` reads")
    parser.add_argument("--days", type=float, default=60, help="how far back they are dated (default: 60)")
    arguments = parser.parse_args()
    with servers(load()) as found:
        engine = connect(found.database_url, "batch")
        if transact(engine, rows, "SELECT FROM urls UNION ALL SELECT FROM feeds LIMIT 1"):
            raise SystemExit("this database is in use; give NEWSRAKE_HOME a new folder")
        subprocess.run([sys.executable, "-m", "worker", "import", *arguments.files], check=True)
        fill_counts(engine, ROUNDS_COUNTED)
        engine.dispose()
        clone(found.database_url, arguments.articles, arguments.days)


if __name__ == "__main__":
    main()
