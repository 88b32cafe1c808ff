"""What moves a phrase after the model has spoken: the user's options, and what gold keyphrases cannot teach."""

from math import log
from typing import NamedTuple

import numpy as np

from ingest.keyphrases.ranked.candidates import NO_NAME, Candidates
from ingest.keyphrases.ranked.features import tag_rate
from ingest.keyphrases.tagger import ADJECTIVE, Tags
from ingest.text.arrays import Bools, Floats, Ints
from ingest.text.language import GENITIVE
from ingest.text.names.mentions import CONCEPT, PLACE
from ingest.text.stopwords import CONTENT

PENALTY = 2.0
EVERYWHERE = (0.3, 0.7)
"""The penalty sets in, and is full, at these shares of the articles."""
EVERYWHERE_DOUBT = 20
"""So many more articles are assumed, since a few may well share their subject."""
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


def has_noun(candidates: Candidates) -> Bools:
    document = candidates.document
    return candidates.sum_words(Tags(document.classes, document.proper).noun.astype(np.float32)) > 0


def habitual(candidates: Candidates) -> Bools:
    """Say which are names that the source repeats whatever the subject. A place or a usual tag is never one."""
    habits: Bools = candidates.reading.habits.names[candidates.subject] & (candidates.subject != NO_NAME)
    habits &= (candidates.kind != PLACE) & (candidates.kind != CONCEPT)
    if candidates.tag_uses.held[habits].any():
        habits &= 2 * candidates.tag_uses.held <= candidates.tagged_holders()
    return habits


def stray(candidates: Candidates) -> Shift:
    """An adjective says little by itself. Romance ones often name a nation, and may stay if the text repeats them."""
    value = ~has_noun(candidates) & ((candidates.count == 1) | (not candidates.document.language.head_first))
    return Shift("phrase: has no noun", value, -NOUNLESS_PENALTY * value)


def unvouched(candidates: Candidates) -> Shift:
    """The model learnt from English that a run of words is a phrase. Elsewhere it is as often a piece of a clause.

    So a phrase pays for each word before its last that is no adjective, genitive or name: in full if it occurs
    once, and half if twice, since a lead often echoes the title.
    """
    document = candidates.document
    loose = ((document.classes[:, ADJECTIVE] < 2) & ~document.name_joints[1:] & ~document.has(GENITIVE)).astype(
        np.float32
    )
    value = candidates.sum_words(loose) - loose[candidates.first + candidates.length - 1]
    value *= (3 - candidates.count).clip(0) / 2
    return Shift("phrase: words that may not belong together", value, -LOOSE_PENALTY * value)


def subject(candidates: Candidates) -> Shift:
    """Favour what other articles are about too: such phrases join articles, in a query as in a classifier."""
    df, repeated = candidates.corpus_counts
    low, high = SUBJECT_ARTICLES
    established = np.log(repeated.clip(low, high) / low) / log(high / low)
    effect = SUBJECT_BONUS * established * repeated / (df + 5) * (candidates.reading.marks[candidates.first] == CONTENT)
    return Shift("phrase: articles in the corpus that repeat it", repeated, effect)


def everywhere(candidates: Candidates, articles: int) -> Shift:
    """A word that most articles have tells none of them apart. Names are left to `habitual`."""
    share = candidates.corpus_counts.df / (articles + EVERYWHERE_DOUBT) * (candidates.kind == CONCEPT)
    return Shift("phrase: share of the articles that hold it", share, np.interp(share, EVERYWHERE, (0, -PENALTY)))


def reweighted(chosen: Floats, fitted: Floats) -> Shift:
    """Move a phrase as far as the user's section weights and word score move its RAKE score."""
    ours, theirs = (scores / max(float(scores.mean()), 1e-9) + 0.05 for scores in (chosen, fitted))
    return Shift("phrase: RAKE score by your weights and word score", chosen, np.log(ours / theirs))


def tagged(candidates: Candidates) -> Shift:
    """For a model that reads no tags: move a phrase by how often it is a publisher's tag where it stands."""
    held = candidates.tag_uses.held
    return Shift("phrase: a tag of other articles that hold it", held, tag_rate(held, candidates.tagged_holders()))


def cluster(candidates: Candidates, odds: Floats, pool: Ints) -> tuple[Shift, Ints]:
    """Let each phrase of the pool absorb those that contain it, and add up their odds. Also return the absorbed."""
    among = np.zeros(len(odds), bool)
    among[pool] = True
    heads, absorbed = candidates.containments(among)
    total = odds.astype(float)
    np.logaddexp.at(total, heads, odds[absorbed])
    members = np.bincount(heads, minlength=len(odds))
    return Shift("phrase: longer phrases that it absorbs", members, total - odds), absorbed
