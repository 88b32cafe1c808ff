"""What the model knows of a candidate. No feature names a word, so one model serves every language.

Each feature is filed under the words that `explain` shows. Corpus counts enter as rates that level off, so that
a model fitted on hundreds of articles holds for millions. Model files rely on the order: add new features at the end.
"""

from math import log
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ingest.keyphrases.core import WordScores
from ingest.keyphrases.ranked.candidates import NO_NAME, Candidates
from ingest.keyphrases.tagger import NOUN
from ingest.stoplist.statistics import StemCounts
from ingest.text import language as flag
from ingest.text.arrays import Floats, Ints, within
from ingest.text.frequencies import LEVELS_A_DECADE, NO_LIST
from ingest.text.names.gazetteer import REGION, TOWN
from ingest.text.names.mentions import CONCEPT, ORGANISATION, PERSON, PLACE
from ingest.text.patterns import SENTENCE, SPACE
from ingest.text.stopwords import FIXED, LEARNT, NOT_A_WORD

FULL_CORPUS = 500
OPENING_WORDS = 60
MANY_TAGS = 50
USUAL_TAG_RATE = 0.05
Columns = dict[str, NDArray[Any]]

_ROOT_LETTERS = 4
_PLACE_LISTS = np.array([[REGION], [TOWN]], np.uint8)
_COMMONNESS = np.arange(256, dtype=np.float32) / LEVELS_A_DECADE
_COMMONNESS[NO_LIST] = 1
_WORD_FLAGS = np.array([[flag.UPPER], [flag.HYPHEN], [flag.DIGIT]], np.uint32)
_NEIGHBOUR_FLAGS = np.array([[flag.NOMINAL], [flag.VERBAL], [flag.LINK], [flag.SEED]], np.uint32)


class Features(NamedTuple):
    values: Floats
    """A row for each feature and a column for each candidate."""
    parts: list[tuple[str, list[str]]]
    """For each block of rows, what it describes (the phrase, its first word...) and what each row measures."""

    @property
    def names(self) -> list[str]:
        return [f"{part}: {name}" for part, names in self.parts for name in names]


def rarity(df: Floats, articles: int) -> Floats:
    """Return an inverse document frequency that stops growing at `FULL_CORPUS` articles."""
    return -np.log(np.maximum(df, 1) / np.float32(articles + 1) + np.float32(1 / FULL_CORPUS))


def tag_rate(held: Floats, holders: Floats) -> Floats:
    """Return the log of how often a phrase is a tag where it stands, against the usual; zero where nothing is known."""
    return np.log((held + 2 * USUAL_TAG_RATE) / (holders + 2) / USUAL_TAG_RATE)


def _stack(columns: Columns) -> Floats:
    return np.array(list(columns.values()), np.float32)


def glance(candidates: Candidates, scores: WordScores) -> Features:
    """Return the few features that are cheap enough for every candidate: they tell the hopeless from the rest."""
    document, first, length = candidates.document, candidates.first, candidates.length
    last = first + length - 1
    section_weights = np.float32(3) - document.section[candidates.starts]
    weighted = np.log(candidates.total(section_weights))
    rake = np.log1p(candidates.sum_words(scores.degree))
    columns = {
        "one word": length == 1,
        "two words": length == 2,
        "occurrences (log)": np.log(candidates.count, dtype=np.float32),
        "occurrences by section, against the most (log)": weighted - document.highest(weighted, candidates.owner),
        "first position (log)": np.log1p(document.position[candidates.opening], dtype=np.float32),
        "in the title": document.section[candidates.opening] == 0,
        "RAKE score, against the best (log)": rake - document.highest(rake, candidates.owner),
        "a whole name": candidates.kind != CONCEPT,
        "a place": candidates.kind == PLACE,
        "words in its run": scores.run_length[first] - length,
        "ends in a noun": document.classes[last, NOUN],
        "commonness of its rarer end (log)": _COMMONNESS[
            np.minimum(document.commonness[first], document.commonness[last])
        ],
        "a tag of other articles that hold it (log)": np.log1p(np.minimum(candidates.tag_uses.held, MANY_TAGS)),
    }
    return Features(_stack(columns), [("phrase", list(columns))])


