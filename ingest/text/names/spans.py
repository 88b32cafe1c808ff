"""The spans of a document while rules lengthen and join them."""

from typing import TYPE_CHECKING

import numpy as np

from ingest.text import language as flag
from ingest.text.arrays import Bools, Floats, Ints, covered, extend, group
from ingest.text.names.mentions import KINDS, Span
from ingest.text.patterns import PARAGRAPH, SPACE

if TYPE_CHECKING:
    from ingest.text.document import Document

SMALL = flag.STANDARD | flag.CLITIC
_NONE = -1
_BLANK_LINE = "\n\n"


class Spans:
    """Spans that do not overlap, in arrays by word. Most need no rule, and never become a `Span`.

    A rule first picks with these arrays the few words where it could apply, and then looks at each.
    """

    def __init__(self, document: Document, first: Ints, last: Ints, odds: Floats) -> None:
        self.document, size = document, len(document)
        self._last_of, self._first_of = np.full((2, size + 1), _NONE, np.int32)
        self._last_of[first], self._first_of[last] = last, first
        self.taken: Bools = covered(first, last, size)
        self.odds: Floats = np.zeros((size, len(KINDS)), np.float32)
        """A span's odds stand in the row of its first word."""
        self.odds[first] = odds
        self.joined: Bools = document.gap == SPACE
        """Nothing but a space parts the word from the one before."""
        self.goes_on: Bools = precedes(self.joined & ~document.has(SMALL))
        """A word that is no stopword comes right after."""
        self.count: Ints = np.bincount(document.forms)[document.forms]
        """How often the article has the word."""
        self.pairs: Ints = self._count_pairs()
        """How often the article has the word and the next together."""
        self._places: dict[int, list[int]] = {}

    def _count_pairs(self) -> Ints:
        document, repeated = self.document, self.count > 1
        at = (repeated & precedes(repeated & (document.gap != PARAGRAPH))).nonzero()[0]
        alike = group(document.owner[at], extend(document.word[at], document.word[at + 1]))
        pairs = np.ones(len(document), np.intp)
        pairs[at[alike.order]] = alike.sizes.repeat(alike.sizes)
        return pairs

    @property
    def opens(self) -> Bools:
        """Which words are the first of a span."""
        return self._last_of[:-1] > _NONE

    @property
    def closes(self) -> Bools:
        return self._first_of[1:] > _NONE

    def bounds(self) -> tuple[Ints, Ints]:
        """Return `first` and `last` of each span, in the order of the text."""
        first = self.opens.nonzero()[0]
        return first, self._last_of[first].astype(np.intp)

    def kinds(self, first: Ints) -> Ints:
        kinds: Ints = self.odds.take(first, axis=0).argmax(axis=1)
        return kinds

    def starting(self, first: int) -> Span | None:
        last = self._last_of.item(first)
        return None if last == _NONE else Span(first, last, self.odds[first].tolist())

    def ending(self, last: int) -> Span | None:
        first = self._first_of.item(last)
        return None if first == _NONE else Span(first, last, self.odds[first].tolist())

    def free(self, first: int, last: int) -> bool:
        return True not in self.taken[first:last].tolist()

    def drop(self, first: int, last: int) -> None:
        """Forget the spans that lie within these bounds. None may reach beyond them."""
        self._last_of[first:last] = self._first_of[first + 1 : last + 1] = _NONE
        self.taken[first:last] = False

    def put(self, span: Span) -> None:
        """Put a span in place of those within it, unless one reaches beyond it."""
        first, last, odds = span
        if not self._cuts(first) and not self._cuts(last):
            self.drop(first, last)
            self._last_of[first], self._first_of[last] = last, first
            self.taken[first:last] = True
            self.odds[first] = odds

    def put_words(self, at: Ints, odds: Floats | list[float]) -> None:
        """Make a span of each of these words, which must be free."""
        self._last_of[at], self._first_of[at + 1] = at + 1, at
        self.taken[at] = True
        self.odds[at] = odds

    def _cuts(self, at: int) -> bool:
        return at < len(self.taken) and self.taken.item(at) and self._last_of.item(at) == _NONE

    def places(self, at: int) -> list[int]:
        """Return everywhere that the article has this word."""
        document, form = self.document, self.document.forms.item(at)
        if form not in self._places:
            article = document.owner.item(at)
            first, last = document.bounds[article : article + 2].tolist()
            self._places[form] = ((document.forms[first:last] == form).nonzero()[0] + first).tolist()
        return self._places[form]

    def after(self, at: int) -> str:
        """Return what parts this word from the next, up to and with the blank line that ends a paragraph."""
        text, end = self.document.text, self.document.end.item(at)
        gap = text[end : self.document.start.item(at + 1)] if at + 1 < len(self.taken) else text[end:] + _BLANK_LINE
        return "".join(gap.partition(_BLANK_LINE)[:2])


def precedes(chosen: Bools) -> Bools:
    """Say which words stand before a chosen one, whatever parts them."""
    before = np.zeros(len(chosen), bool)
    before[:-1] = chosen[1:]
    return before


def positions(chosen: Bools) -> list[int]:
    found: list[int] = chosen.nonzero()[0].tolist()
    return found
