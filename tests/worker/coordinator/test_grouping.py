"""Events on a real database, read through the public views."""

import random
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import psycopg
import pytest
from psycopg.rows import namedtuple_row

from ingest.events.candidates import EARLIER, KEYS, LATER, filing_of
from ingest.events.profile import profile_of
from schema.database import transact, value
from schema.events import queue, store
from tests import stock
from worker.coordinator import grouping
from worker.coordinator.grouping import group_all, group_due

FLOOD = ["flood", "Saltwick", "barrier", "harbour", "pier"]
BUDGET = ["budget", "tax", "minister", "pension", "loan"]
OPERA = ["opera", "tenor", "premiere", "stage", "choir"]
WEATHER = ["snow", "frost", "forecast", "gale", "thaw"]


@pytest.fixture
def db(database_url):
    with psycopg.connect(database_url, autocommit=True, options="-csearch_path=newsrake") as connection:
        yield connection


def add(db, phrases, **columns):
    with db.transaction():
        return stock.store(db, *phrases, **{"source": f"{uuid4().hex}.example"} | columns)


def revise(db, article, phrases):
    terms = [phrase.lower() for phrase in phrases]
    with db.transaction():
        db.execute("UPDATE newsrake_data.article_terms SET terms = %s WHERE article_id = %s", [terms, article])
        db.execute("UPDATE newsrake_data.articles SET digest = %s WHERE id = %s", [uuid4().hex, article])


def delete(db, *articles):
    db.execute("DELETE FROM newsrake_data.articles WHERE id = ANY (%s)", [list(articles)])


def event_ids(db):
    return dict(db.execute("SELECT id, event_id FROM articles").fetchall())


def groups(db):
    return [ids for (ids,) in db.execute("SELECT array_agg(id ORDER BY id) FROM articles GROUP BY event_id ORDER BY 1")]


def events(db):
    return db.cursor(row_factory=namedtuple_row).execute("SELECT * FROM events ORDER BY id").fetchall()


def assert_counts_agree(db):
    counted = db.execute(
        """SELECT event_id, count(*), count(DISTINCT source), min(published_at), max(published_at)
        FROM articles WHERE event_id IS NOT NULL GROUP BY 1 ORDER BY 1"""
    )
    assert db.execute("SELECT id, articles, sources, first_at, last_at FROM events ORDER BY id").fetchall() == [
        *counted
    ]


def test_an_event_has_its_counts_its_typical_headline_and_its_shared_tags(db, engine):
    aside = add(db, ["flood", "Saltwick", "school"], title="School shut", source="a.example", days_ago=0.3)
    first = add(db, FLOOD, title="Saltwick flooded", source="a.example", days_ago=0.2)
    other = add(db, BUDGET)
    second = add(db, ["Saltwick", "flood", "barrier", "ferry"], source="b.example", days_ago=0.1)
    copy = add(db, ["Saltwick", "flood"], source="c.example", duplicate_of=second)
    group_all(engine)

    assert groups(db) == [[aside, first, second, copy], [other]]
    db.execute("SET ROLE newsrake_reader")
    flood = events(db)[0]
    assert (flood.title, flood.language) == ("Saltwick flooded", "en")
    assert (flood.articles, flood.stories, flood.sources) == (4, 3, 3)
    assert flood.tags[:3] == ["flood", "Saltwick", "barrier"]
    assert_counts_agree(db)


def test_grouping_leaves_no_change_and_does_not_rewrite_the_article(db, engine):
    add(db, FLOOD)
    query = "SELECT ctid, (SELECT count(*) FROM changes) FROM newsrake_data.articles"
    before = db.execute(query).fetchall()
    group_all(engine)
    assert db.execute(query).fetchall() == before


