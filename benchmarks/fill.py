"""Fill an empty database with invented articles, their keyphrases, terms, addresses and changes.

    NEWSRAKE_HOME=/tmp/large python -m benchmarks.fill 200000

Phrases, terms and sources follow Zipf's law, and the commonest keyphrase is in 4% of the articles.
Running stories bring phrases that come and go, one article in twenty is a copy, and one address in ten gave
no article. The feeds are paused, so a service on this database fetches nothing for them. There are no kept pages and
no corpus counts, and the indexes are built last, so they are denser than grown ones.
"""

from datetime import UTC, datetime, timedelta
from functools import cache

import numpy as np
import psycopg

from benchmarks.common import command_line
from ingest.article.fingerprint import BANDS, SKETCH
from ingest.article.model import Article
from ingest.keyphrases.terms import FEATURES_VERSION
from ingest.stoplist.tally import tally
from ingest.text.document import Document
from schema.database import plain_url
from worker.servers.connect import servers
from worker.settings import load
from worker.terminal import progress

EACH, TERMS_EACH, SOURCES, BATCH = 20, 100, 300, 2_000
PHRASES, TERMS = 1_000_000, 200_000
CATEGORIES = ["politics", "business", "sport", "culture", "science", "health", "local", "world"]
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstv" for vowel in "aeiou"]

ARTICLES = """
INSERT INTO articles (id, key, url, page_url, url_id, source, language, title, lead, body, authors, section, tags,
    categories, partial, published_at, first_seen_at, stored_at, duplicate_of, bands, sketch, digest, tally,
    extractor_version, features_version, stoplist_version, provisional)
SELECT id, address, 'https://' || address, 'https://' || address, id + (id - 1) / 9, source, language, title, lead,
    body, '{}', category, '{}', ARRAY[category], false, at - interval '10 minutes', at, at, duplicate_of,
    ARRAY(SELECT hashint8extended(id, n) FROM generate_series(1, %(bands)s) n), %(sketch)s, md5(title), %(tally)s,
    'invented', %(features)s, NULL, false
FROM staged, concat(source, '/news/', id, '-', left(md5(title), 20)) address;
"""
THE_REST = f"""
INSERT INTO feeds (url, added_as, host, title, paused, last_success_at, last_new_at)
SELECT url, url, host, 'Paper ' || n, true, now(), now()
FROM generate_series(1, {SOURCES}) n, concat('paper', n, '.example') host, concat('https://', host, '/rss') url;
INSERT INTO urls (key, url, host, state, reason, attempts, next_attempt_at, article_id, feed_id, feed_ids,
    first_seen_at, finished_at)
SELECT key || more, url || more, source, state, reason, 1, NULL, article, feed, ARRAY[feed], stored_at, stored_at
FROM articles a, CAST(substring(source FROM '[0-9]+') AS integer) feed, LATERAL (
    SELECT '', 'stored', NULL, a.id
    UNION ALL
    SELECT '/more', CASE WHEN a.id % 5 < 3 THEN 'skipped' ELSE 'failed' END,
        (ARRAY['robots', 'consent_page', 'no_text', 'timeout', 'gone'])[a.id % 5 + 1], NULL WHERE a.id % 9 = 0
) outcome (more, state, reason, article) ORDER BY a.id, more;
INSERT INTO changes (article_id, kind, changed_at) SELECT id, 'created', stored_at FROM articles ORDER BY id;
SELECT setval('articles_id_seq', max(id)) FROM articles;
"""


@cache
def word(n: int) -> str:
    """These endings are no inflections in the articles' languages."""
    digits = np.base_repr(n + 36, 36)
    return "".join(SYLLABLES[int(digit, 36) * 7 % len(SYLLABLES)] for digit in digits) + "mpb"[n % 3]


def phrase(n: int) -> str:
    """Return the key of the nth commonest phrase, of one to three words."""
    return " ".join([word(n * 7919 % 5003), word(n * 31 % 499), word(n)][-(1, 2, 2, 2, 3)[n % 5] :])


def zipf(size: int, flat: int) -> np.ndarray:
    """Return the cumulative shares of ranks whose first `flat` are about as common as each other."""
    shares = np.cumsum(1 / (np.arange(size) + flat))
    return shares / shares[-1]


