"""The subject of some words of an article, or of a text that stands alone."""

from functools import lru_cache
from typing import NamedTuple

from ingest.article.model import Article
from ingest.keyphrases.tags.concepts import concept_tag
from ingest.text import language as flag
from ingest.text.document import Document
from ingest.text.language import Language
from ingest.text.names.mentions import CONCEPT, KINDS, PERSON
from ingest.text.names.spelling import spelling
from ingest.text.word_forms import LISTED

_CACHED_SUBJECTS = 20_000


class Subject(NamedTuple):
    key: str
    tag: str
    kind: str


def subject(document: Document, first: int, last: int) -> Subject:
    """Return the subject of the words from `first` up to but not including `last`."""
    names = document.names
    mention = document.mention_at.item(last - 1)
    if mention >= 0:
        name = names.subject.item(mention)
        kind = names.kind.item(name)
        if kind == CONCEPT and first >= names.first.item(mention):
            fullest = names.fullest.item(name)
            return _concept(document, names.first.item(fullest), names.last.item(fullest))
        # Whatever stands before a person's name is a title.
        if kind == PERSON or first >= names.first.item(mention):
            return Subject(_name_key(document.language, names.printed[name]), names.printed[name], KINDS[kind])
    return _concept(document, first, last)


def keys_of(text: str, language: str) -> tuple[str, ...]:
    """Return the keys that a text may have, the likeliest first: alone, "Apples" could be a name or a concept."""
    document = Document(Article("", "", text, language))
    if not (size := len(document)):
        return ()
    name = _name_key(document.language, document.written(0, size))
    capitals = document.has(flag.CAPITAL | flag.INNER_CAPITAL | flag.STANDARD | flag.NONWORD | flag.CLITIC)
    everyday = document.has(flag.EVERYDAY | flag.EVERYDAY_TAIL) & (document.known == 0)
    concept = _cached_concept(document.language, document.written(0, size), bytes(size), "").key
    if not document.has(flag.CAPITAL | flag.INNER_CAPITAL).any() or name == concept:
        return (concept,)
    plain = everyday.all() if size == 1 or document.language.capitalises_nouns else False
    return (name, concept) if capitals.all() and not plain else (concept, name)


def key_of(text: str, language: str) -> str:
    """Return the likeliest key of a name or a phrase that stands alone, such as a publisher's tag."""
    return next(iter(keys_of(text, language)), "")


@lru_cache(maxsize=_CACHED_SUBJECTS)
def _name_key(language: Language, name: str) -> str:
    """A name that is also an everyday word keeps a capital, since "Høyre" is not "høyre"."""
    key = spelling(language, name)
    ambiguous = language.forms.listing(key) == LISTED and key not in language.standard
    return key.capitalize() if ambiguous else key


def _concept(document: Document, first: int, last: int) -> Subject:
    head_lemma = document.tagged_lemmas[last - 1] if document.tagged_lemmas else ""
    casing = document.casing[first:last]
    return _cached_concept(document.language, document.written(first, last), casing, head_lemma)


@lru_cache(maxsize=_CACHED_SUBJECTS)
def _cached_concept(language: Language, written: str, casing: bytes, head_lemma: str) -> Subject:
    tag, key = concept_tag(language, written, casing, head_lemma)
    return Subject(key, tag, KINDS[CONCEPT])
