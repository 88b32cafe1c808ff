import pytest

from ingest.analysis import Knowledge, analyse
from ingest.article.model import Article
from ingest.keyphrases.extractor import Extractor
from ingest.keyphrases.options import KeyphraseOptions
from ingest.stoplist.corpus import Corpus
from tests.newsroom import articles, counted


def terms(title, body, corpus=None, **options):
    extractor = Extractor(KeyphraseOptions(method="rake", **options))
    return dict(analyse(Article(title, "", body, "en"), extractor, Knowledge(corpus)).terms)


def test_with_no_corpus_the_title_and_repetition_decide():
    found = terms("Ferries", "A wind farm is by the harbour. In 2024 the wind farms were on a calm sea.")
    assert next(iter(found)) == "ferri"
    assert set(found) == {"ferri", "wind", "farm", "wind farm", "harbour", "calm", "sea"}


def test_a_hundred_terms_best_first_with_weights_of_unit_length():
    weights = list(terms("", ", ".join(f"word{number}x" for number in range(150))).values())
    assert len(weights) == 100
    assert weights == sorted(weights, reverse=True)
    assert sum(weight**2 for weight in weights) == pytest.approx(1, abs=1e-3)


def test_a_word_that_is_often_repeated_does_not_drown_the_rest():
    found = terms("", "calm, " * 100 + "ferry, " * 25 + "harbour")
    assert found["ferri"] == pytest.approx(5 * found["harbour"], rel=0.05)


def test_a_hundred_articles_lift_shared_subjects_over_filler_and_rare_words():
    body = "A zeppelin was recently at the stadium."
    assert list(terms("", body)) == ["zeppelin", "recent", "stadium"]
    found = terms("", body, Corpus.from_counts(counted(articles(100))))
    assert found["stadium"] > 2 * max(found["zeppelin"], found["recent"])


def test_a_phrase_that_the_corpus_knows_need_not_be_repeated():
    corpus = Corpus.from_counts(counted([Article("", "", "The interest rate is up.", "en")] * 5))
    found = terms("", "Interest rates are on a calm sea.", corpus)
    assert "interest rate" in found and "calm sea" not in found


def test_keyphrase_options_leave_terms_alone():
    assert terms("Ferries", "Wind farms.") == terms("Ferries", "Wind farms.", stem=False, weights=(0, 0, 1), top=1)


def test_stopwords_alone_give_none():
    assert terms("", "It is, and it was in 2024.") == {}
