import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.analysis import analyse
from ingest.article.model import Article
from ingest.keyphrases.extractor import Extractor
from ingest.keyphrases.options import METHODS, KeyphraseOptions
from ingest.keyphrases.tags import key_of, keys_of, subject
from ingest.text.document import Document
from ingest.text.names.mentions import KINDS


def of(marked, language):
    """Return the subject of the words in square brackets."""
    before, phrase, after = marked.replace("]", "[").split("[")
    document = Document(Article("", "", before + phrase + after, language))
    start = document.section_starts[2] + len(before)
    return subject(document, *map(int, document.start.searchsorted((start, start + len(phrase)))))


@pytest.mark.parametrize(
    ("language", "marked", "tag"),
    [
        ("en", "[Wind farms] are growing.", "wind farm"),
        ("en", "The [costs of living] rose.", "cost of living"),
        ("en", "They defend [human rights] here.", "human rights"),
        ("en", "The [children] left.", "child"),
        ("en", "It hit [Italian farmers] hard.", "Italian farmer"),
        ("nb", "Den [elektriske fergen] går.", "elektrisk ferge"),
        ("nb", "Det [nye sykehuset] åpner.", "nytt sykehus"),
        ("nb", "De [sosiale nettverkene] vokser.", "sosialt nettverk"),
        ("nb", "Hun er på [sosiale medier] nå.", "sosiale medier"),
        ("de", "Die [Energiedichte] steigt.", "Energiedichte"),
        ("en", "Queues grew at the [French border] today.", "French border"),
        ("nb", "Det [offentlige utvalget] møtes.", "offentlig utvalg"),
        ("nb", "Den [største byen] vokser.", "største by"),
        ("nb", "De [kulturelle tilbudene] vokser.", "kulturelt tilbud"),
        ("nb", "En [passasjer] ble skadet.", "passasjer"),
        ("de", "Er floh vor den [Sicherheitskräften] dort.", "Sicherheitskräfte"),
        ("nb", "Vi så [museet] i går.", "museum"),
        ("nb", "Det er [kommunens] ansvar.", "kommune"),
        ("nb", "Han tok [pengene] selv.", "penger"),
        ("nb", "Vi møtte [Oslo-politikerne] der.", "Oslo-politiker"),
        ("nn", "Dei [vidaregåande skulane] veks.", "vidaregåande skule"),
        ("nn", "Vi møtte [styreleiarane] der.", "styreleiar"),
        ("nn", "Den [gamle kyrkja] brann.", "gammal kyrkje"),
        ("nn", "Dei fann den [sakna mannen] der.", "sakna mann"),
        ("nn", "Det [opne møtet] var kort.", "ope møte"),
        ("sv", "Det [nya sjukhuset] öppnar.", "nytt sjukhus"),
        ("sv", "De [elektriska bilarna] säljer.", "elektrisk bil"),
        ("da", "Det [store hospital] åbner.", "stort hospital"),
        ("da", "Vi læser [bøgerne] nu.", "bog"),
        ("de", "Er spricht von der [künstlichen Intelligenz] dort.", "künstliche Intelligenz"),
        ("de", "Der Ausbau des [öffentlichen Nahverkehrs] stockt.", "öffentlicher Nahverkehr"),
        ("de", "Sie liegen in den [städtischen Krankenhäusern] dort.", "städtisches Krankenhaus"),
        ("nl", "De [sociale netwerken] groeien.", "sociaal netwerk"),
        ("nl", "De [elektrische fietsen] zijn duur.", "elektrische fiets"),
        ("fr", "Les [élections régionales] approchent.", "élection régionale"),
        ("fr", "Les [hôpitaux publics] ferment.", "hôpital public"),
        ("fr", "Les [marchés des actions] montent.", "marché des actions"),
        ("fr", "Les [vacances scolaires] commencent.", "vacances scolaires"),
        ("es", "Las [elecciones generales] llegan.", "elección general"),
        ("pt", "Os [hospitais públicos] fecham.", "hospital público"),
        ("it", "Le [scuole pubbliche] chiudono.", "scuola pubblica"),
        ("tr", "Dün [hastanede] kaldı.", "hastane"),
        ("he", "הוא ישב [בממשלה] אתמול", "ממשלה"),
    ],
)
def test_a_concept_takes_its_dictionary_form(language, marked, tag):
    assert of(marked, language)[1:] == (tag, "concept")


