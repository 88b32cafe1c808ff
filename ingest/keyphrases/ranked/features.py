"""What the model knows of a candidate. No feature names a word, so one model serves every language.

Each feature is filed under the words that `explain` shows. Corpus counts enter as rates that level off, so that
a model fitted on hundreds of articles holds for millions.
"""

from math import log
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ingest.keyphrases.core import WordScores
from ingest.keyphrases.ranked.candidates import Candidates
from ingest.keyphrases.ranked.reading import Reading
from ingest.stoplist.statistics import StemCounts
from ingest.text import language as flag
from ingest.text.arrays import Floats, Ints
from ingest.text.frequencies import LEVELS_A_DECADE, NO_LIST
from ingest.text.patterns import SENTENCE, SPACE
from ingest.text.stopwords import FIXED, LEARNT, NOT_A_WORD

FULL_CORPUS = 500
OPENING_WORDS = 60
Columns = dict[str, NDArray[Any]]


class Features(NamedTuple):
    values: Floats
    """A row for each feature and a column for each candidate."""
    names: list[tuple[str, str]]
    """For each row, what it describes (the phrase, its first word...) and what it measures."""


def rarity(df: Floats, articles: int) -> Floats:
    """Return an inverse document frequency that stops growing at `FULL_CORPUS` articles."""
    return -np.log(np.maximum(df, 1) / np.float32(articles + 1) + np.float32(1 / FULL_CORPUS))


def _stack(columns: Columns) -> Floats:
    return np.array(list(columns.values()), np.float32)


def _words(reading: Reading, scores: WordScores) -> Columns:
    document, marks, statistics, _ = reading
    types, size = document.types, len(document)
    count = np.bincount(types)[types]
    log_count = np.log(count, dtype=np.float32)
    first = np.empty(size, np.int32)
    first[types[::-1]] = np.arange(size - 1, -1, -1)
    first = first[types]
    nominal, verbal = (document.follows(document.has(cue)) for cue in (flag.NOMINAL, flag.VERBAL))
    corpus = statistics.stems(document.stem) if statistics else StemCounts(*np.zeros((9, size), np.float32))
    rare = rarity(corpus.df, statistics.articles if statistics else 0)
    uses = corpus.occurrences + 3
    noun, adjective, verb, other = document.classes.T
    common = np.where(document.commonness != NO_LIST, document.commonness / np.float32(LEVELS_A_DECADE), np.float32(1))
    return {
        "occurrences (log)": log_count,
        "rarity in the corpus": rare,
        "RAKE degree (log)": np.log1p(scores.degree, dtype=np.float32),
        "RAKE ratio (log)": np.log1p(scores.ratio, dtype=np.float32),
        "first position (log)": np.log1p(first, dtype=np.float32),
        "in the title": document.section[first] == 0,
        "occurrences times rarity": rare * (log_count + 0.5),
        "commonness in the language (log)": common,
        "occurrences times rarity in the language": (4 - common) * (log_count + 0.5),
        "repeated within other articles": (corpus.repeated_df + 0.6) / (corpus.df + 3),
        "after an article or preposition, in the corpus": (corpus.after_nominal + 1.2) / uses,
        "after a pronoun or auxiliary, in the corpus": (corpus.after_verbal + 0.3) / uses,
        "before a stopword, in the corpus": (corpus.before_stop + 1.8) / uses,
        "after a stopword, in the corpus": (corpus.after_stop + 1.8) / uses,
        "capitalised, in the corpus": (corpus.capitalised + 0.2) / (corpus.telling + 1),
        "after an article or preposition": np.bincount(types, nominal)[types] / (count + 1),
        "after a pronoun or auxiliary": np.bincount(types, verbal)[types] / (count + 1),
        "noun": noun,
        "adjective": adjective,
        "verb": verb,
        "adverb": other,
        "name": document.proper,
        "acronym": document.has(flag.UPPER) & document.telling,
        "hyphenated": document.has(flag.HYPHEN),
        "has a digit": document.has(flag.DIGIT),
        "letters (log)": np.log(document.end - document.start, dtype=np.float32),
        "learnt stopword": marks == LEARNT,
        "standard stopword": marks == FIXED,
    }


def _neighbours(reading: Reading) -> Columns:
    document, marks, _, _ = reading
    content = marks <= LEARNT
    noun, adjective, verb, _ = document.classes.T * (content & ~document.proper)
    return {
        "content word": content,
        "learnt stopword": marks == LEARNT,
        "number": marks == NOT_A_WORD,
        "article or preposition": document.has(flag.NOMINAL),
        "pronoun or auxiliary": document.has(flag.VERBAL),
        "linking word": document.has(flag.LINK),
        "calendar or reporting word": document.has(flag.SEED),
        "name": document.proper,
        "noun": noun,
        "adjective": adjective,
        "verb": verb,
    }


