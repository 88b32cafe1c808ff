"""The language of a text, and the many ways of naming a language."""

import math
import re
from functools import cache
from typing import Any

SAMPLE_CHARS = 600
GLANCE_CHARS = 120
# Leads in log-likelihood, over the square root of the sample's bytes. A hint stands unless another language leads it
# by HINT_MARGIN; with no hint, the best language must lead the tenth best by GUESS_MARGIN.
HINT_MARGIN = 3.0
GUESS_MARGIN = 1.75
# A glance at a long text is enough if the best language leads the second by this much.
GLANCE_MARGIN = 2.0
# The model holds all its languages equally likely, and so takes terse English for Nigerian Pidgin or Volapük.
PRIOR = 1.5

_NAMES = {
    "af": "afr afrikaans",
    "ar": "ara arb ary arz arabic العربية",
    "bg": "bul bulgarian български",
    "bn": "ben bengali bangla",
    "bs": "bos bosnian bosanski",
    "ca": "cat catalan català",
    "cs": "ces cze cz czech čeština",
    "cy": "cym wel welsh cymraeg",
    "da": "dan dk danish dansk",
    "de": "deu ger german deutsch",
    "el": "ell gre gr greek ελληνικά",
    "en": "eng english",
    "es": "spa spanish español espanol castellano",
    "et": "est estonian eesti",
    "eu": "eus baq basque euskara",
    "fa": "fas per persian farsi فارسی",
    "fi": "fin finnish suomi",
    "fr": "fra fre french français francais",
    "ga": "gle irish gaeilge",
    "he": "heb iw hebrew עברית",
    "hi": "hin hindi हिन्दी",
    "hr": "hrv croatian hrvatski",
    "hu": "hun hungarian magyar",
    "id": "ind in indonesian",
    "is": "isl ice icelandic íslenska",
    "it": "ita italian italiano",
    "ja": "jpn jp japanese 日本語",
    "ko": "kor korean 한국어",
    "lt": "lit lithuanian lietuvių",
    "lv": "lav latvian latviešu",
    "ms": "msa may malay melayu",
    "nb": "no nor nob norwegian norsk bokmål bokmal bokmaal",
    "nl": "nld dut dutch flemish nederlands",
    "nn": "nno nynorsk",
    "pl": "pol polish polski",
    "pt": "por portuguese português portugues",
    "ro": "ron rum mo romanian română",
    "ru": "rus russian русский",
    "se": "sme",
    "sk": "slk slo slovak slovenčina",
    "sl": "slv slovenian slovene slovenščina",
    "sq": "sqi alb albanian shqip",
    "sr": "srp serbian srpski српски",
    "sv": "swe swedish svenska",
    "sw": "swa swahili kiswahili",
    "ta": "tam tamil",
    "th": "tha thai ไทย",
    "tl": "tgl fil tagalog filipino",
    "tr": "tur turkish türkçe",
    "uk": "ukr ua ukrainian українська",
    "ur": "urd urdu",
    "vi": "vie vietnamese",
    "xh": "xho xhosa isixhosa",
    "yi": "yid ji yiddish",
    "zh": "zho chi cmn cn wuu yue chinese mandarin 中文",
    "zu": "zul zulu isizulu",
}
_OTHER_CODES = """aa ab ae ak am an as av ay az ba be bi bm bo br ce ch co cr cu cv dv dz ee eo ff fj fo fy gd gl gn gu
    gv ha ho ht hy hz ia ie ig ii ik io iu jv ka kg ki kj kk kl km kn kr ks ku kv kw ky la lb lg li ln lo lu mg mh mi mk
    ml mn mr mt my na nd ne ng nr nv ny oc oj om or os pa pi ps qu rm rn rw sa sc sd sg si sm sn so ss st su te tg ti tk
    tn to ts tt tw ty ug uz ve vo wa wo yo za ast ceb ckb fur gsw haw hsb kab nds nso pap pcm sco sma smj"""
_CODES = {code: code for code in _OTHER_CODES.split()} | {
    name: code for code, names in _NAMES.items() for name in [code, *names.split()]
}


def _words(words: str) -> frozenset[str]:
    return frozenset(words.split())


