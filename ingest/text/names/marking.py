"""From the model's view of single words to spans of them."""

from typing import TYPE_CHECKING

import numpy as np

from ingest.text import language as flag
from ingest.text.arrays import Bools, Floats, Ints
from ingest.text.names import evidence, model
from ingest.text.names.gazetteer import GIVEN_NAME, GUESS, REGION, SURNAME, TOWN, gazetteer, guess_of
from ingest.text.names.mentions import CONCEPT, KINDS, NAME, PERSON, PLACE, odds_of
from ingest.text.patterns import SPACE

if TYPE_CHECKING:
    from ingest.text.document import Document

_NEVER = -50.0
_STOPWORD_MASK = flag.STANDARD | flag.CAPITAL | flag.SEED | flag.ABBREVIATION | flag.NOMINAL | flag.UPPER
_NO_PART = flag.STANDARD | flag.ROLE | flag.LOWER_TAIL | flag.NONWORD
# The log-odds above which a word is in a name. A content word without a capital needs the strongest evidence.
_NEEDED_ODDS, _NEEDED_IN_LOWER_CASE = -0.5, 1.0
_TELLING_ODDS = 1.2
"""A capital in mid-sentence is nearly always a name's, though the annotated sets do not mark them all."""
_SHARED = 0.8
"""How far the odds of a word whose capital tells nothing move towards those of its uses in mid-sentence."""
_EVEN_AGREEMENT = 0.4
"""If two neighbours are of one kind with this probability, that says nothing of whether they are one name."""
# By the gazetteer's entry.
_ENTRIES = np.arange(256)
_IS_PLACE = (_ENTRIES & (TOWN | REGION) > 0) | (guess_of(PLACE) == _ENTRIES & GUESS)
_HAS_KIND = (_ENTRIES & GUESS > 0) & (guess_of(NAME) != _ENTRIES & GUESS)


def marked_spans(document: Document) -> tuple[Ints, Ints, Floats]:
    """Return each span's `first` and `last`, and a row of its odds."""
    at = evidence.possible_words(document)
    if not len(at):
        return at, at, np.zeros((0, len(KINDS)))
    words = _Words(document, at, model.shipped().scores(evidence.features(document, at, bool(document.language.forms))))
    words.join_capitals()
    words.join_known_places()
    return words.spans()


