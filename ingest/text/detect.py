"""The language of a text, and the many ways of naming a language."""

import math
import re
from collections import Counter
from functools import lru_cache
from itertools import islice

SAMPLE_CHARS = 600
VOTING_CHARS, VOTING_SENTENCES, MIN_SENTENCE_CHARS = 6000, 16, 25
MIN_MARKED_SENTENCES = 0.67
MIN_HINTED_SHARE = 0.35
GLANCE_CHARS = 120
# Leads in log-likelihood, over the square root of the sample's bytes. A hint stands unless another language leads it
# by HINT_MARGIN; with no hint, the best language must lead the tenth best by GUESS_MARGIN.
HINT_MARGIN = 3.0
GUESS_MARGIN = 1.75
# A glance at a long text is enough if the best language leads the second by this much.
GLANCE_MARGIN = 2.0
# The model holds all its languages equally likely, and so takes terse English for Nigerian Pidgin or Volapük.
PRIOR = 1.5
# Frequent words bear out a language when this many different ones make up this share of the sample.
MIN_TELLTALES = 4
MIN_TELLTALE_SHARE = 0.12
NORWEGIAN_SAMPLE_CHARS = 5000
MAX_TAG_CHARS = 80


def _words(words: str) -> frozenset[str]:
    return frozenset(words.split())


# The languages that PRIOR does not count against.
_COMMON = _words(
    """af ar bg bn bs ca cs cy da de el en es et eu fa fi fr ga he hi hr hu id is it ja ko lt lv ms nb nl nn pl pt ro ru
    se sk sl sq sr sv sw ta th tl tr uk ur vi xh yi zh zu"""
)
# Nearly any three letters are some language's code ("not", "all", "unk"), so of those with no shorter one, these count.
_THREE_LETTER = _words("ast ceb ckb fur gsw haw hsb kab nds nso pap pcm sco sma smj")
# Languages that are stored under another's code.
_MERGED = {"no": "nb", "fil": "tl", "arb": "ar", "ary": "ar", "arz": "ar", "cmn": "zh", "wuu": "zh", "yue": "zh"}
# What people write that is neither a language's code nor its standard name: countries' codes, and other names.
_UNOFFICIAL = {
    "bn": "bengali",
    "cs": "cz",
    "da": "dk",
    "el": "gr",
    "es": "castellano espanol",
    "fa": "farsi",
    "fr": "francais",
    "ja": "jp",
    "ms": "melayu",
    "nb": "bokmaal bokmal",
    "nl": "flemish",
    "pt": "portugues",
    "sl": "slovene",
    "sr": "srpski",
    "uk": "ua",
    "zh": "cn",
}
_ALIASES = _MERGED | {name: code for code, names in _UNOFFICIAL.items() for name in names.split()}
_NYNORSK_MARKS = _words("nn ny nyn nynorsk")
_TAG_SEPARATOR = re.compile(r"[-_\s,;.()]+")

