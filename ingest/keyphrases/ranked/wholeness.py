"""Which candidates a reader would take for a whole: no piece of a name, no piece of a clause."""

import numpy as np

from ingest.keyphrases.ranked.candidates import Candidates
from ingest.keyphrases.tagger import VERB
from ingest.text import language as flag
from ingest.text.arrays import Bools, Ints
from ingest.text.document import Document

COMMON = 3


def fragments(document: Document, candidates: Candidates, max_words: int) -> Bools:
    joints, names = document.name_joints, document.name_ids
    starts, ends = candidates.starts, candidates.starts + candidates.lengths
    left, right = joints[starts], joints[ends]
    # A name too long to list may still give its start or its end.
    too_long = (np.bincount(names) > max_words)[names]
    listed = document.has(flag.STANDARD)
    piece = (left != right) & np.where(left, too_long[starts], too_long[ends]) & ~listed[starts] & ~listed[ends - 1]
    sound = ~(left | right) | (piece & (candidates.lengths >= min(2, max_words)))

    # "Secretary Malcolm Baldrige" is an office and a name.
    seam = np.zeros(len(document), bool)
    seam[1:] = document.has(flag.ROLE)[:-1] & joints[2:] & ~joints[1:-1]
    seams = seam.cumsum()
    # "Support takes stock" and "council's budget" are chance meetings of words, unless the text repeats them.
    loose = (document.classes[:, VERB] == 4) & ~document.proper
    loose[1:] |= document.has(flag.CLITIC)[1:] & (document.start[1:] == document.end[:-1])
    verbs = loose.cumsum()
    first, last = candidates.first, candidates.first + candidates.length - 1
    # So is "living worries" in a text that repeats "cost of living".
    torn = (candidates.bonds[first] + candidates.bonds[last + 1] > 0) & ~joints[last]
    clause = ((verbs[last] > verbs[first]) | torn) & (candidates.count == 1)
    # "Landets" waits for its noun, but counts towards "landet" where the text has that too.
    sound &= ~document.has(flag.GENITIVE)[ends - 1]
    broken: Bools = ~candidates.any(sound) | (seams[last] > seams[first]) | clause
    return broken


def short_forms(document: Document, candidates: Candidates) -> tuple[Ints, Ints]:
    """Return the surnames and the like, and for each the full name under which the text introduces it."""
    joints, names, types = document.name_joints, document.name_ids, document.types
    introduced = np.zeros(len(document), np.intp)
    running = document.section.nonzero()[0][::-1]
    introduced[types[running]] = running
    # "Party" is no short form of "Labour Party" if the text also speaks of a party.
    common = np.bincount(types, document.has(flag.LOWER))[types] > 0
    closing = joints[:-1] & ~joints[1:] & (introduced[types] == np.arange(len(types))) & ~common
    starts, last = candidates.starts, candidates.starts + candidates.lengths - 1
    at = (closing[last] & ~joints[starts] & (names[starts] == names[last])).nonzero()[0]
    short, found = candidates.find(candidates.hash_at(last[at], 1))
    return short[found], candidates.bounds.searchsorted(at[found], side="right") - 1


def bound_words(document: Document, candidates: Candidates) -> tuple[Ints, Ints]:
    """Return the words that recur only within one phrase ("cost" in "cost of living"), and those phrases."""
    repeated = candidates.count > 1
    word_at = np.full(len(document), -1)
    words = (repeated & (candidates.length == 1)).nonzero()[0]
    word_at[candidates.first[words]] = words
    # Where several phrases qualify, the shortest comes last and so has the last word.
    phrases = (repeated & (candidates.length > 1)).nonzero()[0]
    phrases = phrases[(-candidates.length[phrases]).argsort(kind="stable")].repeat(2)
    edges = candidates.first[phrases]
    edges[1::2] += candidates.length[phrases[1::2]] - 1
    words = word_at[edges]
    bound = (words >= 0) & (candidates.count[words] == candidates.count[phrases]) & ~document.proper[edges]
    pairs = dict(zip(words[bound].tolist(), phrases[bound].tolist(), strict=True))
    return np.array(list(pairs), np.intp), np.array(list(pairs.values()), np.intp)


def embellished(document: Document, candidates: Candidates) -> tuple[Ints, Ints]:
    """Return the phrases that occur once and only add a word to a common one ("steel flood barrier"), and those."""
    common = ((candidates.count >= COMMON) & (candidates.length > 1)).nonzero()[0]
    if not len(common):
        return common, common
    ending_at = {
        (start + length, length): phrase
        for phrase, length in zip(common.tolist(), candidates.length[common].tolist(), strict=True)
        for start in candidates.occurrences(phrase)
    }
    once = ((candidates.count == 1) & (candidates.length > 2) & ~document.proper[candidates.first]).nonzero()[0]
    spans = zip(once.tolist(), candidates.first[once].tolist(), candidates.length[once].tolist(), strict=True)
    pairs = {
        phrase: core
        for phrase, first, length in spans
        if (core := ending_at.get((first + length, length - 1))) is not None
    }
    return np.array(list(pairs), np.intp), np.array(list(pairs.values()), np.intp)
