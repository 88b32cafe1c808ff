"""The spelling by which a name is compared with others, within an article and in its key."""

import re

from ingest.text.agreement import german_nominative
from ingest.text.language import Language

_LOOSE_MARK = re.compile(r" - ?|- (?!(?:og|och|und|en) )|(?<=['’]) (?=s )")


def tidied(name: str) -> str:
    """Return the name on one line, with no space at a hyphen or within a possessive: "COVID-19", "People's"."""
    name = " ".join(name.split())
    if "-" in name or " s " in name:
        return _LOOSE_MARK.sub(lambda found: found[0].strip(), name)
    return name


def spelling(language: Language, name: str) -> str:
    return spellings(language, [name])[0]


def spellings(language: Language, names: list[str]) -> list[str]:
    """Return the names in lower case and without full stops. Where there is no word bank, their words are stems."""
    if not names:
        return []
    if language.capitalises_nouns:
        names = [german_nominative(language.forms, name) for name in names]
    # Folding them as one text is several times as fast.
    lines = "\n".join([name if name.isalpha() else tidied(name).replace(".", "") for name in names])
    folded = language.fold(lines).split("\n")
    if language.forms:
        return folded
    # A stemmer takes "Лаврова" to "Лавров", and that on to "Лавр".
    stems = language.stems
    return [" ".join([stems[stems[word]] for word in name.split()]) for name in folded]