def _words(candidates: Candidates, scores: WordScores, at: Ints) -> Columns:
    """Describe the words at these positions."""
    document, statistics = candidates.document, candidates.reading.statistics
    types, size = document.types, len(document)
    own = types[at]
    count = np.bincount(types)[own].astype(np.float32)
    log_count = np.log(count)
    first = np.empty(size, np.int32)
    first[types[::-1]] = np.arange(size - 1, -1, -1)
    first = first[own]
    cues = document.flags[:-1] * (document.gap[1:] == SPACE)
    nominal, verbal = (np.bincount(types[1:], cues & cue > 0, size)[own] for cue in (flag.NOMINAL, flag.VERBAL))
    corpus = statistics.stems(document.stem[at]) if statistics else StemCounts(*np.zeros((9, len(at)), np.float32))
    rare = rarity(corpus.df, statistics.articles if statistics else 0)
    uses = corpus.occurrences + 3
    noun, adjective, verb, other = document.classes[at].T
    common = _COMMONNESS[document.commonness[at]]
    upper, hyphen, digit = document.flags[at] & _WORD_FLAGS > 0
    marks = candidates.reading.marks[at]
    return {
        "occurrences (log)": log_count,
        "rarity in the corpus": rare,
        "RAKE degree (log)": np.log1p(scores.degree[at]),
        "RAKE ratio (log)": np.log1p(scores.ratio[at]),
        "first position (log)": np.log1p(document.position[first]),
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
        "after an article or preposition": nominal / (count + 1),
        "after a pronoun or auxiliary": verbal / (count + 1),
        "noun": noun,
        "adjective": adjective,
        "verb": verb,
        "adverb": other,
        "name": document.proper[at],
        "acronym": upper & document.telling[at],
        "hyphenated": hyphen,
        "has a digit": digit,
        "letters (log)": np.log(document.end[at] - document.start[at]),
        "learnt stopword": marks == LEARNT,
        "standard stopword": marks == FIXED,
    }


def _neighbours(candidates: Candidates, at: Ints) -> Columns:
    document = candidates.document
    marks, proper = candidates.reading.marks[at], document.proper[at]
    content = marks <= LEARNT
    noun, adjective, verb, _ = document.classes[at].T * (content & ~proper)
    nominal, verbal, link, seed = document.flags[at] & _NEIGHBOUR_FLAGS > 0
    return {
        "content word": content,
        "learnt stopword": marks == LEARNT,
        "number": marks == NOT_A_WORD,
        "article or preposition": nominal,
        "pronoun or auxiliary": verbal,
        "linking word": link,
        "calendar or reporting word": seed,
        "name": proper,
        "noun": noun,
        "adjective": adjective,
        "verb": verb,
    }


def _settings(candidates: Candidates) -> tuple[Features, Floats]:
    """Average over a phrase's occurrences what stands around it. Also return how often it fills its run."""
    document, starts = candidates.document, candidates.starts
    owner, ends = document.owner[starts], starts + candidates.lengths
    lasts = ends - 1
    # Past an article's last word comes its first, which no space joins to anything.
    edges = np.concatenate((starts, np.where(ends == document.bounds[owner + 1], document.bounds[owner], ends)))
    joined = document.gap[edges] == SPACE
    neighbours = _neighbours(candidates, np.concatenate((starts - 1, edges[len(starts) :])))
    near = _stack(neighbours) * joined
    left, right = near[:, : len(starts)], near[:, len(starts) :]
    parted = ~joined
    quoted = document.quoted[edges]
    whole = left[0] + right[0] == 0
    bonds = np.log(np.maximum(candidates.bonds[edges], 1))
    nested = candidates.repeats_around(starts, candidates.lengths) / candidates.count.repeat(candidates.count)
    own = {
        "after punctuation": parted[: len(starts)],
        "before punctuation": parted[len(starts) :],
        "fills its run": whole,
        "inside a longer, repeated phrase": nested,
        "starts within a repeated phrase": bonds[: len(starts)],
        "ends within a repeated phrase": bonds[len(starts) :],
        "cuts a name": document.name_joints[starts] | document.name_joints[ends],
        "in quotation marks": quoted[: len(starts)] & quoted[len(starts) :],
        "opens a sentence": document.gap[starts] >= SENTENCE,
        "mean position": document.position[starts] / document.sizes[owner],
        "is a name": document.proper[starts] & document.proper[lasts],
        "in the opening words": document.position[starts] < OPENING_WORDS,
        "inflected": document.word[lasts] != document.stem[lasts],
    }
    sums = np.add.reduceat(np.concatenate((left, right, _stack(own))), candidates.bounds[:-1], axis=1)
    parts = [("word before", list(neighbours)), ("word after", list(neighbours)), ("phrase", list(own))]
    wholes = sums[2 * len(neighbours) + list(own).index("fills its run")]
    return Features(sums / candidates.count.astype(np.float32), parts), wholes