def test_a_deletion_shows_at_once_and_the_id_outlasts_the_first_article(db, engine):
    first = add(db, [*FLOOD, "secret"], title="Taken down", days_ago=0.5)
    second, alone = add(db, FLOOD), add(db, BUDGET)
    group_all(engine)
    before = event_ids(db)
    assert db.execute("DELETE FROM articles WHERE id IN (%s, %s)", [first, alone]).rowcount == 2

    for _ in "before grouping", "after":
        (left,) = events(db)
        assert (left.id, left.title, left.articles) == (before[first], f"Story {second}", 1)
        assert "secret" not in left.tags
        assert_counts_agree(db)
        group_all(engine)
    later = add(db, BUDGET)
    group_all(engine)
    assert event_ids(db)[later] > max(before.values())


def test_an_open_transaction_of_the_operators_holds_nothing_up(db, engine, database_url):
    first = add(db, FLOOD)
    group_all(engine)
    with psycopg.connect(database_url) as operator:
        delete(operator, first)
        second = add(db, FLOOD)
        group_all(engine)
        assert groups(db) == [[first, second]]
    assert [event.articles for event in events(db)] == [1]


def test_a_revision_moves_an_article_and_its_copies_only_to_another_story(db, engine):
    first, second, budget = add(db, FLOOD), add(db, FLOOD), add(db, BUDGET)
    copy = add(db, FLOOD, duplicate_of=first)
    group_all(engine)
    before = event_ids(db)

    revise(db, first, [*FLOOD[:4], "ferry"])
    revise(db, budget, [*BUDGET[:4], "vote"])
    db.execute("UPDATE newsrake_data.articles SET features_version = 9, provisional = true")
    group_all(engine)
    assert event_ids(db) == before

    revise(db, first, BUDGET)
    group_all(engine)
    assert event_ids(db) == before | {first: before[budget], copy: before[budget]}
    assert_counts_agree(db)

    revise(db, second, OPERA)
    opera, flood = add(db, OPERA, days_ago=0), add(db, FLOOD, days_ago=0)
    group_all(engine)
    assert groups(db) == [[first, budget, copy], [second, opera], [flood]]


def test_a_revision_that_waits_does_not_become_part_of_its_old_event(db, engine, monkeypatch):
    gone, kept, rewritten = add(db, FLOOD), add(db, FLOOD), add(db, FLOOD, days_ago=-1)
    group_all(engine)
    delete(db, gone)
    revise(db, rewritten, BUDGET)
    monkeypatch.setattr(grouping, "BATCH", 1)
    group_all(engine)
    assert groups(db) == [[kept], [rewritten]]


def test_a_copy_is_with_its_original_whichever_comes_first(db, engine, monkeypatch):
    monkeypatch.setattr(grouping, "BATCH", 1)
    original = add(db, FLOOD, days_ago=50)
    copy, late = add(db, OPERA, duplicate_of=original), add(db, BUDGET)
    group_all(engine)
    assert groups(db) == [[original, copy], [late]]
    db.execute("UPDATE articles SET duplicate_of = %s WHERE id = %s", [original, late])
    group_all(engine)
    assert groups(db) == [[original, copy, late]]
    assert len(events(db)) == 1


def test_a_backfill_finds_the_event_of_its_own_date_and_waits_behind_the_news(db, engine, monkeypatch):
    series = [add(db, FLOOD, source="a.example", days_ago=days) for days in range(10, 200, 10)]
    group_all(engine)
    old, news = add(db, FLOOD, days_ago=100.7), add(db, OPERA)
    monkeypatch.setattr(grouping, "BATCH", 1)
    assert group_due(engine) == grouping.BUSY_SECONDS
    assert event_ids(db)[news] and not event_ids(db)[old]
    assert group_due(engine) == grouping.IDLE_SECONDS
    assert event_ids(db)[old] == event_ids(db)[series[9]]


def test_only_a_feed_or_a_date_makes_an_article_todays(db, engine):
    imports = [add(db, FLOOD, published_at=None) for _ in range(2)]
    listing = "INSERT INTO newsrake_data.urls (key, url, host, feed_id) VALUES ('', '', '', 1) RETURNING id"
    listed = add(db, BUDGET, published_at=None, url_id=db.execute(listing).fetchone()[0])
    group_all(engine)
    assert groups(db) == [imports, [listed]]
    assert [event.last_at is None for event in events(db)] == [True, False]


