"""Which candidates a reader would take for a whole: no piece of a name, a clause or a commoner phrase."""

from ingest.keyphrases.ranked.candidates import NO_NAME, Candidates
from ingest.keyphrases.tagger import VERB
from ingest.text import language as flag
from ingest.text.arrays import Bools

COMMON = 3


def fragments(candidates: Candidates) -> Bools:
    document = candidates.document
    first, length, count = candidates.first, candidates.length, candidates.count
    last = first + length - 1
    joints, bonds = document.name_joints, candidates.bonds

    ends = candidates.starts + candidates.lengths
    # "Landets" waits for its noun, but counts towards "landet" where the text has that too.
    cut = joints[candidates.starts] | joints[ends] | (document.flags[ends - 1] & flag.GENITIVE > 0)

    # "Support takes stock" and "council's budget" are chance meetings of words, unless the text repeats them.
    loose = (document.classes[:, VERB] == 4) & ~document.proper & ~document.follows(document.has(flag.NOMINAL))
    loose[1:] |= document.has(flag.CLITIC)[1:] & (document.start[1:] == document.end[:-1])
    verbs = loose.cumsum()
    # So is "living worries" in a text that repeats "cost of living".
    torn = bonds[first] + bonds[last + 1] > 0
    # "Steel flood barrier" only adds a word to a phrase that the text keeps using.
    embellished = (candidates.repeats(first + 1, length - 1) >= COMMON) & (length > 2)
    by_chance = ((verbs[last] > verbs[first]) | torn | embellished) & (count == 1)

    # "Cost" recurs only within "cost of living".
    bound = (length == 1) & (candidates.repeats_around(first, length) == count)
    broken: Bools = (~candidates.any(~cut) | by_chance | bound) & (candidates.subject == NO_NAME)
    return broken