class _Words:
    """Arrays with an entry for each word that could be in a name."""

    def __init__(self, document: Document, at: Ints, scores: Floats) -> None:
        self._document, self._at = document, at
        self._flags, self._telling, self._known = document.flags[at], document.telling[at], document.known[at]
        self._capital = self._has(evidence.CAPITALS)
        self._plain_capital = self._capital & ~self._has(_NO_PART)
        self._adjacent: Bools = (at[1:] - at[:-1] == 1) & (document.gap[at[1:]] == SPACE)
        """For each but the first: it comes right after the one before."""
        self._kind_odds = scores[model.PLACES :]
        chances = np.exp(scores)
        kinds = chances[model.PLACES :]
        kinds /= kinds.sum(axis=0)
        self._personal = kinds[PERSON] > 1 / 2
        self._inside = self._in_names(np.log(chances[model.OPENS] + chances[model.CONTINUES]) - scores[model.OUTSIDE])
        # A word less likely goes on with a name if the two seem of different kinds: "Vålerengas | Freddy".
        agreement = (kinds[:, 1:] * kinds[:, :-1]).sum(axis=0) / _EVEN_AGREEMENT
        self._continues: Bools = (chances[model.OPENS] / chances[model.CONTINUES])[1:] < agreement

    def _has(self, flags: int) -> Bools:
        return self._flags & flags > 0

    def _in_names(self, odds: Floats) -> Bools:
        """A word with a capital is mostly one thing throughout an article."""
        capital, telling, content = self._capital, self._telling, ~self._has(flag.STANDARD | flag.CLITIC)
        if not self._document.language.capitalises_nouns:
            odds += (self._plain_capital & telling) * _TELLING_ODDS
        types, votes = self._document.types[self._at], capital & content & telling
        voters = np.bincount(types, votes)[types]
        told = (capital & ~telling & (voters > 0)).nonzero()[0]
        odds[told] += _SHARED * (np.bincount(types, odds * votes)[types[told]] / voters[told] - odds[told])
        inside: Bools = odds > np.where(content & ~capital, _NEEDED_IN_LOWER_CASE, _NEEDED_ODDS)
        if not self._document.language.capitalises_nouns:
            # "The Ashes". But English gives "French" a capital too.
            noun = self._document.classes[self._at, 1] == 0
            likely = (self._has(evidence.ANY_EVERYDAY) & telling) | _HAS_KIND[self._known]
            inside |= self._document.own_capital[self._at] & noun & likely & self._plain_capital
            # In a headline's capitals, an everyday word is part of a name only if the running text has it so.
            unproven = self._has(flag.EVERYDAY) & ~(telling | self._personal | self._document.case_uses[1][self._at])
            owner = self._document.owner[self._at]
            inside[1:] &= ~((unproven & (self._document.section[self._at] == 0))[1:] & (owner[1:] == owner[:-1]))
        if self._document.language.code == "en":
            inside &= ~self._has(flag.CLITIC)  # Rules judge a possessive too.
        # Rules judge numbers better, since they see what the number counts.
        return inside & ~self._has(flag.NUMBER) & ~evidence.caseless(self._flags)

    def join_capitals(self) -> None:
        """Take in the neighbours whose capitals have no other reason, where the model would end a name beside them."""
        inside, adjacent, personal = self._inside, self._adjacent, self._personal
        spare = self._plain_capital & ~inside
        # A first name is followed by a surname, even if that is a common noun as well: "Martin Keller".
        first_name = inside & personal & (self._known & GIVEN_NAME > 0) & (self._document.section[self._at] > 0)
        first_name &= ~self._has(flag.GENITIVE)
        first_name[1:] &= ~(inside[:-1] & adjacent)
        uninflected = (self._document.word == self._document.lemma)[self._at]
        joined = first_name[:-1] & ((spare & uninflected) | (self._has(flag.NAME) & self._capital))[1:]
        # A stopword with a capital in mid-sentence is a first name, if a surname follows: "Will Smith".
        stopword = (self._flags & _STOPWORD_MASK == flag.STANDARD | flag.CAPITAL) & (
            self._known & (GIVEN_NAME | SURNAME) > 0
        )
        joined |= (stopword & self._document.case_uses[1][self._at])[:-1] & (inside & personal)[1:]
        # "Universität Hamburg", "FC Porto"
        place = _IS_PLACE[self._known]
        joined |= (self._has(flag.BODY) & self._capital)[:-1] & (inside & place)[1:]
        # A dateline's "NEW DELHI"
        shouted = self._has(flag.UPPER) & (self._document.section[self._at] > 0)
        opening = shouted & self._has(flag.EVERYDAY) & ~self._has(flag.STANDARD) & ~self._telling
        joined |= opening[:-1] & (shouted & inside & place)[1:]
        if self._document.language.capitalises_nouns:
            # Neither word of "Europa League" is a German noun, which is all that a capital would show.
            foreign = self._has(flag.CAPITAL) & ~self._has(_NO_PART | evidence.ANY_EVERYDAY | flag.GENITIVE)
            joined |= foreign[:-1] & foreign[1:] & (inside[:-1] | inside[1:]) & ~personal[1:]
            # And an adjective has a capital only in a name: "die Zentrale Wahlkommission".
            noun, adjective, _, _ = self._document.classes[self._at].T
            joined |= ((adjective > 2) & (noun == 0) & self._capital & self._telling)[:-1] & (
                self._capital & ~personal
            )[1:]
        else:
            joined |= self._runs_of_capitals(spare & self._telling)
        pairs = (joined & adjacent).nonzero()[0]
        inside[pairs] = inside[pairs + 1] = self._continues[pairs] = True

    def _runs_of_capitals(self, spare: Bools) -> Bools:
        """Say which neighbours are one name because both have a capital: "Doctors Without Borders"."""
        thing = self._inside & ~self._personal
        joined: Bools = spare[:-1] & (thing | spare)[1:]
        small = (
            self._flags & (flag.STANDARD | flag.CAPITAL | flag.SEED | flag.ABBREVIATION) == flag.STANDARD | flag.CAPITAL
        )
        small &= self._telling
        if not small.any():
            return joined
        between = small[1:-1] & (thing | spare)[:-2] & (thing | spare)[2:]
        between &= self._adjacent[:-1] & self._adjacent[1:]
        joined[:-1] |= between
        joined[1:] |= between
        return joined

    def join_known_places(self) -> None:
        """Join the places that have a small word in the middle: "Sogn og Fjordane", "Rio de Janeiro"."""
        adjacent, capital = self._adjacent, self._capital
        bridges = capital[:-2] & ~capital[1:-1] & capital[2:] & adjacent[:-1] & adjacent[1:]
        first = (bridges & ~self._has(flag.CLITIC)[1:-1]).nonzero()[0]
        if not len(first):
            return
        document, known = self._document, gazetteer().get
        starts, ends = document.start[self._at[first]].tolist(), document.end[self._at[first + 2]].tolist()
        for word, start, end in zip(first.tolist(), starts, ends, strict=True):
            if known(document.text[start:end].lower(), 0):
                self._inside[word : word + 3] = self._continues[word : word + 2] = True
                self._kind_odds[:, word + 1] = odds_of(PLACE)[:CONCEPT]

    def spans(self) -> tuple[Ints, Ints, Floats]:
        inside, capital = self._inside, self._capital
        joints = np.zeros(len(inside) + 1, bool)
        # A name opens with a capital, so a word without one only goes on with a name.
        joints[1:-1] = (self._continues | ~capital[1:]) & self._adjacent & inside[1:] & inside[:-1]
        first, last = (inside & ~joints[:-1]).nonzero()[0], (inside & ~joints[1:]).nonzero()[0]
        odds = np.full((len(KINDS), len(first)), _NEVER, np.float32)
        odds[:CONCEPT] = np.add.reduceat(self._kind_odds * inside, first, axis=1) / np.sqrt(last - first + 1)
        opened = capital[first]
        return self._at[first[opened]], self._at[last[opened]] + 1, odds.T[opened]
