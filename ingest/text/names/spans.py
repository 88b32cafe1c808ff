"""The spans of an article while rules lengthen and join them."""

from typing import TYPE_CHECKING

from ingest.text import language as flag
from ingest.text.names.mentions import Span
from ingest.text.patterns import SPACE

if TYPE_CHECKING:
    from ingest.text.document import Document


class Spans:
    """Spans that do not overlap, by where they start and end."""

    def __init__(self, document: "Document", spans: list[Span]) -> None:
        self.document = document
        self.starting = {span.first: span for span in spans}
        self.ending = {span.last: span for span in spans}
        self._taken = taken = bytearray(len(document) + 1)
        for first, last, _ in spans:
            taken[first:last] = b"\1" * (last - first)
        self._places: dict[int, list[int]] = {}
        self._pairs: dict[tuple[int, int], int] = {}

    def free(self, first: int, last: int) -> bool:
        return self._taken.find(1, first, last) < 0

    def drop(self, span: Span) -> None:
        """Forget a span that a longer one is about to cover."""
        del self.starting[span.first], self.ending[span.last]

    def put(self, span: Span, instead_of: Span | None = None) -> None:
        if instead_of:
            self.drop(instead_of)
        self.starting[span.first] = self.ending[span.last] = span
        self._taken[span.first : span.last] = b"\1" * (span.last - span.first)

    def cover(self, span: Span) -> None:
        """Put a span in place of those within it, unless one reaches beyond it."""
        within = [self.starting[at] for at in range(span.first, span.last) if at in self.starting]
        taken = sum(self._taken[span.first : span.last])
        if taken == sum(inner.last - inner.first for inner in within) and all(
            inner.last <= span.last for inner in within
        ):
            for inner in within:
                self.drop(inner)
            self.put(span)

    def places(self, at: int) -> list[int]:
        """Return everywhere that this word stands."""
        word = self.document.word.item(at)
        if word not in self._places:
            self._places[word] = (self.document.word == word).nonzero()[0].tolist()
        return self._places[word]

    def word(self, at: int) -> int:
        """Return how often the article has this word."""
        return len(self.places(at))

    def pair(self, at: int) -> int:
        """Return how often the article has this word and the next together."""
        word = self.document.word
        pair = word.item(at), word.item(at + 1)
        if pair not in self._pairs:
            self._pairs[pair] = sum(
                place + 1 < len(word) and word.item(place + 1) == pair[1] for place in self.places(at)
            )
        return self._pairs[pair]

    def goes_on(self, at: int) -> bool:
        """Whether a word that is no stopword comes right after this one."""
        document = self.document
        joined = at + 1 < len(document) and document.gap.item(at + 1) == SPACE
        return joined and not document.has_at(at + 1, flag.STANDARD | flag.CLITIC)

    def after(self, at: int) -> str:
        """Return what parts this word from the next."""
        document = self.document
        end = document.start.item(at + 1) if at + 1 < len(document) else len(document.text)
        return document.text[document.end.item(at) : end]
