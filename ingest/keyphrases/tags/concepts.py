"""A concept as an editor would print it: its noun in the dictionary form, its adjectives in agreement."""

import re
from dataclasses import dataclass
from os.path import commonprefix

from ingest.text import language as flag
from ingest.text.agreement import agreeing
from ingest.text.document import IN_NAME, OWN_CAPITAL, TELLING
from ingest.text.language import Language
from ingest.text.names.gazetteer import LISTS, REGION, TOWN, gazetteer
from ingest.text.patterns import mend_apostrophes
from ingest.text.word_forms import PLURAL

_LONGEST_ACRONYM = 5
_UNNAMED = (bytes([0]), bytes([TELLING]))
_DECADE = re.compile(r"\d+-(?:år|tal)(?:[ae]|l?et|ene|en)")


@dataclass(slots=True)
class _Word:
    gap: str
    shown: str
    folded: str
    flags: int
    noun: int
    adjective: int
    named: bool

    def become(self, form: str) -> None:
        """Take another form, and keep the capitals of what the two share."""
        if form != self.folded and len(self.shown) == len(self.folded):
            shared = len(commonprefix((self.folded, form)))  # noqa: RUF071 (letters are meant, not folders)
            shown = self.shown[:shared] + form[shared:]
            self.shown = shown.capitalize() if not shared and self.shown[0].isupper() else shown
            self.folded = form


def concept_tag(language: Language, written: str, casing: bytes, last_lemma: str) -> tuple[str, str]:
    """Return the tag and the key. `casing` is the document's, and `last_lemma` a tagger's lemma of the last word."""
    if language.forms and written.isalpha() and written.islower() and casing in _UNNAMED and not last_lemma:
        # Most concepts are one plain word, which has only its ending to lose.
        flags, (noun, adjective, _, _) = language.properties(written)
        tag = written if flags & flag.NONWORD else _plain_word(language, language.fold(written), flags, noun, adjective)
        return tag, tag
    pieces = language.pattern.split(mend_apostrophes(written.replace("\u00ad", "")))
    cases = casing.ljust(len(pieces) // 2, b"\0")
    words = [_read(language, *parts) for parts in zip(pieces[::2], pieces[1::2], cases, strict=False)]
    if not words:
        return written, language.fold(written)
    if not language.forms:
        return _without_word_bank(language, words, last_lemma)
    if language.fold(written) not in language.plurals:
        phrase = _before_link(words)
        if language.head_first:
            _make_singular(language, phrase)
        else:
            _make_plain(language, phrase, language.fold(last_lemma) if len(phrase) == len(words) else "")
    tag = _joined(words)
    return tag, language.fold(tag).replace(".", "")


def _plain_word(language: Language, word: str, flags: int, noun: int, adjective: int) -> str:
    return language.forms.noun(word) if language.head_first else language.lemma(word, flags, noun, adjective)


def _without_word_bank(language: Language, words: list[_Word], last_lemma: str) -> tuple[str, str]:
    """The tag stays as it is written, but for its particles, and the key is made of stems."""
    bare = [language.particles.bare(word.folded) for word in words]
    key = " ".join(map(language.stem, bare))
    first, last = words[0], words[-1]
    if last_lemma and first is last:
        last.become(language.fold(last_lemma))
    elif last.folded.startswith(bare[-1]):
        last.become(bare[-1])
    if not first.folded.startswith(bare[0]) and not last_lemma:
        first.become(bare[0])
    return _joined(words), key


def _joined(words: list[_Word]) -> str:
    return "".join([word.gap + word.shown for word in words])


def _read(language: Language, gap: str, written: str, case: int) -> _Word:
    flags, (noun, adjective, _, _) = language.properties(written)
    word = _Word(gap, written, language.fold(written), flags, noun, adjective, bool(case & IN_NAME))
    own = case & OWN_CAPITAL and not flags & flag.UPPER and not language.capitalises_nouns
    if flags & flag.CAPITAL and not word.named and not own:
        word.shown = _recased(language, word, bool(case & TELLING))
    return word


def _recased(language: Language, word: _Word, telling: bool) -> str:
    """Undo the capitals of a sentence's start, a headline or an office."""
    shown, everyday = word.shown, word.flags & (flag.EVERYDAY | flag.STANDARD)
    opening, hyphen, rest = shown.partition("-")
    if opening.isupper() and (telling or (len(opening) <= _LONGEST_ACRONYM and (hyphen or not everyday))):
        return shown
    if language.capitalises_nouns:
        attribute = word.flags & flag.STANDARD or (word.adjective > 2 and not telling and not hyphen)
        return shown.lower() if attribute else shown.title() if shown.isupper() else shown
    if hyphen and (telling or gazetteer().get(opening.lower(), 0) & LISTS):
        return opening + hyphen + (rest if telling else rest.lower())
    if telling and not word.flags & (flag.EVERYDAY | flag.EVERYDAY_TAIL):
        return shown
    if not language.forms and gazetteer().get(word.folded, 0) & (TOWN | REGION):
        return shown
    return shown if not shown.isupper() and not shown[1:].islower() and not hyphen else language.lower(shown)


def _before_link(words: list[_Word]) -> list[_Word]:
    """Only "costs" is inflected in "costs of living". But "barne- og ungdomsskoler" goes on to its end."""
    for at, word in enumerate(words):
        if at and word.flags & flag.STANDARD and word.folded != "'s" and "-" not in word.gap:
            return words[:at]
    return words


def _make_singular(language: Language, words: list[_Word]) -> None:
    forms = language.forms
    if words[0].named or any(forms.gender(word.folded) == PLURAL for word in words[:1]):
        return
    for word in words:
        if not word.named and not word.flags & (flag.UPPER | flag.NONWORD):
            word.become(forms.noun(word.folded))


def _make_plain(language: Language, words: list[_Word], lemma: str) -> None:
    """For the languages that put the noun last."""
    forms, head = language.forms, words[-1]
    if head.named or head.flags & flag.NONWORD or _DECADE.fullmatch(head.folded):
        return
    before = head.folded
    if head.shown.endswith("s") and head.shown[:-1].isupper():  # MPs
        head.become(before[:-1])
    elif head.shown.isupper():
        return
    elif lemma and forms.gender(before) != PLURAL:
        head.become(lemma)
    elif len(words) > 1 and head.noun:
        head.become(forms.noun(before[:-1] if head.flags & flag.GENITIVE else before))
    else:
        head.become(language.lemma(before, head.flags, head.noun, head.adjective))
    gender = forms.gender(head.folded)
    for word in words[:-1]:
        if language.capitalises_nouns:
            attribute = word.shown.islower() and not word.flags & flag.STANDARD
        else:
            attribute = word.adjective > (2 if word.flags & flag.STANDARD else 0)
        if attribute and not word.named:
            word.become(agreeing(language.forms, word.folded, gender))
