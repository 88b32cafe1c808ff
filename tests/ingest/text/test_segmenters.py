import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.analysis import analyse
from ingest.article.model import Article
from ingest.keyphrases.extractor import Extractor
from ingest.keyphrases.options import KeyphraseOptions
from ingest.text.document import Document


def keyphrases(body, language):
    return analyse(Article("", "", body, language), Extractor(KeyphraseOptions())).keyphrases


def test_korean_nouns_come_once_and_without_their_particles():
    body = "부산에서 병원이 문을 열었다고 밝혔다. 병원은 부산의 환자들을 받는다. 병원에는 의사가 많다고 말했다."
    found = {keyphrase.tag: keyphrase.kind for keyphrase in keyphrases(body, "ko")}
    assert {"병원": "concept", "부산": "place"}.items() <= found.items()
    assert set(found) <= {"병원", "부산", "환자", "의사"}


@pytest.mark.parametrize(
    ("language", "body", "tag"),
    [
        ("zh", "上海开通了新的地铁。市民说地铁很方便，地铁的票价也不高。", "地铁"),
        ("zh", "台北的醫院今天開幕。市民說醫院很方便，醫院的醫生也不少。", "醫院"),
        ("th", "โรงเรียนเปิดแล้ว ครูบอกว่าโรงเรียนมีสนามกีฬา ผู้ปกครองชอบโรงเรียนนี้", "โรงเรียน"),
    ],
)
def test_unspaced_scripts_get_keyphrases(language, body, tag):
    assert tag in [keyphrase.tag for keyphrase in keyphrases(body, language)[:3]]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text() | st.text("도서관은 图书館的โรงเรียนa1.😀\n\t\0\ud800"), st.sampled_from(["ko", "zh", "th"]))
def test_words_are_in_order_and_hold_every_letter(text, language):
    found = Document(Article("", "", text, language))
    assert (found.start < found.end).all()
    assert (found.end[:-1] <= found.start[1:]).all()
    letters = sum(map(str.isalpha, "".join(found.written(at, at + 1) for at in range(len(found)))))
    assert letters == sum(map(str.isalpha, text))
    assert len(found.roles) == len(found) == len(found.proper)


def test_a_long_text_is_read_to_its_end():
    found = Document(Article("", "", "病院" * 3_000 + "。最后是图书馆", "zh"))
    assert found.written(len(found) - 1, len(found)) == "图书馆"
