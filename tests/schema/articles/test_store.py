"""The store's promises, on a real database."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from uuid import uuid4

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ingest.article.split import split
from ingest.keyphrases.extractor import Extractor
from ingest.keyphrases.options import KeyphraseOptions
from ingest.stoplist.counts import Counts
from ingest.web.page import Page
from schema.corpus import counts
from schema.database import rows, run, transact, value
from schema.worklist import dispatch, importing, listing, outcomes, requeue, tasks
from schema.worklist.transitions import Lease
from tests.publisher import page, story
from worker.coordinator import folding
from worker.fetching import processing, reading
from worker.pipeline import Pipeline
from worker.settings import Settings


@pytest.fixture
def pipeline(engine):
    return Pipeline(Settings(), Extractor(KeyphraseOptions()), engine)


def listed(engine, *urls, fresh=True):
    transact(engine, listing.enlist, [listing.Sighting(url, url, fresh) for url in urls])


def leased(engine, worker="w", seconds=30, fresh=True, count=100):
    lease = uuid4()
    ids = transact(
        engine, dispatch.lease_fetches, Lease(lease, seconds), fresh=fresh, after="", count=count, share=1, delay=0
    )
    return transact(engine, tasks.claim, lease, [url_id for url_id, _ in ids], worker, seconds)


def fetched(pipeline, task, n, served_at=None, head=""):
    served = Page(page(story(n), head).encode(), served_at or task.url)
    return task, pipeline.outcome(task.url, split(served), served, task.labels)


def commit(engine, finished):
    return outcomes.commit(engine, finished, outcomes.save)


def test_a_worker_whose_lease_has_lapsed_stores_nothing(engine, pipeline):
    listed(engine, "https://example.com/pier")
    (slow,) = leased(engine, "slow", seconds=0)
    transact(engine, dispatch.sweep, 30, False)
    (quick,) = leased(engine, "quick")
    with ThreadPoolExecutor() as pool:
        list(pool.map(partial(commit, engine), [[fetched(pipeline, slow, 1)], [fetched(pipeline, quick, 2)]]))
    assert transact(engine, rows, "SELECT title FROM articles") == [(story(2)["title"],)]
    assert transact(engine, value, "SELECT count(*) - count(DISTINCT rank) FROM keyphrases") == 0


def test_workers_that_store_one_story_at_the_same_moment_count_it_once(engine, pipeline):
    listed(engine, *(f"https://site{n}.example/wire" for n in range(8)))
    batches = [
        [fetched(pipeline, task, 0, "https://agency.example/wire" if n % 2 else None)]
        for n, task in enumerate(leased(engine))
    ]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(partial(commit, engine), batches))
    assert transact(engine, rows, "SELECT count(*), count(duplicate_of) FROM articles") == [(5, 4)]
    assert transact(engine, value, "SELECT count(*) FROM pending_tallies") == 1


def test_a_category_that_comes_while_the_page_is_in_hand_is_not_lost(engine, pipeline):
    listed(engine, url := "https://example.com/pier")
    (task,) = leased(engine)
    transact(engine, listing.enlist, [listing.Sighting(url, url, labels=("sport",))])
    commit(engine, [fetched(pipeline, task, 0)])
    ids = transact(engine, dispatch.lease_redos, Lease(lease := uuid4(), 30), 10)
    (again,) = transact(engine, tasks.claim, lease, ids, "w", 30)
    commit(engine, [(again, *processing.finish(pipeline, [reading.read(again, None)]))])
    assert transact(engine, rows, "SELECT categories, state FROM articles, urls") == [(["sport"], "stored")]


def test_http_and_www_are_one_address(engine):
    spellings = ["http://example.com/pier", "https://www.example.com/pier"]
    for url in spellings:
        listed(engine, url)
    assert len(leased(engine)) == 1
    assert transact(engine, rows, "SELECT url FROM newsrake.urls ORDER BY alias") == [(url,) for url in spellings]


def test_an_article_that_the_database_refuses_fails_alone(engine, pipeline):
    listed(engine, *(f"https://site{n}.example/a" for n in range(3)))
    (task, result), *others = [fetched(pipeline, task, n) for n, task in enumerate(leased(engine))]
    commit(engine, [(task, replace(result, article=replace(result.article, title="a\0b"))), *others])
    assert transact(engine, rows, "SELECT state, count(*) FROM urls GROUP BY 1 ORDER BY 1") == [
        ("failed", 1),
        ("stored", 2),
    ]


def test_a_large_requeue_ends_with_a_vacuum(engine, monkeypatch):
    monkeypatch.setattr(requeue, "WORTH_A_VACUUM", 100)
    listed(engine, *(f"https://huge.example/old/{n}" for n in range(100)))
    transact(engine, run, "UPDATE urls SET state = 'failed'")
    list(requeue.requeue(engine, requeue.Selection(["failed"]), None, False))
    assert transact(engine, value, "SELECT reltuples FROM pg_class WHERE oid = 'urls'::regclass") == 100


def test_hosts_take_turns_and_requeued_work_stays_behind_news(engine):
    listed(engine, *(f"https://huge.example/old/{n}" for n in range(500)))
    transact(engine, run, "UPDATE urls SET state = 'failed'")
    assert list(requeue.requeue(engine, requeue.Selection(["failed"]), None, False)) == [(500, 500)]
    listed(engine, "https://huge.example/news", "https://small.example/news")
    assert sorted(task.url for task in leased(engine, count=2)) == [
        "https://huge.example/news",
        "https://small.example/news",
    ]


# Each step stores one of three stories at one of four addresses, perhaps naming another as canonical; or deletes.
steps = st.lists(
    st.tuples(st.integers(0, 3), st.integers(-1, 2), st.none() | st.integers(0, 3)), min_size=1, max_size=4
)


@settings(derandomize=True, max_examples=60, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(steps, max_size=5))
def test_the_counts_are_those_of_the_stored_originals_after_any_history(engine, pipeline, batches):
    def address(n):
        return f"https://example.com/2026/story-{n}"

    transact(engine, run, "DELETE FROM articles; DELETE FROM urls")
    for batch in batches:
        finished = {}
        for at, number, canonical in batch:
            if number < 0:
                transact(engine, run, "DELETE FROM articles WHERE url = :url", url=address(at))
            else:
                head = "" if canonical is None else f'<link rel="canonical" href="{address(canonical)}">'
                served = Page(page(story(number), head).encode(), address(at))
                finished[importing.Imported(served.url, "")] = pipeline.outcome(served.url, split(served), served)
        stored = outcomes.commit(engine, list(finished.items()), partial(importing.save, run_id=uuid4().hex))
        assert not [outcome for _, outcome in stored if isinstance(outcome, outcomes.Setback)]

    folding.fold_all(engine)
    expected = Counts("en")
    expected.fold(tally for (tally,) in transact(engine, rows, "SELECT tally FROM articles WHERE duplicate_of IS NULL"))
    assert transact(engine, counts.lock, "en").digest() == expected.digest()
    copies = "SELECT a.title, o.title, o.duplicate_of FROM articles a LEFT JOIN articles o ON o.id = a.duplicate_of"
    for title, original, chained in transact(engine, rows, f"{copies} WHERE a.duplicate_of IS NOT NULL"):
        assert (original, chained) == (title, None)
    assert (
        transact(engine, value, "SELECT count(*) - count(DISTINCT title) FROM articles WHERE duplicate_of IS NULL") == 0
    )
    assert transact(engine, value, "SELECT count(*) - count(DISTINCT (article_id, rank)) FROM keyphrases") == 0
