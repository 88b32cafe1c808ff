import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from py3langid.langid import MODEL_FILE, RAW_FLOOR, LanguageIdentifier

from ingest.text.language_model import log_likelihoods

PIECES = [
    "the ferry ",
    "FERJA ER INNSTILT",
    "мост закрыт",
    "港口关闭",
    "ถนนปิด",
    "e\u0301te\u0301 ",
    "\0",
    "\ud800",
    "12",
]


@pytest.fixture(scope="module")
def original():
    return LanguageIdentifier.from_model_file(MODEL_FILE)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=12), max_size=12).map("".join))
@example(text="")
def test_the_table_gives_the_scores_of_the_model_that_it_is_derived_from(original, text):
    expected = {label: 0 if score == RAW_FLOOR else score for label, score in original.rank(text)}
    scores = log_likelihoods(text)
    assert scores == pytest.approx(expected, rel=1e-5, abs=1e-4)
    assert list(scores.values()) == sorted(scores.values(), reverse=True)
