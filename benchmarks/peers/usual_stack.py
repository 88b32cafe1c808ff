"""From feeds to keyphrases in PostgreSQL with the usual libraries, each in its fastest ordinary mode.

feedparser lists the entries. RQ workers that do not fork fetch them with requests over kept connections, and run
trafilatura's fast mode, rake-nltk and SQLAlchemy Core. Unlike newsrake it keeps no pages and no corpus counts, reads
no robots.txt and retries nothing.
"""

import multiprocessing
import re
from concurrent.futures import ThreadPoolExecutor

import feedparser
import requests
from rake_nltk import Rake
from redis import Redis
from rq import Queue, SimpleWorker
from spacy.lang.en import STOP_WORDS
from sqlalchemy import Column, Float, ForeignKey, Integer, MetaData, Table, Text, create_engine, insert, make_url
from trafilatura import bare_extraction

from benchmarks.common import command_line

FEEDS_AT_ONCE = 16
HOSTS_KEPT_OPEN = 256
TIMEOUT_SECONDS = 30
KEYPHRASES = 20
LONGEST_PHRASE = 200

TABLES = MetaData(schema="public")
STORIES = Table(
    "stories",
    TABLES,
    Column("id", Integer, primary_key=True),
    Column("url", Text, unique=True),
    Column("title", Text),
    Column("description", Text),
    Column("text", Text),
    Column("date", Text),
)
PHRASES = Table(
    "phrases",
    TABLES,
    Column("story_id", ForeignKey(STORIES.c.id), index=True),
    Column("score", Float),
    Column("phrase", Text, index=True),
)


class Pipeline:
    """What one worker keeps between its jobs."""

    current: Pipeline

    def __init__(self, database_url: str) -> None:
        self.database = create_engine(make_url(database_url).set(drivername="postgresql+psycopg"))
        self.http = new_session()
        # Regular expressions are faster than NLTK's tokenisers, and need no download.
        self.rake = Rake(
            stopwords=STOP_WORDS,
            max_length=4,
            sentence_tokenizer=lambda text: re.split(r"\n|(?<=[.?!])\s", text),
            word_tokenizer=lambda sentence: re.findall(r"\w+|\S", sentence),
        )

    def store(self, url: str) -> None:
        html = self.http.get(url, timeout=TIMEOUT_SECONDS).text
        if not (story := bare_extraction(html, fast=True, with_metadata=True, include_comments=False)):
            return
        self.rake.extract_keywords_from_text(f"{story.title or ''}\n{story.text}")
        ranked = self.rake.get_ranked_phrases_with_scores()[:KEYPHRASES]
        fields = {name: getattr(story, name) for name in ("title", "description", "text", "date")}
        with self.database.begin() as connection:
            (story_id,) = connection.execute(insert(STORIES), {"url": url, **fields}).inserted_primary_key
            rows = [{"story_id": story_id, "score": score, "phrase": text[:LONGEST_PHRASE]} for score, text in ranked]
            if rows:
                connection.execute(insert(PHRASES), rows)


def new_session() -> requests.Session:
    session = requests.Session()
    session.trust_env = False  # Looking for a proxy at each request is slow.
    session.mount("http://", requests.adapters.HTTPAdapter(pool_connections=HOSTS_KEPT_OPEN))
    return session


def links_of(feed: str) -> list[str]:
    with new_session() as session:
        return [entry.link for entry in feedparser.parse(session.get(feed, timeout=TIMEOUT_SECONDS).content).entries]


def job(url: str) -> None:
    Pipeline.current.store(url)


def drain(database_url: str, redis_url: str) -> None:
    Pipeline.current = Pipeline(database_url)
    queue = Queue(connection=Redis.from_url(redis_url))
    SimpleWorker([queue], connection=queue.connection).work(burst=True, logging_level="ERROR")


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("database_url")
    parser.add_argument("redis_url")
    parser.add_argument("workers", type=int)
    parser.add_argument("feeds", nargs="+")
    args = parser.parse_args()
    database = Pipeline(args.database_url).database
    TABLES.create_all(database)
    database.dispose()

    queue = Queue(connection=Redis.from_url(args.redis_url))
    with ThreadPoolExecutor(FEEDS_AT_ONCE) as threads:
        for links in threads.map(links_of, args.feeds):
            queue.enqueue_many([Queue.prepare_data(f"{__name__}.job", [link], result_ttl=0) for link in links])
    # Forked, so that the libraries are imported once.
    with multiprocessing.get_context("fork").Pool(args.workers) as pool:
        pool.starmap(drain, [(args.database_url, args.redis_url)] * args.workers, chunksize=1)
        pool.close()
        pool.join()


if __name__ == "__main__":
    main()
