"""What moves a phrase after the model has spoken: the user's options, and what gold keyphrases cannot teach."""

from typing import NamedTuple

import numpy as np

from ingest.keyphrases.ranked.candidates import NO_NAME, Candidates
from ingest.keyphrases.ranked.features import tag_rate
from ingest.keyphrases.ranked.weak_words import weakness
from ingest.keyphrases.tagger import ADJECTIVE, NOUN, VERB, Tags
from ingest.text.arrays import Bools, Floats, Ints
from ingest.text.language import GENITIVE, NOMINAL
from ingest.text.names.mentions import CONCEPT, NAME, PLACE
from ingest.text.patterns import SPACE

EVERYWHERE_PENALTY = 2.0
EVERYWHERE = (0.3, 0.7)
"""The penalty sets in, and is full, at these shares of the articles."""
EVERYWHERE_DOUBT = 20
"""So many more articles are assumed, since a few may well share their subject."""
HALF, MOSTLY = 2, 3
"""Quarters of a word's uses."""
USUAL_TAG = 3
"""No phrase is weak or a repeat that so many articles have as a tag."""
WEAK_PENALTY = 2.0
NOUNLESS_PENALTY = 1.5
MORE_HEED = 0.4
MAIN_MENTIONS = 3
MAIN_RANK = 7
JUST_AHEAD = 1e-4
"""A tie would be settled by rounding errors."""
LOOSE_PENALTY = 1.2


class Shift(NamedTuple):
    name: str
    value: Floats | Ints | Bools
    effect: Floats
    """Added to the log-odds."""


def has_noun(candidates: Candidates) -> Bools:
    """A phrase's head is its first word or its last."""
    document, edges = candidates.document, np.concatenate((candidates.first, candidates.first + candidates.length - 1))
    nouns = Tags(document.classes[edges], document.proper[edges]).noun
    return nouns[: len(candidates)] | nouns[len(candidates) :]


def habitual(candidates: Candidates) -> Bools:
    """Say which are names that the source repeats whatever the subject. A place or a usual tag is never one."""
    habits: Bools = candidates.reading.habits.names[candidates.subject] & (candidates.subject != NO_NAME)
    habits &= (candidates.kind != PLACE) & (candidates.kind != CONCEPT)
    if len(tagged := (habits & (candidates.tag_uses.held > 0)).nonzero()[0]):
        habits[tagged] = (2 * candidates.tag_uses.held <= candidates.tagged_holders)[tagged]
    return habits


def stray(candidates: Candidates) -> Shift:
    """An adjective or a verb says little by itself, also with a capital: "Ukrainian"."""
    document = candidates.document
    adjective = (document.classes[candidates.first, ADJECTIVE] >= MOSTLY) & (candidates.length == 1)
    value = ~has_noun(candidates) | (adjective & (candidates.kind >= NAME))
    return Shift("phrase: has no noun", value, -NOUNLESS_PENALTY * value)


def weak(candidates: Candidates) -> Shift:
    """Readers' keyphrases are full of generic words and offices, so the model cannot learn that editors strike them."""
    value = weakness(candidates) * (candidates.tag_uses.held < USUAL_TAG)
    return Shift("phrase: generic, an office, a credit or a name in passing", value, -WEAK_PENALTY * value)


def unvouched(candidates: Candidates) -> Shift:
    """The model learnt from English that a run of words is a phrase. Elsewhere it is as often a piece of a clause.

    So a phrase pays for each word before its last that is no adjective, genitive or name: in full if it occurs
    once, and half if twice, since a lead often echoes the title.
    """
    document = candidates.document
    belongs = (document.classes[:, ADJECTIVE] >= HALF) | document.name_joints[1:] | document.has(GENITIVE)
    loose = 1.0 - belongs
    value = candidates.sum_words(loose) - loose[candidates.first + candidates.length - 1]
    value *= (3 - candidates.count).clip(0) / 2
    return Shift("phrase: words that may not belong together", value, -LOOSE_PENALTY * value)


