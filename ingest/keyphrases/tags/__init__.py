"""What a phrase is about: its tag, its kind and its key."""

from typing import NamedTuple

from ingest.article.model import Article
from ingest.text.document import Document
from ingest.text.names.mentions import CONCEPT, KINDS, NAME


class Subject(NamedTuple):
    key: str
    tag: str
    kind: str


def subject(document: Document, first: int, last: int) -> Subject:
    """Return the subject of the words from `first` up to but not including `last`."""
    kind = NAME if document.proper[first] and document.proper[last - 1] else CONCEPT
    return Subject(document.key(first, last), document.written(first, last), KINDS[kind])


def key_of(text: str, language: str) -> str:
    """Return the key of a name or a phrase that stands alone, such as a publisher's tag."""
    document = Document(Article("", "", text, language))
    return subject(document, 0, len(document)).key if len(document) else ""
