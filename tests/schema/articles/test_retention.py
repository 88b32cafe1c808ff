from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from schema.articles import retention
from schema.database import as_json, connect, rows, run, transact, value
from worker.coordinator.expiring import expire
from worker.settings import Settings

ENTRY = {"title": "Title", "summary": "Summary", "guid": "7", "content": "<p>The story.</p>"}


def add(engine, key, state, days, next_attempt=None):
    query = """INSERT INTO urls (key, url, host, state, entry, finished_at, next_attempt_at)
        VALUES (:key, :key, 'a', :state, CAST(:entry AS json), now() - :days * interval '1 day',
            CAST(:next AS timestamptz))"""
    transact(engine, run, query, key=key, state=state, entry=as_json(ENTRY), days=days, next=next_attempt)


def entries(engine):
    return dict(transact(engine, rows, "SELECT key, entry FROM urls"))


def test_a_feeds_html_is_kept_as_long_as_pages_are_or_while_it_may_be_needed(engine):
    add(engine, "old", "stored", 31)
    add(engine, "new", "stored", 0)
    add(engine, "given up", "failed", 0)
    add(engine, "to be tried again", "failed", 31, next_attempt="infinity")
    add(engine, "requeued", "pending", 31)
    bare = ENTRY | {"content": ""}
    expire(engine, Settings())
    assert {key for key, entry in entries(engine).items() if entry != ENTRY} == {"old"}
    expire(engine, Settings(keep_html_days=0))
    assert entries(engine) == {
        "old": bare,
        "new": bare,
        "given up": bare,
        "to be tried again": ENTRY,
        "requeued": ENTRY,
    }


def test_a_row_that_is_held_waits_alone(engine, database_url):
    add(engine, "held", "stored", 31)
    add(engine, "free", "stored", 31)
    other = connect(database_url, "batch")
    with other.begin() as holder:
        run(holder, "DELETE FROM urls WHERE key = 'held'")
        expire(engine, Settings())
        assert {key for key, entry in entries(engine).items() if entry["content"]} == {"held"}
    other.dispose()


EVENTS = [
    ("created", "publisher"),
    ("deleted", "operator"),
    *(("updated", c) for c in ["publisher", "redo", "operator"]),
]


def learnt(changes, cursor):
    """What a reader at this cursor learns: which articles to look at, and why. A redo is news to no one."""
    later = [change for change in changes if change.cursor > cursor]
    deleted = {change.article_id for change in later if change.kind == "deleted"}
    reasons = {
        (change.article_id, change.kind, change.cause)
        for change in later
        if change.cause != "redo" and not (change.kind == "updated" and change.article_id in deleted)
    }
    return {change.article_id for change in later}, reasons


@settings(derandomize=True, max_examples=40, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(st.integers(1, 2), st.sampled_from(EVENTS)), max_size=14), st.integers(0, 3))
def test_a_reader_at_any_cursor_learns_as_much_after_trimming(engine, history, young):
    with engine.connect() as db:
        for left, (article, (kind, cause)) in zip(range(len(history), 0, -1), history, strict=True):
            query = """INSERT INTO changes (article_id, kind, cause, changed_at)
                VALUES (:article, :kind, :cause, now() - :days * interval '1 day')"""
            run(db, query, article=article, kind=kind, cause=cause, days=0 if left <= young else 31)
        before = rows(db, "SELECT * FROM changes ORDER BY cursor")
        while retention.trim_changes(db):
            pass
        after = rows(db, "SELECT * FROM changes ORDER BY cursor")
        for cursor in [0, *(change.cursor for change in before)]:
            assert learnt(after, cursor) == learnt(before, cursor)
        assert after[::-1][:young] == before[::-1][:young]
        most_alike = """SELECT coalesce(max(count), 0) FROM (SELECT count(*) FROM changes
            WHERE kind = 'updated' AND changed_at < now() - interval '1 day' GROUP BY article_id, cause) alike"""
        assert value(db, most_alike) <= 1