def _nesting(candidates: Candidates, size: int) -> Floats:
    """Return for each occurrence how often a longer, repeated phrase around it occurs, relative to its own count."""
    counts = candidates.count.repeat(candidates.count).astype(np.float32)
    width = size + 2
    grid = np.zeros((int(candidates.length.max()) + 3) * width, np.float32)
    at = candidates.lengths * width + candidates.starts + 2
    grid[at] = counts
    longer = grid[at + np.array([[width], [width - 1], [2 * width], [2 * width - 2]])].max(axis=0)
    share: Floats = (longer > 1) * longer / counts
    return share


def _settings(reading: Reading, candidates: Candidates) -> tuple[Floats, list[tuple[str, str]], Floats]:
    """Average over a phrase's occurrences what stands around it. Also return how often it fills its run."""
    document = reading.document
    size = len(document)
    starts, ends = candidates.starts, candidates.starts + candidates.lengths
    joined = np.append(document.gap == SPACE, False)
    left_joined, right_joined = joined[starts], joined[ends]
    neighbours = _neighbours(reading)
    near = np.array(list(neighbours.values()), np.uint8)
    left = near.take(starts - 1, axis=1) * left_joined
    right = near.take(ends, axis=1, mode="clip") * right_joined
    whole = (left[0] | right[0]) == 0
    joints, bonds = document.name_joints, candidates.bonds
    own = {
        "after punctuation": ~left_joined,
        "before punctuation": ~right_joined,
        "fills its run": whole,
        "inside a longer, repeated phrase": _nesting(candidates, size),
        "starts within a repeated phrase": bonds[starts],
        "ends within a repeated phrase": bonds[ends],
        "cuts a name": joints[starts] | joints[ends],
        "in quotation marks": document.quoted[starts] & document.quoted.take(ends, mode="clip"),
        "opens a sentence": document.gap[starts] >= SENTENCE,
        "mean position": starts / size,
        "is a name": document.proper[starts] & document.proper[ends - 1],
        "in the opening words": starts < OPENING_WORDS,
        "inflected": (document.word != document.stem)[ends - 1],
    }
    names = [(part, name) for part in ("word before", "word after") for name in neighbours]
    values = candidates.mean(np.concatenate([left, right, _stack(own)]))
    return values, [*names, *(("phrase", name) for name in own)], candidates.total(whole.astype(np.float32))


def _phrases(reading: Reading, candidates: Candidates, rake: Floats, whole: Floats, edges: Floats) -> Columns:
    document, _, statistics, _ = reading
    first, length, count, size = candidates.first, candidates.length, candidates.count, len(document)
    corpus = candidates.corpus_counts(statistics)
    articles = statistics.articles if statistics else 0
    single = length == 1
    counted = ~single & (length <= 3)
    rare = rarity(corpus.df, articles)
    log_count = np.log(count, dtype=np.float32)
    salience = log_count + np.log(rare + 0.5)
    weighted = np.log(candidates.total(np.float32(3) - document.section[candidates.starts]))
    rake = np.log1p(rake)
    return {
        "one word": single,
        "two words": length == 2,
        "three words": length == 3,
        "occurrences (log)": log_count,
        "occurs once": count == 1,
        "occurrences by section, against the most (log)": weighted - weighted.max(),
        "times that it fills its run (log)": np.log1p(whole),
        "first position (log)": np.log1p(first, dtype=np.float32),
        "first position, as a share of the text": first / size,
        "spread over the text": (candidates.starts[candidates.bounds[1:] - 1] - first) / size,
        "in the title": document.section[first] == 0,
        "rarity in the corpus": rare,
        "repeated within other articles": counted * (corpus.repeated_df + 0.3) / (corpus.df + 3),
        "occurrences times rarity, against the most (log)": salience - salience.max(),
        "RAKE score, against the best (log)": rake - rake.max(),
        "share of its first word's occurrences (log)": log_count - edges[0, 0],
        "share of its last word's occurrences (log)": log_count - edges[1, 0],
        "size of the corpus (log)": np.full(len(count), log(min(articles, FULL_CORPUS) + 1)),
    }


def describe(reading: Reading, candidates: Candidates, scores: WordScores) -> Features:
    """Return the features of one or more candidates."""
    columns = _words(reading, scores)
    words = _stack(columns)
    first: Ints = candidates.first
    edges = np.stack([words.take(first, axis=1), words.take(first + candidates.length - 1, axis=1)])
    mean = candidates.sum_words(words) / candidates.length.astype(np.float32)
    settings, setting_names, whole = _settings(reading, candidates)
    phrases = _phrases(reading, candidates, candidates.sum_words(scores.degree), whole, edges)
    names = [(part, name) for part in ("first word", "last word", "words") for name in columns]
    names += [*setting_names, *(("phrase", name) for name in phrases)]
    return Features(np.concatenate([*edges, mean, settings, _stack(phrases)], dtype=np.float32), names)
