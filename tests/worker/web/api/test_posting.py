import gzip
import json
import re
import socket
from concurrent.futures import ThreadPoolExecutor
from urllib.request import Request, urlopen

import pytest

from tests.beats import row, subject_of
from tests.conftest import administer
from tests.harness import children, eventually
from tests.publisher import page, story
from worker.web.api.guard import MOST_IN_HAND
from worker.web.api.posting import MAX_POST_BYTES

ARTICLE = {
    "id": 7,
    "title": "Council approves flood barriers",
    "body": "The council and Mara Quill have said that the flood barriers will shield the harbour from the sea.",
}


def test_an_article_is_answered_with_its_row_and_nothing_is_stored(api, db):
    assert api.analysers() == []
    found = api.post(ARTICLE | {"published": "2026-03-02T09:00+01:00", "url": "https://www.paper.example/a"}).json
    expected = {"id": 7, "language": "en", "source": "paper.example", "published": "2026-03-02T08:00:00Z", "labels": []}
    assert found == found | expected
    assert {("flood barrier", "concept"), ("Mara Quill", "person")} <= {
        (k["tag"], k["kind"]) for k in found["keyphrases"]
    }
    assert db.execute("SELECT (SELECT count(*) FROM articles) + (SELECT count(*) FROM urls)").fetchone() == (0,)


def test_a_page_is_split_and_its_address_is_not_fetched(api, site):
    html = page(story(0) | {"title": "Café on the pier"}, head='<meta charset="koi8-r">')
    found = api.post({"html": html, "url": site.url("/a")}).json
    assert (found["title"], found["url"], site.hits) == ("Café on the pier", site.url("/a"), [])
    assert found["keyphrases"]
    empty = api.post({"html": "<html><body></body></html>"}).json
    assert empty["skipped"] and empty["note"] and empty["keyphrases"] == []


def test_json_as_programs_really_send_it(api):
    plain, text = api.post(ARTICLE).json, json.dumps(ARTICLE, indent=1).replace("\n", "\r\n")
    assert api.post(text.encode("utf-8-sig"), Content_Type="Application/JSON; charset=utf-8").json == plain
    assert api.post(text.encode("utf-16")).json == plain
    assert api.post(gzip.compress(text.encode()), Content_Encoding="gzip").json == plain
    assert api.post(iter([text[:9].encode(), text[9:].encode()])).json == plain
    assert api.post({"ID": 7, "Headline": ARTICLE["title"], "text": ARTICLE["body"]}).json == plain
    assert api.post(b'{"body": "a \\u0000 and half a \\ud83d", "id": "\\ud83d"}').status == 200


def test_a_bad_post_is_told_why(api):
    causes = [
        (b"", "not JSON"),
        (b'{"body": "\xe5"}', "not UTF-8 at byte 10"),
        (b"[" * 100_000, "nested too deeply"),
        (b"[]", "expected an object"),
        ({"url": "https://paper.example/a"}, 'no "body"'),
        ({"body": {"a": 1}}, '"body" must be text'),
        ({"body": "x", "language": "gibberish"}, '"language" is'),
        ({"body": "x", "published": "01/02/2026"}, "not one clear date"),
        ({"html": 1}, '"html" must be text'),
        ({"html": "<p>x</p>", "title": "x"}, "whole page"),
    ]
    for post, cause in causes:
        answer = api.post(post)
        assert answer.status == 400 and cause in answer.json["error"] and "--" not in answer.json["error"], post
    assert api.post(b"plain", Content_Encoding="gzip").status == 400
    assert api.post(ARTICLE, Content_Type="text/plain").json["reason"] == "not_json"
    assert api.get("/api/extract").headers["Allow"] == "POST"


def test_a_post_past_the_size_is_refused_however_it_is_sent(api):
    large = b" " * (MAX_POST_BYTES + 1)
    assert api.post(None, Content_Length=str(len(large))).status == 413
    assert api.post(iter([large])).status == 413
    assert api.post(gzip.compress(large, 1), Content_Encoding="gzip").status == 413
    assert api.analysers() == []


