import pytest

from ingest.analysis import analyse
from ingest.article.model import Article
from ingest.keyphrases.extractor import Extractor
from ingest.keyphrases.options import KeyphraseOptions

TEXTRANK = Extractor(KeyphraseOptions(method="textrank"))


def scores(body):
    return {found.phrase: found.score for found in analyse(Article("", "", body, "en"), TEXTRANK).keyphrases}


def test_the_hub_of_a_star_has_the_rank_that_the_formula_gives():
    # hub = 0.15 + 0.85 * 2 * leaf and leaf = 0.15 + 0.85 * hub / 2
    assert scores("harbour tunnel, harbour canal") == {"harbour": pytest.approx(0.405 / 0.2775, abs=1e-3)}


def test_neighbouring_keywords_merge_and_verbs_take_no_part():
    found = scores("harbour tunnel, harbour canal, railway tunnel, tunnel entrance, harbour master arrived")
    assert list(found) == ["harbour tunnel", "harbour", "tunnel"]
    assert found["harbour tunnel"] == pytest.approx(found["harbour"] + found["tunnel"])


def test_a_keyword_brings_the_rest_of_its_name():
    assert list(scores("It is by Ada Marie Quill.")) == ["Ada Marie Quill"]
