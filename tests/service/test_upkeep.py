"""Importing, requeueing, steering the stoplist, and retention."""

import json

from ingest.stoplist.counts import Counts
from ingest.stoplist.tally import tallies_of
from schema.articles import records
from schema.database import connect, transact
from tests.faults import state_of
from tests.publisher import answer, page, story


def write(path, articles):
    path.write_text("".join(json.dumps(article) + "\n" for article in articles))
    return path


def counted_afresh(newsrake):
    counts = Counts("en")
    engine = connect(newsrake.database_url)
    articles = transact(engine, records.load, newsrake.column("select id from articles where duplicate_of is null"))
    engine.dispose()
    counts.fold(tallies_of(articles.values()))
    return {"en": counts.digest()}


def test_counts_stay_exact_through_parts_repeats_revisions_and_deletions(newsrake, tmp_path):
    stories = [story(n) for n in range(120)]
    copy = stories[0] | {"id": "copy", "title": "The same story elsewhere"}
    newsrake("import", write(tmp_path / "a.jsonl", stories[:70]))
    assert newsrake.count("articles where stoplist_version is null") == 0
    everything = write(tmp_path / "b.jsonl", [*stories, copy])
    assert newsrake.json("import", everything)[0] == {
        "stored": 51,
        "known": 70,
        "skipped": 0,
        "failed": 0,
        "waiting": 0,
    }
    before = newsrake.count("changes"), newsrake.sql("select * from corpus")
    assert newsrake.json("import", everything)[0]["stored"] == 0
    assert (newsrake.count("changes"), newsrake.sql("select * from corpus")) == before
    assert newsrake.column("select articles from corpus") == [120]

    newsrake("import", write(tmp_path / "c.jsonl", [stories[5] | {"body": story(500)["body"]}]))
    newsrake.sql("delete from newsrake_data.articles where external_id in ('story-0', 'story-1')")
    newsrake("requeue", "--all", "--from", "keyphrases")
    newsrake("run", "--once", "--method", "rake")
    assert newsrake.count("articles where duplicate_of is null and extractor_version like 'rake%'") == 119
    assert state_of(newsrake)["counts"] == counted_afresh(newsrake)
    assert newsrake.json("import", everything)[0]["stored"] == 1  # The revision is undone; the deleted stay away.


def test_import_reports_bad_records_and_takes_every_kind_of_file(newsrake, site, tmp_path):
    lines = write(tmp_path / "a.jsonl", [story(0) | {"id": 1}, {"title": "No body"}, story(1) | {"id": 1}])
    lines.write_text(lines.read_text() + "{broken\n")
    (tmp_path / "saved.html").write_text(page(story(2)))
    (tmp_path / "urls.txt").write_text("\n".join(site.stories([3, 4])))
    done = newsrake("import", "a.jsonl", "saved.html", "urls.txt", "missing.jsonl", status=1)
    assert "a.jsonl:4" in done.stderr
    assert "missing.jsonl" in done.stderr
    assert {story(n)["title"] for n in range(5)} <= set(newsrake.column("select title from articles"))
    assert newsrake.column("select articles from corpus") == [newsrake.count("articles")]


def test_requeue_selects_and_starts_where_it_is_told(newsrake, site):
    def would(*selectors):
        return newsrake.json("requeue", "--dry-run", *selectors)[0]["requeued"]

    stored, other = site.stories(range(3)), site.feed(*site.stories([3], host=1), host=1)
    broken = site.put("/broken", answer(403))
    newsrake("run", "--once", site.feed(*stored, broken, site.put("/busy", answer(503))), other, retry_seconds=3600)
    assert "say what" in newsrake("requeue", status=2).stderr
    assert [would("--failed"), would("--failed", "--retrying"), would("--feed", other)] == [1, 2, 1]
    assert [would("--since", "1h"), would("--since", "2099-01-01"), would("--url", stored[0])] == [6, 0, 1]
    assert [would("--all", "--from", "parse"), would("--reason", "http_403"), would("--host", site.hosts[1])] == [
        4,
        1,
        1,
    ]
    assert newsrake.count("urls where state = 'pending'") == 0

    for stage, top in [("parse", 3), ("keyphrases", 2)]:
        site.hits.clear()
        newsrake("requeue", "--all", "--from", stage)
        newsrake("run", "--once", "--top", top)
        assert {hit.path for hit in site.hits} == {"/feed.xml"}
        assert newsrake.count("keyphrases") == 4 * top
    assert [would("--stale", "--top", 2), would("--stale")] == [0, 4]

    site.put("/broken", page(story(9)))
    newsrake("requeue", "--failed")
    assert newsrake.json("run", "--once")[0]["stored"] == 1


def test_stoplist_versions_are_pinned_compared_and_rolled_back(newsrake, tmp_path):
    def words():
        return {row["word"]: row["origin"] for row in newsrake.sql("select * from stopwords")}

    def stoplist(command, *arguments, **options):
        return newsrake("stoplist", command, "--language", "en", *arguments, **options)

    newsrake("import", write(tmp_path / "a.jsonl", map(story, range(200))))
    first = words()
    assert (first["the"], first["pages"]) == ("standard", "corpus")
    assert "barrier" not in first
    shown = {row["word"]: row for row in newsrake.json("stoplist", "show", "--language", "EN")}
    assert shown["pages"]["document_frequency"] == newsrake.count("articles where lead || body like '%pages%'")

    explained = newsrake.json("explain", "1")
    stored = newsrake.sql("select phrase, score from keyphrases where article_id = 1 order by rank")
    assert [(row["phrase"], row["score"]) for row in explained] == [(row["phrase"], row["score"]) for row in stored]
    assert "RAKE" in newsrake("explain", "1").stdout

    stoplist("pin", "Barrier")
    stoplist("pin", "--out", "pages")
    assert (words()["barrier"], "pages" in words()) == ("pinned", False)
    changes = newsrake.json("stoplist", "diff", "--language", "en", 1, 3)
    assert [(row["change"], row["word"]) for row in changes] == [("added", "barrier"), ("removed", "pages")]
    stoplist("unpin", "pages")
    assert words()["pages"] == "corpus"
    assert "not pinned" in stoplist("unpin", "pages", status=1).stderr

    stoplist("rollback", "1")
    newsrake(
        "import",
        write(tmp_path / "b.jsonl", [story(n) | {"lead": story(n)["lead"] + " Truly novel."} for n in range(200, 500)]),
    )
    assert words() == first
    stoplist("resume")
    assert words()["novel"] == "corpus"


def test_retention_removes_pages_and_articles_for_good(newsrake, site):
    newsrake("run", "--once", site.feed(*site.stories(range(3))))
    newsrake.sql("update newsrake_data.pages set fetched_at = now() - interval '31 days' where url_id = 1")
    newsrake.sql("update newsrake_data.articles set stored_at = now() - interval '400 days' where url_id = 2")
    newsrake("run", "--once")
    assert (newsrake.count("newsrake_data.pages"), newsrake.count("articles")) == (2, 3)

    newsrake("run", "--once", keep_articles_days=365)
    assert newsrake.column("select articles from corpus") == [2]
    newsrake("requeue", "--all", "--from", "fetch")
    site.feed(*site.stories(range(4)))
    newsrake("run", "--once")
    assert len(site.hits_of("/news/1")) == 1
    assert newsrake.column("select count(distinct article_id) from keyphrases") == [3]
    assert newsrake.count("changes where kind = 'deleted'") == 1