# Words that are frequent in one language and rare in its neighbours.
_TELLTALES = {
    "en": _words("the and that with from this which have has been were their they would its are said of"),
    "de": _words("und nicht das ist mit von sich auf für auch eine einen wird werden nach zu im bei dass dem sind"),
    "fr": _words("les des est dans pour une sur pas qui avec au aux du et ont cette été sont ses leur à"),
    "es": _words("los las y el por pero muy fue han hay sus según también más ya años tras desde"),
    "it": _words("il di che della delle degli nel nella sono è gli anche più dalla alla dei questo stato"),
    "nl": _words("het een van niet zijn voor ook maar wordt worden naar werd uit bij heeft hij volgens"),
    "pt": _words("não uma os ao foi são pelo pela também mais dos das já seu sua com em à"),
    "sv": _words("och att är för inte till från säger också efter enligt när ett blev"),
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
_SENTENCE_END = re.compile(r"\n|[.!?。] ")
_WORD = re.compile(r"[^\W\d_]+")


def normalise_language(tag: str) -> str:
    """The ISO 639 code that a tag, locale or name stands for, or "". Plain Norwegian is taken as Bokmål."""
    parts = _TAG_SEPARATOR.split(tag[:MAX_TAG_CHARS].strip().lower())
    code = _code_of(parts[0])
    return "nn" if code == "nb" and not _NYNORSK_MARKS.isdisjoint(parts) else code


def _code_of(word: str) -> str:
    """The usual tags need no look-up, which spares a short run the import of langcodes."""
    if not word or word in _COMMON:
        return word
    return _ALIASES.get(word) or _look_up(word)


@lru_cache(maxsize=1024)
def _look_up(word: str) -> str:
    import langcodes

    is_code = word.isascii() and len(word) <= 3
    try:
        language = langcodes.get(word) if is_code else langcodes.find(word)
    except LookupError, ValueError:
        return ""
    code = language.language or ""
    code = _MERGED.get(code, code)
    if not language.is_valid() or (len(code) != 2 and code not in _THREE_LETTER):
        return ""
    if is_code:
        return code
    # `find` also takes any word that starts like a name in any language: "personal" would be Persian.
    names = f"{language.display_name()} {language.autonym()}"
    return code if word in names.lower().split() else ""


def detect_language(text: str, hint: str = "") -> str:
    """The text's language, or "und". Templates often name the wrong one, so `hint` only settles close calls."""
    hint = normalise_language(hint)
    sample = _sample(text, SAMPLE_CHARS)
    words = _WORD.findall(sample.lower())
    if not words:
        return hint or "und"
    expected = "nb" if hint == "nn" else hint
    language = _evident(words, expected) or _at_a_glance(text, expected) or _classify(sample, expected)
    if language != expected and (expected or language == "en") and not _runs_through(text, language):
        language = _of_most_sentences(text, expected) or language
    return _written_norwegian(text, hint) if language == "nb" else language


def _log_likelihoods(sample: str) -> dict[str, float]:
    from ingest.text.language_model import log_likelihoods  # Commands that only name a language start without NumPy.

    return log_likelihoods(sample)


def _sample(text: str, size: int) -> str:
    """Three pieces, so that one quotation in another language does not decide."""
    if len(text) <= size:
        return text
    step = len(text) // 3
    return " ".join(text[at : at + size // 3] for at in (0, step, 2 * step))


def _sentences(text: str) -> list[str]:
    """Return some sentences from all over the text, the headline first."""
    sentences = [part for part in _SENTENCE_END.split(text[:VOTING_CHARS]) if len(part) >= MIN_SENTENCE_CHARS]
    return sentences[:: len(sentences) // VOTING_SENTENCES + 1]


def _runs_through(text: str, language: str) -> bool:
    """Say whether most sentences have the language's commonest words, which those of a quotation's host have not."""
    telltales, sentences = _TELLTALES.get(language, frozenset()), _sentences(text)
    marked = sum(not telltales.isdisjoint(_WORD.findall(sentence.lower())) for sentence in sentences)
    return marked >= MIN_MARKED_SENTENCES * len(sentences)


def _of_most_sentences(text: str, hint: str) -> str:
    """A long quotation can decide a sample. The hint stands if a good part of the text is in its language."""
    votes = Counter[str]()
    for sentence in _sentences(text):
        votes[_classify(sentence[:SAMPLE_CHARS], "")] += len(sentence)
    del votes["und"]
    if hint and votes[hint] >= MIN_HINTED_SHARE * votes.total() > 0:
        return hint
    return next((language for language, size in votes.most_common(1) if 2 * size > votes.total()), "")


def _evident(words: list[str], hint: str) -> str:
    """English, or a hint that the words bear out, needs no model."""
    for language in dict.fromkeys((hint, "en")):
        found = list(filter(_TELLTALES.get(language, frozenset()).__contains__, words))
        if len(set(found)) >= MIN_TELLTALES and len(found) >= MIN_TELLTALE_SHARE * len(words):
            return language
    return ""


def _at_a_glance(text: str, hint: str) -> str:
    """The model's time grows with the sample, and a few words leave no doubt that most hints are right."""
    if len(text) <= SAMPLE_CHARS or not hint:
        return ""
    sample = _sample(text, GLANCE_CHARS)
    (label, best), (_, second) = islice(_log_likelihoods(sample).items(), 2)
    is_clear = best - second >= GLANCE_MARGIN * _scale(sample)
    return hint if is_clear and _MERGED.get(label, label) == hint else ""


def _scale(sample: str) -> float:
    return math.sqrt(len(sample.encode(errors="replace")))


def _classify(sample: str, hint: str) -> str:
    scale = _scale(sample)
    scores: dict[str, float] = {}
    for label, score in _log_likelihoods(sample).items():
        language = "nb" if label == "nn" else _MERGED.get(label, label)
        scores.setdefault(language, score / scale + _prior(language, hint))
    scores.pop("zxx", None)  # "No language": tables and codes.
    ranked = sorted(scores, key=scores.__getitem__, reverse=True)
    best = ranked[0]
    if hint in scores and scores[best] - scores[hint] < HINT_MARGIN:
        return hint
    # The model cannot speak against a language that it has never seen.
    if hint and hint not in scores and best != "en":
        return hint
    tenth = ranked[9]
    if scores[best] - scores[tenth] >= GUESS_MARGIN:
        return best
    return hint or "und"


def _prior(language: str, hint: str) -> float:
    if language == "en":
        return PRIOR
    return 0 if language in _COMMON or language == hint else -PRIOR


def _written_norwegian(text: str, hint: str) -> str:
    words = _WORD.findall(text[:NORWEGIAN_SAMPLE_CHARS].lower())
    lead = sum(map(_NYNORSK.__contains__, words)) - sum(map(_BOKMAL.__contains__, words))
    return "nn" if lead > 0 or (lead == 0 and hint == "nn") else "nb"
