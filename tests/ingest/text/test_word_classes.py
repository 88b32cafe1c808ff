import pytest

from ingest.text.word_classes import CLASSES, WordClasses


@pytest.mark.parametrize(
    ("word", "letter"), [("découvrir", "V"), ("prendre", "V"), ("augmenter", "V"), ("avenir", "N"), ("salaire", "N")]
)
def test_french_infinitives_are_told_from_nouns(word, letter):
    assert WordClasses("fr").quarters(word)[CLASSES.index(letter)] == 4
