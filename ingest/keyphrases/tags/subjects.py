"""The subject of some words of an article, or of a text that stands alone."""

from typing import NamedTuple

from ingest.article.model import Article
from ingest.keyphrases.tags.concepts import concept_tag
from ingest.text import language as flag
from ingest.text.document import Document
from ingest.text.language import Language
from ingest.text.names.mentions import CONCEPT, KINDS, PERSON
from ingest.text.names.spelling import spelling
from ingest.text.word_forms import LISTED


class Subject(NamedTuple):
    key: str
    tag: str
    kind: str


def subject(document: Document, first: int, last: int) -> Subject:
    """Return the subject of the words from `first` up to but not including `last`."""
    mention = document.mention_at.item(last - 1)
    if mention >= 0:
        names = document.names
        name = names.subject.item(mention)
        kind = names.kind.item(name)
        # Whatever stands before a person's name is a title.
        if kind == PERSON or first >= names.first.item(mention):
            if kind != CONCEPT:
                return Subject(_name_key(document.language, names.spelt[name]), names.printed[name], KINDS[kind])
            fullest = names.fullest.item(name)
            first, last = names.first.item(fullest), names.last.item(fullest)
    tag, key = concept_tag(document, first, last, document.casing)
    return Subject(key, tag, KINDS[CONCEPT])


def keys_of(text: str, language: str) -> tuple[str, ...]:
    """Return the keys that a text may have, the likeliest first: alone, "Apples" could be a name or a concept."""
    document = Document(Article("", "", text, language))
    if not (size := len(document)):
        return ()
    name = _name_key(document.language, spelling(document.language, document.written(0, size)))
    capitals = document.has(flag.CAPITAL | flag.INNER_CAPITAL | flag.STANDARD | flag.NONWORD | flag.CLITIC)
    everyday = document.has(flag.EVERYDAY | flag.EVERYDAY_TAIL) & (document.known == 0)
    _, concept = concept_tag(document, 0, size, bytes(size))
    if not document.has(flag.CAPITAL | flag.INNER_CAPITAL).any() or name == concept:
        return (concept,)
    plain = everyday.all() if size == 1 or document.language.capitalises_nouns else False
    return (name, concept) if capitals.all() and not plain else (concept, name)


def key_of(text: str, language: str) -> str:
    """Return the likeliest key of a name or a phrase that stands alone, such as a publisher's tag."""
    return next(iter(keys_of(text, language)), "")


def _name_key(language: Language, spelt: str) -> str:
    """A name that is also an everyday word keeps a capital, since "Høyre" is not "høyre"."""
    ambiguous = " " not in spelt and language.forms.listing(spelt) == LISTED and spelt not in language.standard
    return spelt.capitalize() if ambiguous else spelt
