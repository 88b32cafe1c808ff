import pytest

from ingest.events.matching import choose
from ingest.events.profile import combined, profile_of

FLOOD = "flood saltwick barrier surge harbour evacuate pier tide wall ferry"
FLOOD_AGAIN = "flood saltwick barrier surge harbour insurer claim cellar pump mayor"
FLOOD_ASIDE = "flood saltwick school bus exam teacher pupil hall term lesson"
BUDGET = "budget tax minister deficit vote coalition pension growth loan bank"


def text(words, day=100, source=None, language="en"):
    return profile_of(language, source, words.split(), [1.0] * len(words.split()), day)


def match(home, away):
    return text(f"goal league keeper {home} {away} {home}-coach {away}-coach {home}-park {home}-{away} {away}-fans")


def test_the_likest_event_is_chosen_and_an_unlike_article_opens_one():
    events = {1: text(BUDGET), 2: text(FLOOD_ASIDE), 3: text(FLOOD)}
    assert choose(text(FLOOD_AGAIN), events) == 3
    assert choose(text("opera tenor premiere stage"), events) is None
    assert choose(text(FLOOD), {}) is None


@pytest.mark.parametrize("day", [90, 110, None])
def test_far_from_an_events_date_only_a_close_likeness_joins(day):
    events = {1: text(FLOOD)}
    assert choose(text(FLOOD_ASIDE), events) == 1
    assert choose(text(FLOOD_ASIDE, day), events) is None
    assert choose(text(FLOOD_AGAIN, day), events) == 1


def test_of_two_like_events_the_nearer_in_time_is_chosen():
    assert choose(text(FLOOD_AGAIN, 465), {1: text(FLOOD, 100), 2: text(FLOOD, 464)}) == 2


def test_one_publishers_series_is_not_one_event():
    draw = "lottery numbers jackpot winner draw"
    last_week = {1: text(draw, 100, "a.example")}
    assert choose(text(draw, 107, "a.example"), last_week) is None
    assert choose(text(draw, 101, "a.example"), last_week) == 1


def test_sharing_a_subject_with_many_events_is_not_reporting_one():
    others = {n: match(f"home{n}", f"away{n}") for n in range(5)}
    assert choose(match("rovers", "united"), others) is None
    assert choose(match("rovers", "united"), others | {9: match("united", "rovers")}) == 9


def test_a_story_that_has_come_apart_still_takes_articles():
    assert choose(text(FLOOD_AGAIN), {n: text(FLOOD) for n in range(6)}) is not None


def test_a_vague_event_draws_no_more_than_its_stories_would():
    subject = combined([text("war " + " ".join(f"{n}-{k}" for k in range(9))) for n in range(30)])
    assert choose(text("war a b c d e f g h i"), {1: subject}) is None


def test_only_the_two_forms_of_norwegian_are_grouped_together():
    events = {1: text(FLOOD, language="da"), 2: text(FLOOD_AGAIN, language="nb")}
    assert choose(text(FLOOD, language="nn"), events) == 2
    assert choose(text(FLOOD, language="sv"), events) is None


def test_a_revised_article_stays_unless_it_is_another_story():
    events = {1: combined([text(FLOOD), text(FLOOD_ASIDE)]), 2: text(FLOOD), 3: text(BUDGET)}
    assert choose(text(FLOOD + " update"), events, own=1) == 1
    assert choose(text(BUDGET), events, own=1) == 3
    assert choose(text("opera tenor premiere stage"), events, own=1) is None


def test_a_teaser_that_was_alone_joins_the_event_of_its_full_text():
    assert choose(text(FLOOD), {1: text("flood subscribe read"), 2: text(FLOOD_AGAIN)}, own=1) == 2


def test_an_article_with_no_terms_is_like_nothing():
    assert choose(text(""), {1: text(""), 2: text(FLOOD)}) is None
    assert choose(text(FLOOD), {1: text("")}) is None
    assert choose(text(""), {1: text("")}, own=1) == 1
