"""The oldest PostgreSQL that the manual names, as an outside server."""

import os

import pytest

from benchmarks.queries import recipes
from schema.migrate import OLDEST_POSTGRES
from tests.harness import Newsrake
from tests.older_postgres import older_home
from tests.publisher import answer, story
from worker.servers.embedded.programs import install
from worker.servers.shared import running
from worker.settings import Settings

EVERYTHING = """select (select json_agg(a order by id) from articles a) a, (select json_agg(c) from changes c) c,
    (select json_agg(k order by article_id, rank) from keyphrases k) k, (select count(*) from stopwords) s,
    (select json_agg(l order by l::text) from labels l) l, (select json_agg(e order by id) from events e) e,
    (select json_agg(f) from search('"storm surges" or ferries -budget') f) f"""


@pytest.fixture
def oldest(tmp_path, servers):
    with (
        older_home(OLDEST_POSTGRES, servers.places.cache) as home,
        running(Settings(home, servers.places.cache)) as found,
        Newsrake(tmp_path, forks=True, database_url=found.database_url, redis_url=servers.redis_url) as newsrake,
    ):
        yield newsrake


def test_the_pipeline_and_the_commands_work_and_backups_move_either_way(oldest, newsrake, servers, site, monkeypatch):
    assert oldest.column("show server_version")[0].startswith(f"{OLDEST_POSTGRES}.")
    items = [(link, f"<category>{story(n)['category']}</category>") for n, link in enumerate(site.stories(range(60)))]
    feed = site.feed(*items, site.put("/refused", answer(403)))
    assert oldest.json("run", "--once", feed, workers=1)[0]["stored"] == 60
    oldest.sql("delete from newsrake_data.articles where id = 2")
    oldest("classifier", "train", "topic", "--on", "categories")
    assert oldest.count("labels") and oldest.count("events")
    for arguments in [["status"], ["feeds", "list"], ["explain", "1"], ["changes"], ["export", "all.jsonl"]]:
        oldest(*arguments)
    for query in recipes().values():
        oldest.sql(query)
    before = oldest.sql(EVERYTHING)

    def clients(*major):
        monkeypatch.setenv("PATH", f"{install(servers.places.cache, *major)}{os.pathsep}{os.defpath}")

    def emptied(target):
        target.sql("drop schema newsrake, newsrake_data cascade")
        return target

    # With a newer client on PATH, and back into the same server.
    clients()
    oldest("db", "backup", "old.dump")
    emptied(oldest)("db", "restore", "old.dump")
    assert oldest.sql(EVERYTHING) == before
    # With one on PATH that is too old for the newer server and for its backup.
    clients(str(OLDEST_POSTGRES))
    newsrake("db", "restore", "old.dump")
    newsrake("db", "backup", "new.dump")
    emptied(oldest)("db", "restore", "new.dump")
    assert oldest.sql(EVERYTHING) == newsrake.sql(EVERYTHING) == before
    # The restored classifier labels what arrives next.
    labelled = "select count(distinct article_id) from labels"
    (earlier,) = newsrake.column(labelled)
    site.feed(*site.stories([60]))
    newsrake("run", "--once", feed)
    assert newsrake.column(labelled) == [earlier + 1]