def test_too_many_posts_at_once_are_refused_and_hold_up_nothing_else(api):
    host, port = api.address.split(":")
    head = (
        b"POST /api/extract HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: 9\r\n\r\n"
    )
    unfinished = [socket.create_connection((host, int(port))) for _ in range(MOST_IN_HAND)]
    for connection in unfinished:
        connection.sendall(head)
    assert eventually(lambda: api.post(ARTICLE).headers["Retry-After"]) == "1"
    assert api.post(ARTICLE).status == 429 and api.get("/api/articles").status == 200
    for connection in unfinished:
        connection.close()
    eventually(lambda: api.post(ARTICLE).status == 200)


def test_a_text_that_hangs_or_crashes_costs_only_its_own_request(api):
    with ThreadPoolExecutor() as threads:
        hanging = threads.submit(api.post, {"title": "Hang", "body": ""})
        (hung,) = eventually(api.analysers)
        assert "not running" in api.get("/healthz").json["problems"][0]
        assert api.post({"title": "Crash", "body": ""}).json["reason"] == "crashed"
        assert api.post({"title": "Raise", "body": ""}).json["reason"] == "internal_error"
        assert api.post(ARTICLE).status == 200
        hung.kill()
        assert hanging.result().json["reason"] == "crashed"
    eventually(lambda: len(api.analysers()) == 1)
    api.analysers()[0].kill()
    assert api.post(ARTICLE).status == 200


@pytest.mark.parametrize("parse_seconds", [0.3])
def test_a_text_that_hangs_is_ended_at_the_time_limit(api):
    assert api.post({"title": "Hang", "body": "", "language": "en"}).json["reason"] == "parse_timeout"
    eventually(lambda: not api.analysers())


def test_an_outage_is_named_and_a_restart_is_not_noticed(api, db, servers):
    name = db.info.dbname
    end_sessions = f"SELECT pg_terminate_backend(pid, 9000) FROM pg_stat_activity WHERE datname = '{name}'"
    assert api.post(ARTICLE).status == 200
    administer(servers, end_sessions)
    assert api.post(ARTICLE).status == 200
    administer(servers, f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
    administer(servers, end_sessions)
    for answer in (api.post(ARTICLE), api.get("/api/events")):
        assert answer.status == 503 and "PostgreSQL is unavailable" in answer.json["error"]


def test_the_service_takes_up_a_new_corpus_and_classifier_without_a_restart(newsrake, tmp_path):
    service = newsrake.start("run", listen=0, workers=0, top=3)
    base = eventually(lambda: re.search(r"event=dashboard url=(\S+)/", service.log.read_text()))[1]

    def post():
        request = Request(f"{base}/api/extract", json.dumps(row(100, "money")).encode())
        request.add_header("Content-Type", "application/json")
        with urlopen(request) as answer:
            return json.load(answer)

    before = post()
    assert (before["labels"], before["stoplist_version"], len(before["keyphrases"])) == ([], None, 3)
    archive = tmp_path / "archive.jsonl"
    archive.write_text("".join(json.dumps(row(n, categories=[subject_of(n)])) + "\n" for n in range(30)))
    newsrake("import", archive, workers=1)
    newsrake("classifier", "train", "topic", "--on", "categories")
    newsrake("stoplist", "pin", before["keyphrases"][0]["phrase"], "--language", "en")
    after = post()
    assert after["labels"][0] == after["labels"][0] | {"classifier": "topic", "rank": 1, "label": "money"}
    assert before["keyphrases"][0]["key"] not in [keyphrase["key"] for keyphrase in after["keyphrases"]]

    (launcher,) = children(service, "launcher")
    (analyser,) = launcher.children()
    launcher.kill()
    eventually(lambda: not analyser.is_running() or analyser.status() == "zombie")
    assert post() == after