def not_nominal(candidates: Candidates) -> Shift:
    """Where the model has not learnt the language, a concept must surely end in a noun, and hold no verb."""
    document, lasts = candidates.document, candidates.starts + candidates.lengths - 1
    classes = document.classes[candidates.first + candidates.length - 1]
    before = (document.flags[lasts - 1] & NOMINAL > 0) | (document.classes[lasts - 1, ADJECTIVE] >= HALF)
    shown_as_noun = candidates.any(before & (document.gap[lasts] == SPACE))
    doubtful = np.where(classes[:, NOUN] < HALF, classes.any(axis=1), (classes[:, VERB] > 0) & ~shown_as_noun)
    doubtful |= (candidates.sum_words(document.classes[:, VERB] >= MOSTLY) > 0) & (candidates.length > 1)
    value = doubtful & (candidates.kind == CONCEPT)
    return Shift("phrase: may be an adjective or hold a verb", value, -NOUNLESS_PENALTY * value)


def most_named(candidates: Candidates, odds: Floats) -> Shift:
    """Whom or what the article names most is among its first keyphrases, however unknown the name."""
    mentions = candidates.count * (candidates.kind != CONCEPT)
    # Of names that are mentioned equally often, the first to be named has the lowest subject.
    claims = mentions * len(candidates.document) - candidates.subject
    ranges, effect = candidates.document.ranges(candidates.owner), np.zeros(len(odds))
    most_named = (claims == candidates.document.highest(claims, candidates.owner)) & (mentions >= MAIN_MENTIONS)
    for most in most_named.nonzero()[0].tolist():
        own = ranges[candidates.owner.item(most)]
        rivals = np.sort(odds[own])
        if len(rivals) > MAIN_RANK and odds[most] < rivals[-MAIN_RANK]:
            effect[most] = rivals[-MAIN_RANK] + JUST_AHEAD - odds[most]
    return Shift("phrase: the name that the article mentions most", mentions, effect)


def everywhere(candidates: Candidates, articles: int) -> Shift:
    """A word that most articles have tells none of them apart. Names are left to `habitual`."""
    share = candidates.corpus_counts.df / (articles + EVERYWHERE_DOUBT) * (candidates.kind == CONCEPT)
    effect = np.interp(share, EVERYWHERE, (0, -EVERYWHERE_PENALTY))
    return Shift("phrase: share of the articles that hold it", share, effect)


def reweighted(candidates: Candidates, chosen: Floats, fitted: Floats) -> Shift:
    """Move a phrase as far as the user's section weights and word score move its RAKE score."""
    owner = candidates.owner

    def against_the_mean(scores: Floats) -> Floats:
        means = np.bincount(owner, scores)[owner] / np.bincount(owner)[owner]
        shares: Floats = scores / np.maximum(means, 1e-9) + 0.05
        return shares

    ours, theirs = against_the_mean(chosen), against_the_mean(fitted)
    return Shift("phrase: RAKE score by your weights and word score", chosen, np.log(ours / theirs))


def tagged(candidates: Candidates, model_reads_tags: bool) -> Shift:
    """Move a phrase by how often it is a publisher's tag where it stands.

    A model that reads tags has learnt from small corpora too, whose counts say little, and heeds them too little.
    """
    held = candidates.tag_uses.held
    effect = tag_rate(held, candidates.tagged_holders) * (MORE_HEED if model_reads_tags else 1)
    return Shift("phrase: a tag of other articles that hold it", held, effect)


def cluster(candidates: Candidates, odds: Floats, pool: Ints) -> tuple[Shift, Ints]:
    """Let each phrase of the pool absorb those that contain it, and add up their odds. Also return the absorbed."""
    among = np.zeros(len(odds), bool)
    among[pool] = True
    heads, absorbed = candidates.containments(among)
    total = odds.astype(float)
    np.logaddexp.at(total, heads, odds[absorbed])
    members = np.bincount(heads, minlength=len(odds))
    return Shift("phrase: longer phrases that it absorbs", members, total - odds), absorbed
