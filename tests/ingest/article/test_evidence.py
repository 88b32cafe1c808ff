import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.article.evidence import Degree, doubt_about
from ingest.article.model import Article
from ingest.feeds.entry import Entry
from ingest.web.page import Page

PAGE = Page(b"", "https://example.com/n/41")
BRIEFS = [
    ("nb", "Ferjene innstilt etter stormen", "Stormen stenger ferja", "Alle ferjer er innstilt etter storm i natt."),
    ("ru", "Мост закрыли после аварии", "Авария на мосту", "После аварии мост закрыт для движения до утра."),
    ("zh", "台风导致港口关闭", "港口因台风关闭", "受台风影响，港口今天上午关闭，所有渡轮停航。"),
    ("ko", "도서관이 다시 문을 열었다", "도서관 재개관", "시립 도서관은 공사를 마치고 오늘 다시 문을 열었다."),
    ("th", "น้ำท่วมปิดถนนสายหลัก", "ถนนปิด", "เจ้าหน้าที่ปิดถนนสายหลักหลังเกิดน้ำท่วมเมื่อคืนนี้"),
]


@pytest.mark.parametrize(("language", "announced", "title", "body"), BRIEFS)
def test_a_brief_under_another_title_bears_out_its_entry_and_no_other(language, announced, title, body):
    brief = Article(title, "", body, language)
    assert doubt_about(brief, PAGE, Entry(PAGE.url, announced), None) is None
    for _, other, *_ in BRIEFS:
        if other != announced:
            assert doubt_about(brief, PAGE, Entry(PAGE.url, other), None).degree is Degree.CERTAIN


def test_the_address_speaks_for_a_page_whose_entry_has_no_title():
    brief = Article("Pier shuts", "", "The pier is shut after the storm.", "en")
    assert doubt_about(brief, Page(b"", "https://example.com/storm-shuts-pier.html"), None, None) is None
    assert doubt_about(brief, PAGE, None, None).degree is Degree.OPEN


def test_a_page_with_a_date_of_its_own_is_not_refused_on_its_entrys_word_alone():
    brief = Article("Pier shuts", "", "The pier is shut after the storm.", "en", dated_itself=True)
    assert doubt_about(brief, PAGE, Entry(PAGE.url, "Seebrücke nach Unwetter gesperrt"), None).degree is Degree.OPEN


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text(max_size=40), st.text(min_size=1, max_size=200), st.text(max_size=40))
def test_the_stored_text_is_never_doubted_when_it_comes_again(title, body, announced):
    article = Article(title, "", body, "en")
    assert doubt_about(article, PAGE, Entry(PAGE.url, announced), article) is None


@pytest.mark.parametrize(("language", "_announced", "title", "body"), BRIEFS)
def test_a_stored_notice_does_not_keep_out_a_short_story_for_good(language, _announced, title, body):
    notice = Article("Back soon", "", "Please wait.", "en")
    story = Article(title, "", body, language)
    assert doubt_about(story, PAGE, Entry(PAGE.url, ""), notice).degree is Degree.STRONG
    assert doubt_about(notice, PAGE, Entry(PAGE.url, ""), story).degree is Degree.CERTAIN
