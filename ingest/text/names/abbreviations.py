"""Links an abbreviation to the name that it stands for."""

import numpy as np

from ingest.text import language as flag
from ingest.text.names.forms import Form, Forms
from ingest.text.names.mentions import PERSON
from ingest.text.names.spans import positions
from ingest.text.patterns import PARAGRAPH

_LETTERS = range(2, 8)


def link_abbreviations(forms: Forms) -> None:
    _link_bracketed(forms)
    _link_initials(forms)


def _link_bracketed(forms: Forms) -> None:
    """ "Fremskrittspartiet (Frp)": the longer of the two must have the letters of the other, in order."""
    document, written, second = forms.document, forms.written, forms.first[1:]
    lefts = ((forms.last[:-1] == second) & (document.gap[second] != PARAGRAPH)).nonzero()[0]
    for left, start in zip(lefts.tolist(), document.start[second[lefts]].tolist(), strict=True):
        if document.text[start - 1] != "(":
            continue
        short, full = sorted((left, left + 1), key=lambda mention: len(written[mention]))
        letters, name = _letters(forms, short), written[full].lower()
        short, full = forms.form_of.item(short), forms.form_of.item(full)
        if len(letters) in _LETTERS and len(name) > 2 * len(letters) and forms.kind[full] != PERSON:
            remaining = iter(name)
            if name[0] == letters[0] and all(letter in remaining for letter in letters):
                _link(forms, short, full)


def _link_initials(forms: Forms) -> None:
    """ "WHO" is the World Health Organization."""
    document, single = forms.document, forms.last - forms.first == 1
    in_capitals = np.zeros(len(single), bool)
    in_capitals[forms.form_of[single & (document.flags[forms.first] & flag.UPPER > 0)]] = True
    owners: list[int] = document.owner[forms.first].tolist()
    short = {(owners[form], _letters(forms, form)): form for form in positions(in_capitals)}
    openings = {(owner, letters[:1]) for owner, letters in short}
    for full in positions(~single & (forms.count > 0) & (forms.odds.argmax(axis=1) != PERSON)):
        if (owners[full], forms.spelt[full][:1]) in openings:
            initials = "".join([word[0] for word in forms.written[full].split()])
            for letters in ("".join(filter(str.isupper, initials)).lower(), initials.lower()):
                if len(letters) in _LETTERS and (owners[full], letters) in short:
                    _link(forms, short[owners[full], letters], full)


def _letters(forms: Forms, mention: int) -> str:
    letters = forms.written[mention].replace(".", "").lower()
    return letters[:-1].removesuffix(":") if forms.in_genitive.item(mention) else letters


def _link(forms: Forms, short: Form, full: Form) -> None:
    """Link the two, unless that would close a circle: "BBC" may be the short form of "BBC Company" already."""
    if short not in forms.fuller and forms.fullest(full) != short:
        forms.fuller[short] = full
