import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.labels.training.tidying import Written, tidy

OTHERS = [Written(["Weather"], "other.example"), Written(["Travel"], "other.example")]


def tidied(*articles, origin="categories", source="paper.example", renames=None):
    found = tidy([*(Written(labels, source) for labels in articles), *OTHERS], origin, renames or {})
    return found.labels[: len(articles)], {label: reason for label, _, reason in found.left_out}


def test_spellings_fold_into_the_commonest():
    labels, _ = tidied(["SCI-TECH"], ["Sci Tech", "sci_tech"], ["Sci Tech"], ["ØKONOMI."], ["Økonomi"], ["Økonomi"])
    assert labels == [("Sci Tech",)] * 3 + [("Økonomi",)] * 3


@pytest.mark.parametrize(
    "path", ["Sport/Football", "/Sport/", "News > Sport > Golf", "Home » Sport", "Nyheter|Sport", "Paper / Sport"]
)
def test_a_path_stands_for_its_first_step_that_says_something(path):
    assert tidied([path])[0] == [("Sport",)]


def test_a_step_that_all_paths_share_is_passed_over():
    found = tidy([Written([f"Sport/{game}"], "") for game in ("Golf", "Chess") * 3], "section", {})
    assert set(found.labels) == {("Golf",), ("Chess",)}


def test_the_larger_of_two_classes_stays_however_large():
    found = tidy([Written(["Ham"], "")] * 99 + [Written(["Spam"], "")], "categories", {})
    assert set(found.labels) == {("Ham",), ("Spam",)}


def test_tags_and_dates_are_no_paths():
    assert tidied(["AC/DC"], origin="tags")[0] == [("AC/DC",)]
    assert tidied(["9/11"])[0] == [("9/11",)]


def test_labels_that_say_nothing_are_left_out_and_listed():
    labels, left_out = tidied(["News", "Sport"], ["Siste nytt"], ["N/A"], ["--"], ["Actualités"])
    assert labels == [("Sport",), (), (), (), ()]
    assert left_out == dict.fromkeys(["News", "Siste nytt", "N/A", "--", "Actualités"], "says nothing")


@pytest.mark.parametrize(
    ("source", "label"),
    [
        ("saltwickgazette.example", "The Saltwick Gazette"),
        ("gazette.co.uk", "Saltwick Gazette"),
        ("sport.fjordposten.no", "Fjordposten.no"),
        ("fjordposten.no", "fjordposten.no"),
        ("ft.example", "Fjord Tidende"),
        ("swtimes.example", "Salt Wick Times"),
        ("The Daily Planet", "DAILY PLANET"),
    ],
)
def test_a_sites_name_is_left_out(source, label):
    assert tidied([label, "Sport"], [label, "Arts"], source=source) == (
        [("Sport",), ("Arts",)],
        {label: "the site's name"},
    )


def test_a_subject_that_a_site_is_named_after_stays():
    assert tidied(["Weather"], source="weather.example")[0] == [("Weather",)]
    assert tidied(["Sport"], source="sport.paper.example")[0] == [("Sport",)]


def test_a_users_own_labels_are_only_folded():
    assert tidied(["news"], ["News"], ["news"], ["a/b"], origin="file") == ([("news",)] * 3 + [("a/b",)], {})


def test_the_map_renames_merges_drops_and_rescues():
    renames = {"fotball": "Sport", "sport > chess": "Games", "Ads": "", "News": "General", "Absent": "x"}
    given = [["Fotball", "SPORT"], ["Sport/Chess"], ["Sport/Golf"], ["Ads/Cars"], ["news"], ["News/Fotball"]]
    labels, left_out = tidied(*given, renames=renames)
    assert labels == [("Sport",), ("Games",), ("Sport",), (), ("General",), ("Sport",)]
    assert left_out == {"Ads": "dropped by the map"}
    assert tidy([Written(own, "") for own in given], "categories", renames).unused_renames == ["Absent"]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.lists(st.text("aAbB /->", min_size=1, max_size=5), max_size=3), min_size=1, max_size=6))
def test_letter_case_never_matters_and_no_label_is_blank_or_repeated(articles):
    labels, _ = tidied(*articles)
    shouted, _ = tidied(*([label.upper() for label in own] for own in articles))
    assert [len(own) for own in labels] == [len(own) for own in shouted]
    assert all(len({label.lower() for label in own if label.strip()}) == len(own) for own in labels)
