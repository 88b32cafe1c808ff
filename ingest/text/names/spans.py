"""The spans of an article while rules lengthen and join them."""

from typing import TYPE_CHECKING

import numpy as np

from ingest.text import language as flag
from ingest.text.arrays import covered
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
        first, last = np.array([*self.starting], np.intp), np.array([*self.ending], np.intp)
        self._taken = bytearray(covered(first, last, len(document) + 1))

    def free(self, first: int, last: int) -> bool:
        return not any(self._taken[first:last])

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

    def pair(self, at: int) -> int:
        """Return how often the article has this word and the next together."""
        return int(self.document.pair_counts.item(at))

    def word(self, at: int) -> int:
        return int(self.document.form_counts.item(at))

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
