"""Filters, pages, suggestions and events."""

from datetime import UTC, datetime, timedelta

import pytest

from ingest.errors import UsageError
from schema.search.articles import find, find_all
from schema.search.events import articles_of, event, find_events
from schema.search.selection import Search
from schema.search.suggestions import suggestions
from tests.stock import label, store
from worker.coordinator.grouping import group_all


def ago(days):
    return datetime.now(UTC) - timedelta(days)


def ids(page):
    return [row["id"] for row in page.rows]


@pytest.mark.parametrize("query", ["", "ferry"])
def test_each_filter_with_and_without_a_query(db, report, query):
    new = store(db, "ferry", "strike", source="nrk.no", days_ago=1)
    old = store(db, "ferry", source="Daily Ferry", language="nb", days_ago=9, duplicate_of=new)
    undated = store(db, "ferry", published_at=None)
    label(db, old, "topic", "Travel", "work")
    answers = [
        ({}, [new, old, undated]),
        ({"language": "nb"}, [old]),
        ({"source": "daily ferry"}, [old]),
        ({"since": ago(2)}, [new]),
        ({"until": ago(2)}, [old]),
        ({"label": "travel"}, [old]),
        ({"label": "topic:Travel"}, [old]),
        ({"label": "work"}, []),
        ({"key": "strike"}, [new]),
        ({"copies": False}, [new, undated]),
        ({"source": "nrk.no", "until": ago(2)}, []),
    ]
    for filters, wanted in answers:
        page = find(report, Search(query, **filters), "newest")
        assert (ids(page), page.total) == (wanted, len(wanted)), filters


@pytest.mark.parametrize("order", ["best", "newest"])
def test_a_cursor_repeats_and_skips_nothing_while_articles_arrive(db, report, order):
    for n in range(7):
        at = [ago(3).date().isoformat(), None, "1890-01-01"][n % 3]
        store(db, "ferry", title="Ferry" * (n % 2), published_at=at)
    whole = ids(find(report, Search("ferry"), order))
    assert ids(find(report, Search("ferry"), order, limit=2, offset=3)) == whole[3:5]
    seen, cursor = [], ""
    while cursor is not None:
        page = find(report, Search("ferry"), order, limit=2, cursor=cursor)
        seen, cursor = seen + ids(page), page.next_cursor
        store(db, "ferry", title="Ferry")
    assert seen == whole


@pytest.mark.parametrize("limit", [None, 3])
@pytest.mark.parametrize("order", ["best", "newest"])
def test_all_matches_come_as_one_large_page_has_them(db, report, order, limit):
    for n in range(5):
        store(db, "ferry", title="Ferry" * (n % 2), days_ago=n % 3)
    pages = list(find_all(report, Search("ferry"), order, limit, page_size=2))
    assert [row for page in pages for row in page.rows] == find(report, Search("ferry"), order, limit or 5).rows
    assert {page.total for page in pages} == {5} and len(pages) > 1


@pytest.mark.parametrize("query", ["ferries", "-strike", '"ferry strike"', "fer* -tunnel", "ferry or tunnel"])
def test_among_few_or_many_articles_the_same_match_as_among_all(db, query):
    bodies = ["ferry strike", "strike on the ferry", "tunnel", "ferry tunnel"]
    stored = [store(db, body=body, language=language) for body in bodies for language in ("en", "nb")]

    def matches(among):
        asked = "SELECT article_id FROM newsrake_data.search_matches(%s, NULL, among => %s::bigint[]) ORDER BY 1"
        return [article_id for (article_id,) in db.execute(asked, [query, among])]

    wanted = [article_id for article_id in matches(None) if article_id != stored[-1]]
    assert wanted and matches(stored[:-1]) == wanted == matches([*stored[:-1], *range(-500, 0)])


def test_bad_input_is_refused_in_words(report):
    for cursor in ("1", "a_b_c", "1_2_" + "9" * 19):
        with pytest.raises(UsageError, match="cursor"):
            find(report, Search("ferry"), cursor=cursor)
    for query, cause in [("x" * 301, "300 characters"), ("a\0", "NUL"), ("\udcff", "UTF-8")]:
        with pytest.raises(UsageError, match=cause):
            Search(query)


def test_suggestions_match_any_word_of_a_tag_and_the_commonest_come_first(db, report):
    store(db, "Elon Musk", "muscle", "drum museum")
    store(db, "Elon Musk", "Jonas Gahr Støre", language="nb")
    store(db, body="mustard")

    def tags(typed, language=""):
        return [row["tag"] for row in suggestions(report, typed, language)]

    assert tags("MUS") == ["Elon Musk", "muscle", "drum museum"]
    assert tags("mus el") == tags("mus", "nb") == ["Elon Musk"]
    assert tags("gahr") == tags("Stø") == ["Jonas Gahr Støre"]
    assert tags("usk") == tags("") == tags("%") == []


def test_events_by_breadth_and_by_their_articles(db, engine, report):
    flood, opera = ["flood", "Saltwick", "barrier", "harbour", "pier"], ["opera", "tenor", "premiere", "stage", "choir"]
    floods = [store(db, *flood, source=f"{n}.example", days_ago=0.5 - n / 10) for n in range(3)]
    store(db, *opera, source="0.example", days_ago=0.1)
    store(db, "budsjett", language="nb", days_ago=9)
    group_all(engine)

    def sizes(search, **options):
        return [row["articles"] for row in find_events(report, search, **options).rows]

    assert sizes(Search()) == [3, 1, 1]
    assert sizes(Search(since=ago(1)), order="newest") == [1, 3]
    assert sizes(Search(), least_articles=2) == sizes(Search("floods")) == sizes(Search(source="2.example")) == [3]
    assert sizes(Search(since=ago(0.45), until=ago(0.44))) == [3]
    assert sizes(Search(language="no")) == sizes(Search("tenor", "en", since=ago(1))) == [1]
    first = find_events(report, Search(), limit=1)
    assert (first.total, sizes(Search(), cursor=first.next_cursor)) == (3, [1, 1])
    assert event(report, first.rows[0]["id"]) == first.rows[0] and event(report, 99) is None
    assert [row["id"] for row in articles_of(report, first.rows[0]["id"])] == floods