def _phrases(candidates: Candidates, glanced: Columns, whole: Floats, word_counts: tuple[Floats, Floats]) -> Columns:
    document, statistics = candidates.document, candidates.reading.statistics
    size = document.sizes[candidates.owner]
    opening, length, count = candidates.opening, candidates.length, candidates.count
    corpus = candidates.corpus_counts
    articles = statistics.articles if statistics else 0
    counted = (length > 1) & (length <= 3)
    rare = rarity(corpus.df, articles)
    log_count = glanced["occurrences (log)"]
    salience = log_count + np.log(rare + 0.5)
    tagged, held = candidates.tag_uses
    holders = candidates.tagged_holders
    columns = {
        "one word": glanced["one word"],
        "two words": glanced["two words"],
        "three words": length == 3,
        "occurrences (log)": log_count,
        "occurs once": count == 1,
        "occurrences by section, against the most (log)": glanced["occurrences by section, against the most (log)"],
        "times that it fills its run (log)": np.log1p(whole),
        "first position (log)": glanced["first position (log)"],
        "first position, as a share of the text": document.position[opening] / size,
        "spread over the text": (candidates.starts[candidates.bounds[1:] - 1] - opening) / size,
        "in the title": glanced["in the title"],
        "rarity in the corpus": rare,
        "repeated within other articles": counted * (corpus.repeated_df + 0.3) / (corpus.df + 3),
        "occurrences times rarity, against the most (log)": salience - document.highest(salience, candidates.owner),
        "RAKE score, against the best (log)": glanced["RAKE score, against the best (log)"],
        "share of its first word's occurrences (log)": np.minimum(log_count - word_counts[0], 0),
        "share of its last word's occurrences (log)": np.minimum(log_count - word_counts[1], 0),
        "size of the corpus (log)": np.full(len(count), log(min(articles, FULL_CORPUS) + 1)),
        # Models in the first format read no further.
        "length of the text (log)": np.log(size),
        **_names(candidates),
        "a tag of other articles (log)": np.log1p(np.minimum(tagged, MANY_TAGS)),
        "tagged articles that hold it (log)": np.log1p(np.minimum(holders, MANY_TAGS)),
        "how often it is a tag where it stands (log)": tag_rate(held, holders).clip(-4),
    }
    return columns | glanced


def _names(candidates: Candidates) -> Columns:
    document, subject = candidates.document, candidates.subject
    last = candidates.first + candidates.length - 1
    named = subject != NO_NAME
    region, town = document.known[last] & _PLACE_LISTS > 0
    names = document.names
    mentions = np.log1p(np.bincount(names.subject, minlength=len(names.kind)))
    # The entry past the last name serves the phrases that are none.
    mentions = np.append(mentions - document.highest(mentions, document.owner[names.first[names.fullest]]), 0)
    return {
        "a person": candidates.kind == PERSON,
        "an organisation": candidates.kind == ORGANISATION,
        "a country or a region": region & named,
        "a town": town & named,
        "an office": (document.flags[last] & flag.ROLE > 0) & ~named,
        "mentions, against the most named (log)": mentions[subject],
        "words derived from the name (log)": np.log1p(_derived(candidates)),
        "the subject of the source's articles that name it": candidates.reading.habits.subject_share[subject],
    }


def _derived(candidates: Candidates) -> Floats:
    """Count for each place the other words that start as it does: "Kenyan" speaks of Kenya."""
    document, counts = candidates.document, np.zeros(len(candidates), np.float32)
    for phrase in ((candidates.kind == PLACE) & (candidates.length == 1)).nonzero()[0].tolist():
        name = document.names.printed[candidates.subject.item(phrase)]
        if len(name) >= _ROOT_LETTERS:
            root = name[: max(_ROOT_LETTERS, len(name) - 2)]
            own = document.text_range(candidates.owner.item(phrase))
            counts[phrase] = document.text.count(root, *own) + document.text.count(f" {root.lower()}", *own)
    others: Floats = (counts - candidates.count).clip(0)
    return others


def describe(candidates: Candidates, scores: WordScores, glanced: Features) -> Features:
    """Return all features of one or more candidates, given their columns of `glance`."""
    length = candidates.length
    ends = length.cumsum()
    starts = ends - length
    columns = _words(candidates, scores, within(candidates.first, candidates.first + length))
    words = _stack(columns)
    first, last = words.take(starts, axis=1), words.take(ends - 1, axis=1)
    mean = np.add.reduceat(words, starts, axis=1) / length.astype(np.float32)
    settings, whole = _settings(candidates)
    rows = dict(zip(glanced.parts[0][1], glanced.values, strict=True))
    phrases = _phrases(candidates, rows, whole, (first[0], last[0]))
    parts = [(part, list(columns)) for part in ("first word", "last word", "words")]
    parts += [*settings.parts, ("phrase", list(phrases))]
    return Features(np.concatenate((first, last, mean, settings.values, _stack(phrases))), parts)
