"""From a feed to keyphrases in SQL, by the commands alone."""

import signal
from pathlib import Path

import psutil
import pytest

from tests.faults import has_ended
from tests.harness import Newsrake, children, eventually
from tests.publisher import answer, page, story

NORWEGIAN = {
    "language": "nb",
    "title": "Ny flomvoll skal verne sentrum",
    "lead": "Kommunestyret har vedtatt å bygge en flomvoll langs elva.",
    "body": "Arbeidet med flomvollen starter til våren, og den skal være ferdig om to år.\n\n"
    "Flere av beboerne i sentrum mener at flomvollen burde ha kommet mye tidligere, men de er glade for vedtaket.",
}


def processes_using(home):
    return [
        p for p in psutil.process_iter(["cwd", "status"]) if p.info["cwd"] and Path(p.info["cwd"]).is_relative_to(home)
    ]


def test_a_run_on_embedded_servers_stores_every_article_and_a_second_fetches_none(embedded, site):
    feeds = [site.feed(*site.stories(range(n * 30, n * 30 + 30), n), host=n) for n in range(2)]
    feeds.append(site.feed(site.put("/flom", page(NORWEGIAN), 2), host=2))

    assert embedded.json("run", "--once", *feeds)[0]["stored"] == 61
    assert not processes_using(embedded.folder)
    site.hits.clear()
    assert embedded.json("run", "--once")[0]["stored"] == 0
    assert [(hit.path, "If-None-Match" in hit.headers) for hit in site.hits] == [("/feed.xml", False)] * 3

    assert embedded.json("sql", "select count(distinct article_id) as n from keyphrases") == [{"n": 61}]
    embedded("db", "url")
    assert embedded.sql("select language, articles from corpus order by 1") == [
        {"language": "en", "articles": 60},
        {"language": "nb", "articles": 1},
    ]
    first = embedded.sql("select * from articles where url = %s", site.url("/news/0"))[0]
    assert [first[part] for part in ("title", "lead", "body")] == [story(0)[part] for part in ("title", "lead", "body")]
    for row in embedded.sql("select * from keyphrases where article_id = %s", first["id"]):
        assert row["phrase"].lower() in {first[row["section"]][start:end].lower() for start, end in row["offsets"]}
    assert "flomvoll" in embedded.column("select key from keyphrases")
    # Those that came before English had statistics were redone.
    assert (
        embedded.count("newsrake_data.articles where language = 'en' and (provisional or stoplist_version is null)")
        == 0
    )
    embedded("db", "stop")
    assert not processes_using(embedded.folder)


def test_the_demo_shows_keyphrases_and_leaves_the_users_home_alone(embedded):
    shown = embedded("demo", database_url="postgresql://nobody@127.0.0.1:1/unused")
    assert "flood barrier" in shown.stdout
    assert "stormflo" in shown.stdout
    assert "47 stored, 0 skipped, 0 failed" in shown.stderr
    assert not embedded.settings["home"].exists()


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_hands_back_the_work_in_hand_and_leaves_no_process(tmp_path, site, stop):
    import asyncio

    async def never(request):
        await asyncio.sleep(600)

    # A home whose path is too long for a socket, and has a space.
    with Newsrake(tmp_path, forks=True, home=tmp_path / ("long name " * 12).strip()) as newsrake:
        service = newsrake.start("run", site.feed(site.put("/slow", never)))
        eventually(lambda: site.hits_of("/slow"))
        family = psutil.Process(service.pid).children(recursive=True)
        service.send_signal(stop)
        assert service.wait(60) == 0
        eventually(lambda: all(map(has_ended, family)))
        assert newsrake.json("sql", "select state, attempts from urls") == [{"state": "pending", "attempts": 0}]