def invent(ids: range, count: int, days: float, shares: list[np.ndarray]) -> dict[str, list[str]]:
    """Return the rows of each table, in COPY's text format."""
    rng, now = np.random.default_rng(ids.start), datetime.now(UTC)
    phrases, terms, sources = (np.searchsorted(s, rng.random((len(ids), 2 * TERMS_EACH))).tolist() for s in shares)
    filler = " ".join(map(word, np.searchsorted(shares[1], rng.random(40_000)).tolist()))
    rows: dict[str, list[str]] = {"staged": [], "keyphrases": [], "article_terms": []}
    for at, article in enumerate(ids):
        story = PHRASES + 3 * (article // 40 + int(rng.exponential(25)))
        keys = [phrase(n) for n in dict.fromkeys([story, story + 1, story + 2, *phrases[at]])][:EACH]
        written = [key + "s" * ((article + rank) % 4 == 0) for rank, key in enumerate(keys)]
        body = ""
        for rank, (key, text) in enumerate(zip(keys, written, strict=True), 1):
            place = f"body\t{{{{{len(body)},{len(body) + len(text)}}}}}"
            scores = f"{1 / rank:.4f}\t{9 / rank:.4f}"
            rows["keyphrases"].append(f"{article}\t{scores}\t{rank}\t{text}\t{key}\t{place}\t{key}\tconcept\n")
            start = (article * 997 + rank * 140) % (len(filler) - 140)
            body += f"{text} {filler[start : start + 140]}." + ("\n\n" if rank % 2 == 0 else " ")
        stems = [word(n) for n in dict.fromkeys(terms[at])][:TERMS_EACH]
        weights = (f"{0.439 / rank**0.5:.4f}" for rank in range(1, len(stems) + 1))
        rows["article_terms"].append(f"{article}\t{{{','.join(stems)}}}\t{{{','.join(weights)}}}\n")
        columns = [
            article,
            f"paper{sources[at][0] + 1}.example",
            "nb" if article % 7 == 0 else "en",
            f"{written[0].capitalize()} and {written[3]}",
            filler[at * 50 : at * 50 + 150],
            body.strip().replace("\n", "\\n"),
            CATEGORIES[story % len(CATEGORIES)],
            now - timedelta(days=days * (1 - article / count)),
            article - 3 if article % 20 == 0 else "\\N",
        ]
        rows["staged"].append("\t".join(map(str, columns)) + "\n")
    return rows


def fill(database_url: str, count: int, days: float = 60) -> None:
    """Store `count` articles, dated evenly over the last `days`, in a migrated database that holds none."""
    blank = Article("", "", "", "en")
    constants = {"bands": BANDS, "sketch": bytes(SKETCH.size), "tally": tally(Document(blank), blank)}
    constants["features"] = FEATURES_VERSION
    shares = [zipf(PHRASES, 42), zipf(TERMS, 10), zipf(SOURCES, 5)]
    with psycopg.connect(plain_url(database_url), options="-csearch_path=newsrake_data") as db:
        if db.execute("SELECT FROM urls UNION ALL SELECT FROM feeds LIMIT 1").rowcount:
            raise SystemExit("this database is in use; give NEWSRAKE_HOME a new folder")
        indexes = db.execute(
            """SELECT indexrelid::regclass::text, pg_get_indexdef(indexrelid) FROM pg_index WHERE NOT indisunique
            AND indrelid = ANY ('{articles,keyphrases,urls}'::regclass[])"""
        ).fetchall()
        db.execute(f"""DROP INDEX {", ".join(name for name, _ in indexes)}; ALTER TABLE articles DISABLE TRIGGER USER;
            SET maintenance_work_mem = '512MB';
            CREATE TEMP TABLE staged (id bigint, source text, language text, title text, lead text, body text,
                category text, at timestamptz, duplicate_of bigint);
            ALTER TABLE staged ALTER body SET STORAGE PLAIN""")
        with progress("articles", count) as bar:
            for first in range(1, count + 1, BATCH):
                ids = range(first, min(first + BATCH, count + 1))
                for table, lines in invent(ids, count, days, shares).items():
                    with db.cursor().copy(f"COPY {table} FROM STDIN") as copy:
                        copy.write("".join(lines))
                db.execute(ARTICLES, constants)
                db.execute("TRUNCATE staged")
                bar.update(len(ids))
        db.execute(THE_REST + "; ".join(definition for _, definition in indexes))
        db.execute("ALTER TABLE articles ENABLE TRIGGER USER")
        db.commit()
        db.autocommit = True
        db.execute("VACUUM ANALYZE")


if __name__ == "__main__":
    parser = command_line(__doc__)
    parser.add_argument("articles", type=int)
    parser.add_argument("--days", type=float, default=60, help="how far back they are dated (default: 60)")
    arguments = parser.parse_args()
    with servers(load()) as found:
        fill(found.database_url, arguments.articles, arguments.days)
