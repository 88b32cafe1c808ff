"""A concept as an editor would print it: its noun in the dictionary form, its adjectives in agreement."""

import re
from dataclasses import dataclass
from os.path import commonprefix

from ingest.text import language as flag
from ingest.text.agreement import AGREEING, agreeing
from ingest.text.document import IN_NAME, OWN_CAPITAL, TELLING, Document
from ingest.text.language import Language
from ingest.text.names.gazetteer import LISTS, REGION, TOWN, gazetteer
from ingest.text.patterns import STRAY_APOSTROPHES
from ingest.text.word_forms import PLURAL

_LONGEST_ACRONYM = 5
_SPACES = re.compile(r"\s+")
_APOSTROPHES = re.compile(f"[{STRAY_APOSTROPHES}]")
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
        if self.shown == self.folded:
            self.shown = self.folded = form
        elif form != self.folded and len(self.shown) == len(self.folded):
            shared = len(commonprefix((self.folded, form)))  # noqa: RUF071 (letters are meant, not folders)
            shown = self.shown[:shared] + form[shared:]
            self.shown = shown.capitalize() if not shared and self.shown[0].isupper() else shown
            self.folded = form


def concept_tag(document: Document, first: int, last: int, casing: bytes) -> tuple[str, str]:
    """Return the tag and the key of some words. `casing` is as the document's."""
    language = document.language
    last_lemma = document.tagged_lemmas[last - 1] if document.tagged_lemmas else ""
    if last - first == 1 and not (last_lemma or casing[first] & IN_NAME) and language.forms:
        written = document.text[document.start.item(first) : document.end.item(first)]
        if written.isalpha() and written.islower():
            tag = _plain_word(document, first, language.fold(written))
            return tag, tag
    words = _words(document, first, last, casing)
    if not language.forms:
        return _without_word_bank(language, words, last_lemma)
    if " ".join([word.folded for word in words]).replace("' ", "'") not in language.plurals:
        phrase = _before_link(words)
        if language.head_first:
            _make_singular(language, phrase)
        else:
            _make_plain(language, phrase, language.fold(last_lemma) if len(phrase) == len(words) else "")
    tag = _joined(words)
    return tag, language.fold(tag).replace(".", "")


def _plain_word(document: Document, at: int, word: str) -> str:
    """Most concepts are one word in lower case, which has at most its ending to lose."""
    language, flags = document.language, document.flags.item(at)
    if flags & flag.NONWORD:
        return word
    if language.head_first:
        return language.forms.noun(word)
    if document.word.item(at) == document.lemma.item(at):
        return word
    return language.lemma(word, flags, document.classes.item(at, 0), document.classes.item(at, 1))


def _words(document: Document, first: int, last: int, casing: bytes) -> list[_Word]:
    language, text, words = document.language, document.text, []
    end = document.start.item(first)
    for at in range(first, last):
        start = document.start.item(at)
        gap, end = text[end:start], document.end.item(at)
        written, flags = text[start:end], document.flags.item(at)
        if gap and gap != " ":
            gap = _SPACES.sub(" ", gap)
        if not written.isalpha():
            written = _APOSTROPHES.sub("'", written.replace("\u00ad", ""))
        classes = document.classes.item(at, 0), document.classes.item(at, 1)
        word = _Word(gap, written, language.fold(written), flags, *classes, casing[at] & IN_NAME > 0)
        if flags & flag.CAPITAL and not word.named:
            own = casing[at] & OWN_CAPITAL and not flags & flag.UPPER and not language.capitalises_nouns
            word.shown = written if own else _recased(language, word, casing[at] & TELLING > 0)
        words.append(word)
    return words


def _without_word_bank(language: Language, words: list[_Word], last_lemma: str) -> tuple[str, str]:
    """The tag stays as it is written, but for its particles, and the key is made of stems."""
    bare = [language.particles.bare(word.folded) for word in words]
    key = "".join([" " * bool(word.gap) + language.stems[root] for word, root in zip(words, bare, strict=True)])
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
    if language.code in AGREEING:
        _make_agree(language, words[:-1], forms.gender(head.folded))


def _make_agree(language: Language, words: list[_Word], gender: str) -> None:
    for word in words:
        if language.capitalises_nouns:
            attribute = word.shown.islower() and not word.flags & flag.STANDARD
        else:
            attribute = word.adjective > (2 if word.flags & flag.STANDARD else 0)
        if attribute and not word.named:
            word.become(agreeing(language.forms, word.folded, gender))
