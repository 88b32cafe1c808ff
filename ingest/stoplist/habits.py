"""What a source repeats whatever the subject: stock sentences, credits, and names such as its own or an agency's."""

import re
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ingest.stoplist.origin import Origins
from ingest.stoplist.statistics import Statistics
from ingest.text.arrays import Bools, Floats, Hashes, Ints, extend
from ingest.text.document import SECTIONS, Document
from ingest.text.language import CAPITAL, NONWORD, STANDARD
from ingest.text.patterns import SENTENCE, SPACE

CREDIT_WORDS = 16
"""A credit is a sentence of at most so many words, most of them with a capital: "Photo: Ann Lee / Scanpix"."""
PASSAGE_ARTICLES = (4, 200)
PASSAGE_SHARE = 0.02
"""A passage is a habit in this share of the source's articles, as long as that is within `PASSAGE_ARTICLES`."""
NAME_ARTICLES = 8
NAME_SHARE = 0.1
SUBJECT_MENTIONS = 4
SUBJECT_SHARE = 0.05
"""A name is a habit if fewer than this share of the articles that hold it are about it."""

_NAME_MARK = np.ones(1, np.int64)
_DATELINE = re.compile(r"([^\n:()–—]{0,45}?)(?:\([^()\n]{2,30}\)\s*(?:[-–—:]+\s*)?|(?:\s-+|\s?[–—]+|:)\s+)(?=\W?(\w))")


class Passages(NamedTuple):
    """Each sentence, then each word that opens a stretch of a credit."""

    hashes: Hashes
    first: Ints
    sentence: Ints
    """The first word and the sentence of each."""
    credit: Bools
    sizes: Ints
    """By sentence, as `credit` is."""


# A worker counts an article and then ranks it, so the last answers are kept.
@lru_cache(maxsize=1)
def _passages(document: Document) -> Passages:
    flags = document.flags
    starts = (document.gap >= SENTENCE).nonzero()[0]
    sizes = np.diff(starts, append=len(document))
    # Numbers are left out, so that a date or a count may vary.
    sentences = np.add.reduceat(document.word * (flags & NONWORD == 0), starts)
    small = flags & (CAPITAL | NONWORD) == 0
    credit = (2 * np.add.reduceat(small, starts, dtype=np.intp) < sizes) & (sizes <= CREDIT_WORDS)
    cues = (credit.repeat(sizes) & (document.gap != SPACE) & (flags & (STANDARD | NONWORD) == 0)).nonzero()[0]
    sentence = np.concatenate((np.arange(len(starts)), starts.searchsorted(cues, side="right") - 1))
    hashes = np.concatenate((sentences, document.word[cues]))
    return Passages(hashes, np.concatenate((starts, cues)), sentence, credit, sizes)


@lru_cache(maxsize=1)
def _names(document: Document) -> tuple[Hashes, Ints, Bools]:
    """Return each name's hash, the first word of its fullest form, and whether the article is about it."""
    names = document.names
    firsts, lasts = names.first[names.fullest], names.last[names.fullest]
    hashes = extend(extend(document.stem[firsts], document.stem[lasts - 1]), _NAME_MARK)
    weights = np.where(document.section[names.first] == 0, SUBJECT_MENTIONS, 1)
    return hashes, firsts, np.bincount(names.subject, weights, len(hashes)) >= SUBJECT_MENTIONS


def habit_uses(document: Document, origins: Origins, counted: Bools) -> tuple[Ints, Hashes, Bools]:
    """Return what to count for the sources: each thing's article, its hash, and whether the article is about it.

    The source itself is one such thing. The others must start in a word that is `counted`.
    """
    names, name_firsts, about = _names(document)
    passages = _passages(document)
    firsts = np.concatenate((name_firsts, passages.first))
    kept = counted[firsts]
    owners = document.owner[firsts[kept]]
    hashes = np.concatenate((names, passages.hashes))[kept] ^ origins.source[owners]
    subjects = np.zeros(len(owners) + len(origins.source), bool)
    about = about[kept[: len(names)]]
    subjects[: len(about)] = about
    return np.concatenate((owners, np.arange(len(origins.source)))), np.concatenate((hashes, origins.source)), subjects


class Habits(NamedTuple):
    words: Bools
    """By word: it stands in a dateline, a credit or a stock sentence."""
    names: Bools
    """By subject of `Document.names`: the source names it whatever the subject."""
    subject_share: Floats
    """By subject: how often the source's articles that hold the name are about it. One more entry, zero, comes last."""

    def without(self, kept: Bools, document: Document) -> Habits:
        """Take out these words, and the names that start in them."""
        names = document.names
        return self._replace(words=self.words & ~kept, names=self.names & ~kept[names.first[names.fullest]])


def find_habits(document: Document, origins: Origins, statistics: Statistics | None) -> Habits:
    """Nothing in a title is a habit."""
    words = _datelines(document)
    names, name_firsts, about = _names(document)
    if statistics is None:
        return Habits(words, np.zeros(len(names), bool), np.zeros(len(names) + 1))
    passages = _passages(document)
    owners = document.owner[np.concatenate((name_firsts, passages.first))]
    hashes = np.concatenate((names, passages.hashes)) ^ origins.source[owners]
    holding, subject = statistics.habits(np.concatenate((hashes, origins.source)))
    articles = holding[len(hashes) :].astype(float)[owners]

    needed = np.clip(PASSAGE_SHARE * articles[len(names) :], *PASSAGE_ARTICLES)
    stock = np.zeros(len(passages.sizes), bool)
    stock[passages.sentence[holding[len(names) : len(hashes)] >= needed]] = True
    # A text that is mostly stock sentences is a copy or a form, such as a daily notice, and they are its story.
    sentence_owners = owners[len(names) :][: len(stock)]
    stock_words = np.bincount(sentence_owners, passages.sizes * (stock & ~passages.credit), len(document.articles))
    stock &= passages.credit | (2 * stock_words <= document.sizes)[sentence_owners]
    words |= stock.repeat(passages.sizes) & (document.section > 0)

    holding, subject = holding[: len(names)], subject[: len(names)]
    frequent = holding >= np.maximum(NAME_ARTICLES, NAME_SHARE * articles[: len(names)])
    shares = np.zeros(len(names) + 1)
    shares[:-1] = (subject - about).clip(0) / (holding.clip(1) + 2)
    return Habits(words, frequent & (subject < SUBJECT_SHARE * holding) & ~about, shares)


def _datelines(document: Document) -> Bools:
    """Mark "OSLO (NTB):" and the like where it opens the lead or the body. It needs no corpus."""
    marked = np.zeros(len(document), bool)
    for number, start in enumerate(document.section_starts[:-1].tolist()):
        article, section = divmod(number, len(SECTIONS))
        found = section and _DATELINE.match(document.text, start, document.text_range(article)[1])
        if found and not found[2].islower():
            first, last = document.start.searchsorted((start, start + len(found[1])))
            if (document.flags[first:last] & (CAPITAL | NONWORD | STANDARD)).all():
                marked[first : document.start.searchsorted(found.end())] = True
    return marked
