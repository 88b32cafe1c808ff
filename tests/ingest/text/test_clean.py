from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.text.clean import clean, clean_line, one_line


def test_controls_go_and_paragraphs_stay():
    assert clean("Pi\x00er\x0bvote\ud800\n\nCafé\x1b\tx") == "Pier vote\n\nCafé\tx"


def test_text_is_the_same_however_it_was_saved():
    assert clean("\x1b[32mMa\u030asfjord\x92s\x1b[0m") == "Måsfjord’s"


def test_a_line_has_single_spaces():
    assert clean_line(" Pier \x00 \n\xa0vote\ufeff ") == "Pier vote"


@settings(derandomize=True, max_examples=100)
@given(st.text(st.characters(exclude_categories=[])))
def test_clean_text_can_be_stored(text):
    assert b"\0" not in clean(text).encode()
    assert clean(clean(text)) == clean(text)
    assert clean_line(clean_line(text)) == clean_line(text)


@given(st.text("ae\u0301 \t\n\xa0\x85\u2003\u2028\u3000\0"))
@settings(derandomize=True)
def test_the_short_cuts_change_nothing(text):
    assert one_line(text) == " ".join(text.split())
    assert clean_line(text) == " ".join(clean(text).split())
