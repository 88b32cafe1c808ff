import pytest
from jsonschema import Draft202012Validator

from tests.stock import label, store
from worker.coordinator.grouping import group_all
from worker.web.api import parameters
from worker.web.api.routes import VIEWS


def ids(api, query):
    return [article["id"] for article in api.get(f"/api/articles?{query}").json["articles"]]


@pytest.mark.parametrize("query", ["", "q=barriers", "q=barriers&order=newest"])
def test_a_cursor_leads_through_every_article_once(api, db, query):
    stored = [store(db, "flood barrier", days_ago=n % 3 + 1) for n in range(7)]
    seen, cursor = [], ""
    while cursor is not None:
        page = api.get(f"/api/articles?{query}&limit=3&cursor={cursor}").json
        assert page["total"] == 7
        seen, cursor = seen + [article["id"] for article in page["articles"]], page["next_cursor"]
    assert sorted(seen) == stored


def test_the_filters(api, db):
    old = store(db, "flood barrier", days_ago=9, source="old.example")
    norwegian, new = store(db, "elektrisk ferge", language="nb"), store(db, "flood barrier", "harbour")
    label(db, new, "topic", "coast")
    assert ids(api, "q=flood+-harbour") == ids(api, "until=7d") == ids(api, "source=old.example") == [old]
    assert ids(api, "language=NB") == [norwegian]
    assert ids(api, "q=barriers&since=7d") == ids(api, "label=coast") == [new]


def test_a_times_offset_counts_whether_or_not_its_plus_is_escaped(api, db):
    article_id = store(db, "harbour", published_at="2026-03-01T07:30Z")
    for offset in ("%2B01:00", "+01:00", ":00.5+0100"):
        assert ids(api, f"since=2026-03-01T08:00{offset}") == [article_id]
    assert ids(api, "since=2026-03-01+08:00") == []


def test_an_article_is_whole_and_its_address_shows_no_password(api, db):
    article_id = store(db, "sea walls", url="https://user:hunter2@paper.example/a?token=hunter2")
    label(db, article_id, "topic", "coast")
    found = api.get(f"/api/articles/{article_id}").json
    assert (found["body"], found["keyphrases"][0]["tag"], found["labels"][0]["label"]) == (
        "sea walls",
        "sea wall",
        "coast",
    )
    assert "hunter2" not in str([found, api.get("/api/articles").json])
    assert api.get(f"/api/articles/{store(db, 'sea walls', redone=False)}").status == 200


def test_events_and_who_covers_them(api, db, engine):
    phrases = ("flood barrier", "Eastport", "harbour", "Mara Quill", "storm surge")
    together = [store(db, *phrases, source=source) for source in ("a.example", "b.example")]
    store(db, "chess final", "Nils Berg")
    group_all(engine)
    first = api.get("/api/events?limit=1").json
    assert (first["total"], first["events"][0]["sources"]) == (2, 2)
    assert (
        api.get(f"/api/events?cursor={first['next_cursor']}").json["events"]
        == api.get("/api/events?q=chess").json["events"]
    )
    covered = api.get(f"/api/events/{first['events'][0]['id']}").json
    assert [article["id"] for article in covered["coverage"]] == together


def test_a_bad_request_is_told_why(api):
    causes = {"query=oil": "no parameter 'query'", "limit=0": "limit", "limit=²": "limit", "order=x": "order"}
    causes |= {"since=soon": "since", "cursor=x": "cursor", "q=a&q=b": "only once", "q=" + "a" * 301: "at most"}
    for query, cause in causes.items():
        for listing in ("articles", "events"):
            answer = api.get(f"/api/{listing}?{query}".replace("²", "%C2%B2"))
            assert answer.status == 400 and cause in answer.json["error"] and "--" not in answer.json["error"], query
    assert api.get("/api/articles?q=%00%ff'%22&source=%00").status == 200
    for path in ("/api/articles/1", "/api/events/1", "/api/articles/" + "9" * 30, "/api/none", "/api"):
        assert api.get(path).json["reason"] == "not_found"


def test_the_description_has_every_address_and_parameter(api):
    described = api.get("/api/openapi.json").json
    served = {"/api" + path.replace(":[0-9]{1,18}", "") for path in VIEWS}
    assert set(described["paths"]) == served | {"/api/extract"}
    assert {each["name"] for each in described["paths"]["/api/events"]["get"]["parameters"]} == set(parameters.NAMES)
    for schema in described["components"]["schemas"].values():
        Draft202012Validator.check_schema(schema)
    assert api.post(described["components"]["schemas"]["PostedArticle"]["examples"][0]).json["keyphrases"]
