"""From scored candidates to a list that reads well: whole names, and nothing said twice."""

import numpy as np

from ingest.keyphrases.ranked.candidates import Candidates, name_joints
from ingest.text import language as flag
from ingest.text.arrays import Bools, Floats
from ingest.text.document import Document

MIN_ALONE = 2


def fragments(document: Document, candidates: Candidates, max_words: int) -> Bools:
    """Say which phrases occur only as a piece of a name. A name too long to list may still give its start or end."""
    joints = name_joints(document)
    starts, ends = candidates.starts, candidates.starts + candidates.lengths
    left, right = joints[starts], joints[ends]
    names = (~joints).cumsum()
    too_long = (np.bincount(names) > max_words)[names]
    piece = (
        (left != right) & np.where(left, too_long[starts], too_long[ends]) & (candidates.lengths >= min(2, max_words))
    )
    return ~candidates.any(~(left | right) | piece)


def select(document: Document, candidates: Candidates, odds: Floats, allowed: Bools, keep: int) -> list[int]:
    """Take phrases best first, passing over those that mostly occur where a better one does."""
    order = (-odds).argsort(kind="stable")
    covered = bytearray(len(document))
    chosen: list[int] = []
    for phrase in order[allowed[order]].tolist():
        length = candidates.length.item(phrase)
        starts = candidates.occurrences(phrase)
        alone = sum(covered.find(1, start, start + length) < 0 for start in starts)
        if alone < min(len(starts), MIN_ALONE):
            continue
        chosen.append(phrase)
        if len(chosen) == keep:
            break
        for start in starts:
            covered[start : start + length] = b"\1" * length
    return chosen


def display_merit(document: Document, candidates: Candidates) -> Floats:
    """Rate each occurrence as the form to show: the commonest spelling, not in a headline's or a sentence's capitals."""
    uses = np.bincount(document.forms)[document.forms]
    first, last = candidates.starts, candidates.starts + candidates.lengths - 1
    shouted = document.has(flag.UPPER) & ~document.telling
    plain = document.telling | document.has(flag.LOWER)
    merit: Floats = (uses[first] + uses[last]) * (1 + plain[first] + plain[last]) * np.where(shouted[last], 0.01, 1)
    return merit