@pytest.mark.parametrize(
    ("language", "one", "other"),
    [
        ("en", "We took a [bus] home.", "We took [buses] home."),
        ("en", "They met [Lena Marsh] today.", "They met Lena Marsh today. [President Marsh] smiled."),
        ("en", "He left the [U.S.] for good.", "He left the [US] for good."),
        ("en", "She joined [NATO] last year.", "She joined [Nato] last year."),
        ("nb", "Hun skrev en [bok] i fjor.", "Hun skrev [bøker] i fjor."),
        ("nb", "Det er et [dukketeater] her.", "Vi så [dukketeatret] i går."),
        ("nb", "Han jobber i [NRK] nå.", "Han er [NRKs] reporter."),
        ("nb", "Det er en [elektrisk ferge] her.", "De [elektriske fergene] går."),
        ("de", "Er ist ein [Bürger] der Stadt.", "Er dankt den [Bürgern] der Stadt."),
        ("ru", "Это новая [школа] здесь.", "Нет новой [школы] здесь."),
        ("zh", "他去[图书馆]", "他去[圖書館]"),
    ],
)
def test_one_subject_has_one_key(language, one, other):
    assert of(one, language).key == of(other, language).key


@pytest.mark.parametrize(
    ("language", "one", "other"),
    [
        ("en", "The [hospital] closed.", "The [hospitality] was warm."),
        ("en", "The [university] closed.", "The [universe] is old."),
        ("en", "He shops at [Ikea] often.", "He voted for [Ike] twice."),
        ("en", "He beat [Federer] twice.", "He works at [Federated] now."),
        ("en", "She works at [Apple] now.", "She ate an [apple] today."),
        ("nb", "Han stemte på [Høyre] i år.", "Han svingte til [høyre] i krysset."),
        ("de", "Er ist ein [Bürger] der Stadt.", "Er sieht die [Burg] der Stadt."),
    ],
)
def test_different_subjects_have_different_keys(language, one, other):
    assert of(one, language).key != of(other, language).key


def test_a_text_alone_gets_the_keys_that_it_may_have_in_an_article():
    assert key_of("Wind farms", "en") == "wind farm"
    assert key_of("United States", "en") == "united states"
    assert set(keys_of("Høyre", "nb")) == {"Høyre", "høyre"}
    assert keys_of("høyre", "nb") == ("høyre",)
    assert keys_of(" – ", "en") == ()


@pytest.mark.parametrize("method", METHODS)
def test_every_method_gives_tags_and_kinds(method):
    body = "Kari Haugen er i Bergen. Hun er på fergene. Haugen er på fergene til Bergen."
    found = analyse(Article("", "", body, "nb"), Extractor(KeyphraseOptions(method=method))).keyphrases
    right = {"Kari Haugen": "person", "Bergen": "place", "ferge": "concept"}
    assert found
    assert {(keyphrase.tag, keyphrase.kind) for keyphrase in found} <= right.items()


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.text(min_size=1) | st.text("aAeEsStİß -.'´\u00ad1(", min_size=1),
    st.sampled_from(["en", "nb", "sv", "de", "nl", "fr", "tr", "he", "und"]),
)
def test_any_words_have_a_tag_a_key_and_a_kind(text, language):
    document = Document(Article("", "", text, language))
    for first in range(len(document)):
        key, tag, kind = subject(document, first, min(first + 2, len(document)))
        assert key
        assert tag
        assert kind in KINDS