def test_the_first_releases_steep_weights_do_not_let_one_term_decide(db, engine):
    articles = [add(db, ["Trump", *subject], redone=False) for subject in (FLOOD + OPERA, BUDGET + WEATHER)]
    db.execute("UPDATE articles SET published_at = now() - interval '5 days' WHERE id = %s", articles[:1])
    db.execute("UPDATE newsrake_data.article_terms SET weights = 0.8::float || array_fill(0.3::float, '{10}')")
    group_all(engine)
    assert groups(db) == [[article] for article in articles]


def test_odd_articles_get_events_of_their_own(db, engine):
    odd = [add(db, []), add(db, [], title=""), add(db, FLOOD, published_at="0001-01-02T00:00Z")]
    odd.append(add(db, BUDGET, published_at="infinity", source=None))
    db.execute("DELETE FROM newsrake_data.article_terms WHERE article_id = %s", [odd[0]])
    group_all(engine)
    assert groups(db) == [[article] for article in odd]
    assert db.execute("SELECT count(title), count(tags) FROM events").fetchone() == (4, 4)


def test_a_batch_that_is_cut_off_is_done_again_and_only_one_runs_at_a_time(db, engine):
    articles = [add(db, FLOOD), add(db, FLOOD)]
    with engine.connect() as cut_off:
        assert queue.take(cut_off, 1, queue.newest(cut_off)).articles == articles[:1]
        group_due(engine)
        assert not events(db)
    group_all(engine)
    assert groups(db) == [articles]


def test_an_event_whose_only_story_is_revised_while_it_is_rebuilt_is_still_joined(db, engine, monkeypatch):
    kept, deleted = add(db, FLOOD, days_ago=1), add(db, FLOOD)
    group_all(engine)
    delete(db, deleted)
    horizon = transact(engine, queue.newest)
    revise(db, kept, FLOOD)
    with monkeypatch.context() as patch:
        patch.setattr(queue, "newest", lambda _: horizon)
        group_all(engine)
    later = add(db, FLOOD)
    group_all(engine)
    assert groups(db) == [[kept, later]]


@pytest.mark.parametrize("seed", range(2))
def test_any_history_leaves_each_story_one_event_and_nothing_behind(db, engine, monkeypatch, seed):
    monkeypatch.setattr(grouping, "BATCH", 3)
    chance, story_of = random.Random(seed), {}
    stories = [FLOOD, BUDGET, OPERA]
    with ThreadPoolExecutor(2) as pool:
        rounds = []
        for _ in range(50):
            action, story = chance.random(), chance.randrange(len(stories))
            article = chance.choice([*story_of]) if story_of else None
            if article is None or action < 0.5:
                story_of[add(db, stories[story], days_ago=chance.uniform(1, 3))] = story
            elif action < 0.7:
                delete(db, article)
                del story_of[article]
            else:
                revise(db, article, stories[story])
                story_of[article] = story
            if chance.random() < 0.4:
                rounds.append(pool.submit(group_all, engine))
        for finished in rounds:
            finished.result()
    group_all(engine)

    expected = defaultdict(list)
    for article, story in sorted(story_of.items()):
        expected[story].append(article)
    assert groups(db) == sorted(expected.values())
    assert_counts_agree(db)
    delete(db, *story_of)
    group_all(engine)
    for table in "events", "article_events", "event_profiles", "event_keys", "ungrouped":
        assert transact(engine, value, f"SELECT count(*) FROM {table}") == 0


def test_a_search_reads_as_few_keys_in_a_large_archive(engine):
    def on(day):
        return profile_of("en", None, FLOOD, [1] * len(FLOOD), day)

    transact(engine, store.replace_profiles, {}, {n: on(n) for n in range(1, 1000)})
    with engine.begin() as db:
        (found,) = store.candidates(db, [filing_of(on(500))])
        read = value(db, "SELECT pg_stat_get_xact_tuples_returned('event_keys_pkey'::regclass)")
    assert 500 in found
    assert len(filing_of(on(500)).keys) <= read <= KEYS * (EARLIER + LATER)
