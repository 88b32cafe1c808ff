import pytest

from ingest.article.model import Article
from ingest.text.document import Document
from ingest.text.language import language
from ingest.text.memo import Allowance, Memo
from ingest.text.stopwords import CONTENT, Stopwords, standard_stopwords
from ingest.text.word_classes import CLASSES


def content(text, code="en", stopwords=None):
    document = Document(Article("", "", text, code))
    marks = (stopwords or standard_stopwords(document.language)).mark(document)
    return " ".join(document.written(at, at + 1) for at in (marks == CONTENT).nonzero()[0])


@pytest.mark.parametrize("code", ["und", "zz", "", "../en", "å"])
def test_an_unknown_language_has_no_list_and_no_stemmer(code):
    assert not language(code).standard
    assert language(code).stem("farms") == "farms"


def test_nynorsk_has_its_own_stopwords():
    assert content("Eg veit ikkje kva kommunen seier om brua på måndag", "nn") == "kommunen brua"


def test_calendar_and_reporting_words_numbers_and_addresses_are_no_content():
    assert content("Hill said Tuesday 2024 https://example.com/a/b desk@example.com " + "x" * 60) == "Hill"


def test_an_acronym_is_not_the_stopword_it_spells():
    assert content("The WHO told us that the US is NOT AT ALL ready") == "WHO US ready"


def test_a_learnt_word_never_breaks_a_name():
    stopwords = Stopwords(["a", "in"], learnt=["new"])
    assert content("New York opens a new pier in New Zealand", stopwords=stopwords) == "New York opens pier New Zealand"


@pytest.mark.parametrize(
    ("code", "word", "expected"),
    [
        ("en", "government", "N"),
        ("en", "announced", "V"),
        ("en", "flood-resistant", "A"),
        ("nb", "regjeringen", "N"),
        ("nb", "elsparkesykkelforbudet", "N"),
        ("nn", "vakre", "A"),
        ("nn", "kjem", "V"),
        ("fr", "rapidement", "O"),
        ("pt", "chegaram", "V"),
    ],
)
def test_word_classes(code, word, expected):
    assert language(code).classes.quarters(word)[CLASSES.index(expected)] == 4


def test_a_memo_is_bounded():
    memo = Memo(len, Allowance(10))
    assert [memo["x" * size] for size in range(200)] == list(range(200))
    assert len(memo) <= 10
    assert max(map(len, memo)) < 100


@pytest.mark.parametrize("mark", "'’‘´`ʼ")
def test_whatever_is_typed_for_an_apostrophe_is_one(mark):
    assert content("The coach_s plan wasn_t ready and we_ll wait".replace("_", mark)) == "coach plan ready wait"


@pytest.mark.parametrize(
    ("code", "text", "expected"),
    [
        ("nb", "Skolen får bl.a. lærere, dvs. ca. 3 mrd. kroner iht. planen", "Skolen lærere planen"),
        ("de", "Firmen, z.B. Banken, zahlen ggf. 3 Mio. Euro", "Firmen Banken zahlen Euro"),
        ("sv", "Djur, t.ex. katter m.fl. sover", "Djur katter sover"),
        ("en", "The U.S. mill is at vg.no.", "U.S. mill vg.no"),
    ],
)
def test_abbreviations_are_no_content(code, text, expected):
    assert content(text, code) == expected
