"""Particles and case endings that are glued to a word, as in Hebrew and Turkish. The word's frequency shows them."""

from ingest.text.frequencies import Frequencies
from ingest.text.wordlists import own_words

_SHORTEST_WORD = 3
_MARGIN = 3
"""By so many levels the bare word must be commoner, lest a word's own first letter be taken for a particle."""
_ENDING_MARGIN, _ARTICLE_MARGIN = -4, -15
"""A noun is often commoner with a case ending or its article than without."""


class Particles:
    def __init__(self, code: str, frequencies: Frequencies) -> None:
        self._level = frequencies.level
        self._articles = own_words(code, "articles")
        # "لل>ال" replaces, where a particle has swallowed a letter of the word.
        self._before = [particle.partition(">")[::2] for particle in sorted(own_words(code, "before") | self._articles)]
        self._after = sorted(own_words(code, "after"))

    def bare(self, word: str) -> str:
        """Return a folded word without its particles."""
        options = [(word[: -len(particle)], _ENDING_MARGIN) for particle in self._after if word.endswith(particle)]
        options = [option for option in options if len(option[0]) > _SHORTEST_WORD]
        for particle, instead in self._before:
            if word.startswith(particle):
                margin = _ARTICLE_MARGIN if particle in self._articles else _MARGIN
                options.append((instead + word[len(particle) :], margin))
        level = self._level(word) if options else 0
        known = [
            bare
            for bare, margin in options
            if len(bare) >= _SHORTEST_WORD and self._best_level(bare, word) >= max(level + margin, _MARGIN)
        ]
        # Of several, the longest has lost no letter of its own; it may still have a particle to lose.
        return self.bare(max(known, key=len)) if known else word

    def _best_level(self, bare: str, word: str) -> int:
        """Return the level of the bare word, or that of its form with an article if that is higher."""
        forms = {bare, *(article + bare for article in self._articles)} - {word}
        return max(map(self._level, forms))
