from importlib.util import find_spec

import pytest

from ingest.analysis import analyse
from ingest.article.model import Article
from ingest.errors import UsageError
from ingest.keyphrases.extractor import Extractor
from ingest.keyphrases.options import KeyphraseOptions
from ingest.keyphrases.tagger import pipeline, tagged
from ingest.keyphrases.tags import subject
from ingest.text.document import Document

TAGGER = "en_core_web_sm"
needs_pipeline = pytest.mark.skipif(not find_spec(TAGGER), reason=f"the spaCy pipeline {TAGGER} is not installed")


def phrases(body, language="en", **options):
    extractor = Extractor(KeyphraseOptions(method="rake", **options))
    return {found.phrase for found in analyse(Article("", "", body, language), extractor).keyphrases}


@needs_pipeline
def test_a_tagger_tells_a_verb_from_a_noun_by_its_context():
    text = "They will book a room for the vice-president."
    assert phrases(text, nouns_only=True) == {"book", "room", "vice-president"}
    assert phrases(text, nouns_only=True, tagger=TAGGER) == {"room", "vice-president"}


@needs_pipeline
def test_a_tagger_finds_a_name_that_opens_a_sentence():
    assert phrases("London is a city.", proper_nouns=False, tagger=TAGGER) == {"city"}


@needs_pipeline
def test_other_languages_keep_the_word_bank():
    assert phrases("Han kjøpte en sykkel.", "nb", nouns_only=True, tagger=TAGGER) == {"sykkel"}


@needs_pipeline
def test_the_pipeline_keeps_no_words():
    before = len(pipeline(TAGGER).vocab.strings)
    phrases("The zorblaxian quuxifier is here.", nouns_only=True, tagger=TAGGER)
    assert len(pipeline(TAGGER).vocab.strings) == before


@pytest.mark.parametrize(("name", "why"), [("no_such_pipeline", "not an installed"), ("json", "not an installed")])
def test_a_missing_pipeline_is_named(name, why):
    with pytest.raises(UsageError, match=f"{name}.*{why}"):
        phrases("A pier.", tagger=name)


def test_a_pipeline_that_does_not_tag_is_refused():
    with pytest.raises(UsageError, match="parts of speech"):
        pipeline("blank:en")


def test_a_pipeline_supplies_names_kinds_and_lemmas(tmp_path):
    import spacy

    nlp = spacy.blank("en")
    nlp.add_pipe("attribute_ruler").add([[{"LOWER": "kine"}]], {"POS": "NOUN", "LEMMA": "cow"})
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "ORG", "pattern": "London"}])
    nlp.to_disk(tmp_path)
    document = tagged(Document(Article("", "", "The kine left London.", "en")), str(tmp_path))
    assert [subject(document, at, at + 1)[1:] for at in (1, 3)] == [("cow", "concept"), ("London", "organisation")]
