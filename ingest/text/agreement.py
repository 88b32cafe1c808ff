"""The form of an adjective before a noun in its dictionary form: "elektrisk ferge", "nytt sykehus", "rotes Haus"."""

from ingest.text.names.gazetteer import GIVEN_NAME, gazetteer
from ingest.text.word_forms import LISTED, MASCULINE, NEUTER, PLURAL, WordForms

AGREEING = ("da", "de", "nb", "nl", "nn", "sv")
"""The languages in which an adjective before a noun changes with it."""
_GERMAN_ENDINGS = {MASCULINE: "er", NEUTER: "es"}
_SMALL = {"da": ("lille", "lille"), "nb": ("liten", "lite"), "nn": ("liten", "lite"), "sv": ("liten", "litet")}
_SMALL_FORMS = ("små", "lille", "lilla", "vesle")
_VOWELS = "aeiouyæøåäö"


def agreeing(forms: WordForms, adjective: str, gender: str) -> str:
    code = forms.code
    if code == "de":
        inflected = adjective.endswith(("e", "en", "em", "er", "es"))
        root = forms.adjective(adjective).removesuffix("e")
        return root + _GERMAN_ENDINGS.get(gender, "e") if inflected else adjective
    if code == "nl":
        return forms.adjective(adjective) if gender == NEUTER else adjective
    if gender == PLURAL:
        return adjective
    if adjective in _SMALL_FORMS:
        return _SMALL[code][gender == NEUTER]
    # Only the definite and the plural have to change. They end in -e, or in Swedish also in -a.
    plain = forms.adjective(adjective) if adjective.endswith(("e", "a") if code == "sv" else "e") else adjective
    return _scandinavian_neuter(code, plain) if gender == NEUTER and plain != adjective else plain


def german_nominative(forms: WordForms, name: str) -> str:
    """Return "Rotes Kreuz" for "Roten Kreuzes", and "Vereinigte Staaten" for "Vereinigten Staaten"."""
    *opening, last = name.split()
    if len(opening) != 1:
        return name
    adjective = opening[0].lower()
    root, noun = forms.adjective(adjective), forms.noun(last.lower())
    if root == adjective or forms.listing(root) != LISTED or not forms.listing(noun):
        return name
    if gazetteer().get(adjective, 0) & GIVEN_NAME:
        return name
    genitive = last.lower() in (noun + "s", noun + "es")
    gender = forms.gender(noun) if genitive or last.lower() == noun else PLURAL
    return f"{agreeing(forms, adjective, gender).capitalize()} {last[: len(noun)] if genitive else last}"


def _scandinavian_neuter(code: str, plain: str) -> str:
    if plain.endswith("sk") and code != "sv":
        # "Friskt" takes the t; "norsk" and "elektrisk" do not.
        return plain + "t" if plain in ("frisk", "rask", "fersk", "falsk", "barsk") else plain
    if plain.endswith(("ig", "eg")) and code in ("nb", "nn"):
        return plain
    if plain.endswith("en") and sum(map(_VOWELS.count, plain)) > 1 and code in ("nn", "sv"):
        return plain[:-1] + ("t" if code == "sv" else "")
    if code == "sv" and plain.endswith("d"):
        return plain[:-1] + ("tt" if plain[-2] in _VOWELS and not plain.endswith("ad") else "t")
    if plain.endswith(("t", "e", "a")):
        return plain + "t" if plain in ("hvit", "kvit", "vit", "søt", "våt", "flat") else plain
    if plain[-1] in _VOWELS:
        return plain + ("t" if code == "da" else "tt")
    if plain == "full":
        return "fullt"
    return (plain[:-1] if plain.endswith(("nn", "kk", "gg", "ll", "mm", "pp")) and code != "sv" else plain) + "t"