# Words that are frequent in one language and rare in its neighbours.
_TELLTALES = {
    "en": _words("the and that with from this which have has been were their they would its are said of"),
    "de": _words("und nicht das ist mit von sich auf für auch eine einen wird werden nach zu im bei dass dem sind"),
    "fr": _words("les des est dans pour une sur pas qui avec au aux du et ont cette été sont ses leur à"),
    "nb": _words("å av ikkje etter ble seg opp ut blir hadde mot frå gjennom sier noe inn vært"),
}
# Only forms that the other written standard does not allow.
_BOKMAL = _words(
    """ikke jeg en et fra hun hva hvem hvor hvordan hvorfor hver hvis noe noen mye bare være vært ble blitt sier
    mener kommer gjør flere mer selv uten siden dem deres hennes disse mens sammen tidligere fortsatt ham dere
    hele uke uken annet annen ønsker forteller skriver viser høyere videre ifølge fikk gikk norge"""
)
_NYNORSK = _words(
    """ikkje eg ein eit frå ho kva kven korleis kvifor kvar noko nokon nokre mykje berre vere vera vore vart vert
    seier meiner kjem gjer fleire meir sjølv utan sidan dei deira hennar desse medan saman tidlegare framleis
    heile veke anna ønskjer fortel skriv høgare vidare ifølgje fekk gjekk noreg då hjå difor"""
)
_WORD = re.compile(r"[^\W\d_]+")


def normalise_language(tag: str) -> str:
    """The ISO 639 code that a tag, locale or name stands for, or "". Plain Norwegian is taken as Bokmål."""
    parts = re.split(r"[-_\s,;.()]+", tag[:80].strip().lower())
    code = _CODES.get(parts[0], "")
    if code == "nb" and {"nn", "ny", "nyn", "nynorsk"} & set(parts):
        return "nn"
    return code


def detect_language(text: str, hint: str = "") -> str:
    """The text's language, or "und". Templates often name the wrong one, so `hint` only settles close calls."""
    hint = normalise_language(hint)
    sample = _sample(text, SAMPLE_CHARS)
    words = _WORD.findall(sample.lower())
    if not words:
        return hint or "und"
    expected = "nb" if hint == "nn" else hint
    language = _evident(words, expected) or _at_a_glance(text, expected) or _classify(sample, expected)
    return _written_norwegian(text, hint) if language == "nb" else language


@cache
def load_model() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE)


def _sample(text: str, size: int) -> str:
    """Three pieces, so that one quotation in another language does not decide."""
    if len(text) <= size:
        return text
    step = len(text) // 3
    return " ".join(text[at : at + size // 3] for at in (0, step, 2 * step))


def _evident(words: list[str], hint: str) -> str:
    """English, or a hint that the words bear out, needs no model; loading one takes half a second."""
    for language in dict.fromkeys((hint, "en")):
        found = list(filter(_TELLTALES.get(language, frozenset()).__contains__, words))
        if len(set(found)) >= 4 and len(found) >= 0.12 * len(words):
            return language
    return ""


def _at_a_glance(text: str, hint: str) -> str:
    """The model's time grows with the sample, and a few words leave no doubt that most hints are right."""
    if len(text) <= SAMPLE_CHARS or not hint:
        return ""
    sample = _sample(text, GLANCE_CHARS)
    (label, best), (_, second) = load_model().rank(sample)[:2]
    return hint if _CODES.get(label) == hint and best - second >= GLANCE_MARGIN * _scale(sample) else ""


def _scale(sample: str) -> float:
    return math.sqrt(len(sample.encode(errors="replace")))


def _classify(sample: str, hint: str) -> str:
    scale = _scale(sample)
    scores: dict[str, float] = {}
    for label, score in load_model().rank(sample):
        language = "nb" if label == "nn" else _CODES.get(label, label)
        prior = PRIOR if language == "en" else 0 if language in _NAMES or language == hint else -PRIOR
        scores.setdefault(language, score / scale + prior)
    scores.pop("zxx", None)  # "No language": tables and codes.
    ranked = sorted(scores, key=scores.__getitem__, reverse=True)
    best = ranked[0]
    if hint in scores and scores[best] - scores[hint] < HINT_MARGIN:
        return hint
    # The model cannot speak against a language that it has never seen.
    if hint and hint not in scores and best != "en":
        return hint
    return best if scores[best] - scores[ranked[9]] >= GUESS_MARGIN else hint or "und"


def _written_norwegian(text: str, hint: str) -> str:
    words = _WORD.findall(text[:5000].lower())
    lead = sum(w in _NYNORSK for w in words) - sum(w in _BOKMAL for w in words)
    return "nn" if lead > 0 or (lead == 0 and hint == "nn") else "nb"
