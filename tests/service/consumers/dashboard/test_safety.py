"""The web process: what it refuses, what it hides, and its probes."""

import json
import re
import socket
from http.client import HTTPConnection

import lxml.html
import pytest
from prometheus_client.parser import text_string_to_metric_families

from ingest.errors import NewsrakeError
from tests.conftest import administer
from tests.service.consumers.dashboard.conftest import MARKUP
from worker.web.probes import MAX_LABELS, labelled
from worker.web.server import bind

PAGES = "/ /events /rising /search /search?q=flood /search.atom /feeds /failures /stoplist"


def get(base, path, method="GET", **headers):
    connection = HTTPConnection(base.removeprefix("http://"), timeout=60)
    connection.request(method, path, headers=headers)
    answer = connection.getresponse()
    answer.text = answer.read().decode()
    connection.close()
    return answer


def samples(text):
    return {(s.name, *s.labels.values()): s.value for f in text_string_to_metric_families(text) for s in f.samples}


def test_every_page_answers_on_an_empty_database(dashboard):
    for path in PAGES.split():
        answer = get(dashboard, path)
        assert answer.status == 200, path
        assert "default-src 'none'" in answer.headers["Content-Security-Policy"]


def test_text_stays_text_and_passwords_stay_hidden(dashboard, awkward):
    for path in awkward:
        html = get(dashboard, path).text
        tree = lxml.html.fromstring(html)
        assert MARKUP in tree.text_content(), path
        assert not tree.xpath("//*[@id='planted']") and "hunter2" not in html
        assert all(re.match("/(?!/)|#|https?://", link) for link in tree.xpath("//@href"))
    stoplist = lxml.html.fromstring(get(dashboard, "/stoplist").text)
    assert stoplist.xpath("//li[1]//*[@class='chip added' or @class='chip removed']/bdi/text()") == [MARKUP, "dropped"]
    assert samples(get(dashboard, "/metrics").text)["newsrake_setbacks", MARKUP] == 1


def test_odd_requests(dashboard):
    statuses = {"/articles/1": 404, "/articles/" + "9" * 30: 404, "/search?page=0": 400, "/?span=x": 400}
    statuses |= {"/search?q=" + "a" * 301: 400, "/search?q=%00%ff'%25": 200, "/stoplist?language=%00&page=9": 200}
    statuses |= {"/search?q=%22": 200, "/rising?language=de": 200, "/static/none.css": 404}
    statuses |= {"/events/1": 404, "/addresses/1": 404, "/feeds?state=x": 400, "/failures?feed=" + "9" * 30: 400}
    statuses |= {"/search?since=soonish": 400, "/search.atom?period=x": 400, "/search?q=http://": 200}
    statuses |= {
        "/search?q=http://a..b/": 400,
        "/rising?to=9999-12-31": 400,
        "/rising?to=0001-01-01": 400,
        "/events?page=10000": 200,
    }
    statuses |= {"/search?key=%00&source=%ff&label=%25&page=%C2%B2": 400, "/search?key=%00&source=%ff&label=%25": 200}
    assert {path: get(dashboard, path).status for path in statuses} == statuses
    assert get(dashboard, "/", "POST").status == 405
    hosts = {"localhost:1": 200, "[::1]:8080": 200, "other.example": 421, "localhost.other.example": 421, "a:b": 421}
    assert {host: get(dashboard, "/feeds", Host=host).status for host in hosts} == hosts


def test_the_probes_answer_through_an_outage(dashboard, db, servers):
    assert "not running" in json.loads(get(dashboard, "/healthz").text)["problems"][0]
    name = db.info.dbname
    administer(servers, f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
    administer(servers, f"SELECT pg_terminate_backend(pid, 9000) FROM pg_stat_activity WHERE datname = '{name}'")
    for path in ("/healthz", "/"):
        answer = get(dashboard, path)
        assert answer.status == 503 and "PostgreSQL is unavailable" in answer.text
    assert samples(get(dashboard, "/metrics").text) == {("newsrake_database_up",): 0, ("newsrake_healthy",): 0}
    administer(servers, f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
    assert samples(get(dashboard, "/metrics").text)["newsrake_database_up",] == 1


def test_labels_are_bounded():
    family = labelled("n", "", "reason", {f"http_{n}": 1 for n in range(500)})
    assert len(family.samples) == MAX_LABELS + 1 and sum(sample.value for sample in family.samples) == 500


def test_a_taken_port():
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(NewsrakeError, match="already in use"):
        bind(*taken.getsockname())
