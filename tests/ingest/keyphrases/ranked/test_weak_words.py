import pytest

from ingest.article.model import Article
from ingest.keyphrases.extractor import Extractor
from ingest.keyphrases.options import KeyphraseOptions
from ingest.keyphrases.ranked.weak_words import weakness
from ingest.text.document import Document


def weakness_by_phrase(body, language):
    document, extractor = Document(Article("", "", body, language)), Extractor(KeyphraseOptions())
    candidates = extractor.ranking(document, None, extractor.mark(document, None)).proposed
    phrases = map(document.written, candidates.first, candidates.first + candidates.length, strict=True)
    return dict(zip(phrases, weakness(candidates), strict=True))


@pytest.mark.parametrize(
    ("language", "text", "weak", "sound"),
    [
        ("en", "A huge wildfire met a chemical spill.", "huge wildfire", "chemical spill"),
        ("en", "We sell big data. Big data pays, and big data is a big headache.", "big headache", "big data"),
        ("en", "The ferry came in sixth, after a storm surge.", "sixth", "storm surge"),
        ("nb", "Fergen kom inn som femte, etter en stormflo.", "femte", "stormflo"),
        ("en", "She flew from Lagos, Nigeria. She lives in Accra.", "Lagos", "Accra"),
        ("en", "He works in Kenya's Kisumu now. He left Oslo.", "Kisumu", "Oslo"),
        ("nb", "Hun så en strålende konsert og en elektrisk ferge.", "strålende konsert", "elektrisk ferge"),
        ("nb", "Det skjedde i forkant av streiken.", "forkant", "streiken"),
        ("nb", "Hun så byens rådhus og en elektrisk ferge.", "byens rådhus", "elektrisk ferge"),
        ("nn", "Han bur i nærleiken av sjukehuset.", "nærleiken", "sjukehuset"),
        ("nn", "Ordet har ein t og ein vokal.", "t", "vokal"),
        ("de", "Er sah die nächste Hitzewelle und die künstliche Intelligenz.", "nächste Hitzewelle", "Hitzewelle"),
        ("de", "Die Norweger feiern das Skispringen.", "Norweger", "Skispringen"),
        ("de", "Die Ursache ist eine Hitzewelle.", "Ursache", "Hitzewelle"),
        ("de", "Am Dienstagnachmittag fiel ein Meteorit.", "Dienstagnachmittag", "Meteorit"),
        ("fr", "Un accouchement tragique dans un désert médical.", "accouchement tragique", "désert médical"),
        ("fr", "La publication parle de la censure.", "publication", "censure"),
    ],
)
def test_what_an_editor_would_strike_is_weak(language, text, weak, sound):
    found = weakness_by_phrase(text, language)
    assert found[weak] > 0 == found[sound]
