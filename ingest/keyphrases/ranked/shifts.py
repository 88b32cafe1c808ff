"""What moves a phrase after the model has spoken: the user's options, and what gold keyphrases cannot teach."""

from math import log
from typing import NamedTuple

import numpy as np

from ingest.keyphrases.ranked.candidates import Candidates
from ingest.keyphrases.ranked.reading import Reading
from ingest.keyphrases.tagger import ADJECTIVE, Tags
from ingest.text.arrays import Bools, Floats, Ints
from ingest.text.language import GENITIVE
from ingest.text.stopwords import CONTENT

NOUNLESS_PENALTY = 1.0
LOOSE_PENALTY = 1.2
SUBJECT_BONUS = 1.4
SUBJECT_ARTICLES = (8, 40)
"""The bonus sets in, and is full, when so many articles repeat the phrase."""


class Shift(NamedTuple):
    name: str
    value: Floats | Ints | Bools
    effect: Floats
    """Added to the log-odds."""


def has_noun(reading: Reading, candidates: Candidates) -> Bools:
    document = reading.document
    return candidates.sum_words(Tags(document.classes, document.proper).noun.astype(np.float32)) > 0


def stray(reading: Reading, candidates: Candidates, nouns: Bools) -> Shift:
    """An adjective says little by itself. Romance ones often name a nation, and may stay if the text repeats them."""
    value = ~nouns & ((candidates.count == 1) | (not reading.document.language.head_first))
    return Shift("phrase: has no noun", value, -NOUNLESS_PENALTY * value)


def unvouched(reading: Reading, candidates: Candidates) -> Shift:
    """The model learnt from English that a run of words is a phrase. Elsewhere it is as often a piece of a clause.

    So a phrase pays for each word before its last that is no adjective, genitive or name: in full if it occurs
    once, and half if twice, since a lead often echoes the title.
    """
    document = reading.document
    loose = ((document.classes[:, ADJECTIVE] < 2) & ~document.name_joints[1:] & ~document.has(GENITIVE)).astype(
        np.float32
    )
    value = candidates.sum_words(loose) - loose[candidates.first + candidates.length - 1]
    value *= (3 - candidates.count).clip(0) / 2
    return Shift("phrase: words that may not belong together", value, -LOOSE_PENALTY * value)


def subject(reading: Reading, candidates: Candidates) -> Shift:
    """Favour what other articles are about too: such phrases join articles, in a query as in a classifier."""
    df, repeated = candidates.corpus_counts(reading.statistics)
    low, high = SUBJECT_ARTICLES
    established = np.log(repeated.clip(low, high) / low) / log(high / low)
    effect = SUBJECT_BONUS * established * repeated / (df + 5) * (reading.marks[candidates.first] == CONTENT)
    return Shift("phrase: articles in the corpus that repeat it", repeated, effect)


def reweighted(chosen: Floats, fitted: Floats) -> Shift:
    """Move a phrase as far as the user's section weights and word score move its RAKE score."""
    ours, theirs = (scores / max(float(scores.mean()), 1e-9) + 0.05 for scores in (chosen, fitted))
    return Shift("phrase: RAKE score by your weights and word score", chosen, np.log(ours / theirs))


def inherited(odds: Floats, short: Ints, full: Ints) -> Shift:
    """A phrase ranks at least as high as a form that it stands in for, such as a surname."""
    effect = np.zeros(len(odds))
    np.maximum.at(effect, full, odds[short] - odds[full])
    return Shift("phrase: stands in for another form", effect > 0, effect)


def cluster(candidates: Candidates, odds: Floats, pool: Ints) -> tuple[Shift, Ints]:
    """Let each phrase of the pool absorb those that contain it, and add up their odds. Also return the absorbed."""
    among = np.zeros(len(odds), bool)
    among[pool] = True
    heads, absorbed = candidates.containments(among)
    total = odds.astype(float)
    np.logaddexp.at(total, heads, odds[absorbed])
    members = np.bincount(heads, minlength=len(odds))
    return Shift("phrase: longer phrases that it absorbs", members, total - odds), absorbed
