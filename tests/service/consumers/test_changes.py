"""Following what is created, revised and deleted."""

import json

import psycopg

from schema.reports.changes import BATCH
from tests.harness import eventually
from tests.stock import store


def printed(process):
    whole_lines = process.log.read_text().split("\n")[:-1]
    return [json.loads(line) for line in whole_lines if line.startswith("{")]


def test_each_kind_in_order_and_from_a_cursor(newsrake, db):
    first, second = store(db), store(db, url="https://paper.example/\x1b[2J")
    db.execute("UPDATE articles SET title = 'New' WHERE id = %s", [second])
    db.execute("DELETE FROM articles WHERE id = %s", [first])
    changes = newsrake.json("changes")
    expected = [(first, "created"), (second, "created"), (second, "updated"), (first, "deleted")]
    assert [(change["article_id"], change["kind"]) for change in changes] == expected
    assert [change["cause"] for change in changes] == ["publisher", "publisher", "operator", "operator"]
    assert newsrake.json("changes", "--after", changes[1]["cursor"]) == changes[2:]
    plain = newsrake("changes").stdout
    assert len(plain.splitlines()) == 4 and "\x1b" not in plain and plain.count("operator") == 2
    beyond = newsrake("changes", "--after", 99)
    assert beyond.stdout == "" and "another database" in beyond.stderr


def test_more_than_a_batch(newsrake, db):
    many = "INSERT INTO changes (article_id, kind) SELECT n, 'deleted' FROM generate_series(1, %s::int) n"
    db.execute(many, [2 * BATCH])
    assert [change["article_id"] for change in newsrake.json("changes")] == list(range(1, 2 * BATCH + 1))


def test_a_follower_sees_every_article_of_four_workers_despite_an_open_transaction(newsrake, site, database_url):
    feeds = [site.feed(*site.stories(range(50 * host, 50 * host + 50), host), host=host) for host in range(4)]
    follower = newsrake.start("changes", "--follow", "--json")

    def created():
        return [change["article_id"] for change in printed(follower) if change["kind"] == "created"]

    with psycopg.connect(database_url) as held:
        late = store(held, "slow writer")
        newsrake("run", "--once", *feeds, workers=4)
        eventually(lambda: len(created()) == 200)
        assert late < min(created())
    eventually(lambda: late in created())
    assert sorted(created()) == newsrake.column("SELECT id FROM articles ORDER BY id")
    assert [change["cursor"] for change in printed(follower)] == newsrake.column(
        "SELECT cursor FROM changes ORDER BY 1"
    )
    follower.terminate()
    assert follower.wait(60) == 0


def test_a_follower_outlives_a_restart_of_the_database(embedded):
    def add():
        with psycopg.connect(embedded.database_url) as db:
            return store(db)

    follower = embedded.start("changes", "--follow", "--json")
    first = eventually(lambda: embedded.count("changes") == 0 and add())
    eventually(lambda: printed(follower))
    embedded.servers.postgres.stop()
    second = eventually(add)
    eventually(lambda: len(printed(follower)) > 1)
    assert [change["article_id"] for change in printed(follower)] == [first, second]
    assert "Traceback" not in follower.log.read_text()