def test_work_is_divided_among_machines_and_done_once(newsrake, site, tmp_path):
    feeds = [site.feed(*site.stories(range(n * 60, n * 60 + 60), n), host=n) for n in range(4)]
    machines = [newsrake.start("work", home=tmp_path / name, workers=1, log_level="debug") for name in "ab"]
    eventually(lambda: newsrake.count("newsrake_data.processes") == 2)
    assert newsrake.json("run", "--once", "--workers", 0, *feeds)[0]["stored"] == 240
    assert len(site.hits_of("/news/")) == 240
    assert all("event=stored" in machine.log.read_text() for machine in machines)


def test_an_idle_service_takes_up_new_entries_and_new_stoplists_by_itself(newsrake, site):
    service = newsrake.start("run", site.feed(*site.stories([0])), poll_min_seconds=0.2, poll_max_seconds=0.2)
    eventually(lambda: newsrake.count("articles") == 1)
    workers = children(service, "worker")
    key = newsrake.column("select key from keyphrases where key like '% %' order by rank")[0]
    word = newsrake.column("select phrase from keyphrases where key = %s", key)[0].split()[-1].lower()
    newsrake("stoplist", "pin", "--language", "en", word)
    newsrake("requeue", "--stale")
    eventually(lambda: newsrake.count(f"keyphrases where key = '{key}'") == 0)
    site.feed(*site.stories([0, 1]))
    eventually(lambda: newsrake.count("articles") == 2)
    assert newsrake.json("status")[0]["healthy"]
    assert children(service, "worker") == workers


def test_backup_and_restore_keep_everything(embedded, site, tmp_path):
    embedded("run", "--once", site.feed(*site.stories(range(3)), site.put("/broken", answer(403))))
    everything = "select (select json_agg(a order by id) from articles a) a, (select json_agg(c) from changes c) c,"
    everything += (
        "(select json_agg(k order by article_id, rank) from keyphrases k) k, (select count(*) from stopwords) s"
    )
    before = embedded.json("sql", everything)
    embedded("db", "backup", "all.dump")
    assert "already holds" in embedded("db", "restore", "all.dump", status=1).stderr

    restored = {"home": tmp_path / "restored"}
    embedded("db", "restore", "all.dump", **restored)
    assert embedded.json("sql", everything, **restored) == before
    site.feed(*site.stories(range(4)))
    assert embedded.json("run", "--once", **restored)[0]["stored"] == 1
    assert embedded.json("sql", "select max(cursor) as n from changes", **restored) == [{"n": 4}]


def test_a_backup_that_is_cut_short_or_is_none_restores_nothing(newsrake, site, tmp_path):
    newsrake("run", "--once", site.feed(*site.stories(range(30))), workers=1)
    newsrake("db", "backup", "all.dump")
    whole = (tmp_path / "all.dump").read_bytes()
    (tmp_path / "cut.dump").write_bytes(whole[:-3000])
    (tmp_path / "text.dump").write_text("SELECT 1;\n" * 100)
    newsrake.sql("drop schema newsrake, newsrake_data cascade")
    assert "end of file" in newsrake("db", "restore", "cut.dump", status=1).stderr
    assert "archive" in newsrake("db", "restore", "text.dump", status=1).stderr
    assert newsrake.json("sql", "select count(*) as n from articles") == [{"n": 0}]


def test_a_long_home_outlives_the_cleaning_of_the_temporary_folder(tmp_path, site):
    hasty = {"poll_min_seconds": 0.3, "poll_max_seconds": 0.3, "workers": 1}
    with Newsrake(tmp_path, forks=True, home=tmp_path / ("long" * 30), **hasty) as newsrake:
        service = newsrake.start("run", site.feed(*site.stories([0])))
        eventually(lambda: newsrake.count("articles") == 1)
        links = [newsrake.servers.places.socket_folder(name) for name in ("postgres", "valkey")]
        for link in links:
            link.unlink()
        children(service, "worker")[0].kill()
        site.feed(*site.stories([0, 1]))
        eventually(lambda: site.hits_of("/news/1"))  # Asking the database would make the link again.
        assert all(link.is_symlink() for link in links)
