"""Articles of one language, tokenised once and laid end to end in arrays with one entry a word.

A NumPy call on one article's few hundred words is mostly overhead, so articles are analysed several at a time.
Nothing looks across an article's ends: its results are the same alone and in any company.
"""

from copy import copy
from functools import cached_property
from itertools import accumulate, pairwise, starmap

import numpy as np

from ingest.article.model import Article
from ingest.text import language as flag
from ingest.text import segmenters
from ingest.text.arrays import MAX_OWNERS, Bools, Floats, Hashes, Ints, covered, extend, group
from ingest.text.language import RECORD, language
from ingest.text.limit import MAX_CHARACTERS
from ingest.text.memo import Allowance, Memo
from ingest.text.names.finder import find_names
from ingest.text.names.mentions import CONCEPT, Names
from ingest.text.patterns import (
    AMPERSAND,
    FULL_STOP,
    KIND,
    LINE_END,
    PARAGRAPH,
    PUNCTUATION,
    QUOTE,
    SENTENCE,
    SPACE,
    classify_gap,
    mend_apostrophes,
)
from ingest.text.words import CodePoints, code_points, find_words, lines, spans_of

SECTIONS = ("title", "lead", "body")
TELLING, IN_NAME, OWN_CAPITAL = 1, 2, 4
"""The bits of `Document.casing`."""
MAX_ARTICLES = MAX_OWNERS // 2
_PARTING = "\n\n"
_SECTION_NUMBERS = np.tile(np.arange(len(SECTIONS), dtype=np.int8), MAX_ARTICLES)
_GAPS = Memo(classify_gap, Allowance(10_000))


class Document:
    """Punctuation is not a token: it shows in `gap`, which says what parts a word from the one before."""

    def __init__(self, *articles: Article) -> None:
        if not 0 < len(articles) <= MAX_ARTICLES or any(each.language != articles[0].language for each in articles):
            raise ValueError(f"a document holds from 1 to {MAX_ARTICLES} articles, all in one language")
        self.articles = articles
        self.language = language(articles[0].language)
        sections = [text[:MAX_CHARACTERS] for each in articles for text in (each.title, each.lead, each.body)]
        self.text = _PARTING.join(sections)
        self.section_starts: Ints = np.array([0, *accumulate(len(text) + len(_PARTING) for text in sections)])
        """Where in `text` each article's title, lead and body start, and where a next article would."""

        text = mend_apostrophes(self.text)
        points = code_points(text)
        self.start, self.end, roles = self._find_words(text, points)
        section_bounds = self.start.searchsorted(self.section_starts)
        self.section: Ints = _SECTION_NUMBERS[: len(sections)].repeat(section_bounds[1:] - section_bounds[:-1])
        self.bounds: Ints = section_bounds[:: len(SECTIONS)]
        """Each article's first word, and the end of the last."""
        self.sizes: Ints = self.bounds[1:] - self.bounds[:-1]
        """By article: its number of words."""

        words = lines(points, self.start, self.end).split("\n")[:-1]
        records = np.frombuffer(b"".join(map(self.language.records.__getitem__, words)), RECORD)
        self.word: Hashes = records["word"].copy()
        """The hash of the folded word."""
        self.stem: Hashes = records["stem"].copy()
        self.lemma: Hashes = records["lemma"].copy()
        """The hash of the dictionary form; of the stem where there is no word bank. No count is stored under it."""
        self.flags: Ints = records["flags"].copy()
        self.classes: Ints = records["classes"].copy()
        """Quarters of the word's uses as noun, adjective, verb and other; all zero when unknown."""
        self.commonness: Ints = records["commonness"].copy()
        """A level of `ingest.text.frequencies`."""
        self.known: Ints = records["known"].copy()
        """The gazetteer's entry, unless the word is in lower case."""
        self.endings: Ints = records["endings"].copy()

        self._drop_abbreviations()
        marks = self._gap_marks(text, points)
        self.gap: Ints = self._settle_gaps(marks)
        self.roles: Ints = np.array(roles, np.uint8)
        """What a segmenter takes each word for. Empty in a language that needs none."""
        if segmenter := self.language.segmenter:
            self._follow(segmenter)
        self.quoted: Bools = marks & QUOTE > 0
        """A quotation mark or a colon stands before the word."""
        self.telling: Bools = self._telling_case()
        """The word's case tells whether it is a name: it stands in mid-sentence, and not in a headline's capitals."""
        self.tagged_lemmas: list[str] = []
        """A tagger's lemma of each noun, and "" for other words. Empty unless a tagger has read the article."""

    def __getstate__(self) -> dict[str, object]:
        """Leave out what is quicker to work out again than to pack."""
        return {
            name: value for name, value in vars(self).items() if name not in ("owner", "position", "types", "forms")
        }

    def __len__(self) -> int:
        return len(self.word)

    def has(self, flags: int) -> Bools:
        """Say which words have any of these flags from `ingest.text.language`."""
        return self.flags & flags > 0

    def has_at(self, at: int, flags: int) -> bool:
        """Say whether there is a word at this position, with any of these flags."""
        return 0 <= at < len(self.flags) and self.flags.item(at) & flags > 0

    def follows(self, chosen: Bools) -> Bools:
        """Say which words come right after a chosen one, with no punctuation between."""
        after: Bools = self.gap == SPACE
        after[1:] &= chosen[:-1]
        return after

    def text_range(self, article: int) -> tuple[int, int]:
        """Return where an article starts and ends in `text`."""
        first = article * len(SECTIONS)
        return self.section_starts.item(first), self.section_starts.item(first + len(SECTIONS)) - len(_PARTING)

    def highest[Numbers: (Floats, Ints)](self, values: Numbers, owners: Ints) -> Numbers:
        """Return in place of each value the highest that its article has."""
        highest = np.full(len(self.articles), values.min(initial=0), values.dtype)
        np.maximum.at(highest, owners, values)
        found: Numbers = highest[owners]
        return found

    def _find_words(self, text: str, points: CodePoints) -> tuple[Ints, Ints, list[int]]:
        """Return their starts and ends, and a segmenter's roles."""
        pattern, segmenter = self.language.pattern, self.language.segmenter
        if not segmenter:
            return *find_words(points, pattern), []
        spans, roles = [], []
        for start, end in map(self.text_range, range(len(self.articles))):
            pieces, own_roles = segmenter.split(text[start:end], pattern)
            spans.append(np.array(spans_of(pieces)) + start)
            roles += own_roles
        starts, ends = np.hstack(spans)
        return starts, ends, roles

    def _gap_marks(self, text: str, points: CodePoints) -> Ints:
        """Return `classify_gap` of what stands before each word in its article."""
        opening = self.section_starts[: -1 : len(SECTIONS)].repeat(self.sizes)
        opening[1:] = np.maximum(opening[1:], self.end[:-1])
        at = ((self.start - opening != 1) | (points[opening] != ord(" "))).nonzero()[0]
        gaps = map(text.__getitem__, map(slice, opening[at].tolist(), self.start[at].tolist(), strict=True))
        marks = np.full(len(self), SPACE, np.uint8)
        marks[at] = np.frombuffer(bytes(map(_GAPS.__getitem__, gaps)), np.uint8)
        return marks

    def _drop_abbreviations(self) -> None:
        for at in self.has(flag.SHORTENED).nonzero()[0].tolist():
            if "." in self.text[self.start.item(at) : self.end.item(at) + 1]:
                self.flags[at] |= flag.NONWORD

    def _settle_gaps(self, marks: Ints) -> Ints:
        gap = marks & KIND
        lower = self.has(flag.LOWER)
        # "17. mai" and "Inc. said" go on; a line that starts with a capital may be a new item of a list.
        gap[((gap == SENTENCE) & lower) | ((marks & LINE_END > 0) & ~lower)] = PUNCTUATION
        gap[1:][(marks[1:] & FULL_STOP > 0) & self.has(flag.ABBREVIATION)[:-1]] = SPACE
        gap[(marks & AMPERSAND > 0) & self.has(flag.CAPITAL)] = SPACE  # "Marks & Spencer"
        gap[self.bounds[:-1][self.sizes > 0]] = PARAGRAPH
        return gap

    def _follow(self, segmenter: segmenters.Segmenter) -> None:
        roles = self.roles
        self.flags[roles == segmenters.GRAMMAR] |= flag.CLITIC
        self.classes[roles <= segmenters.NOUN] = (4, 0, 0, 0)
        self.classes[roles == segmenters.ADJECTIVE] = (0, 4, 0, 0)
        self.classes[roles == segmenters.VERB] = (1, 0, 3, 0)
        if segmenter.spaces_part_phrases:
            own_script = ~self.has(flag.CAPITAL | flag.LOWER | flag.DIGIT)
            spaced = (self.start[1:] > self.end[:-1]) & own_script[1:] & own_script[:-1]
            self.gap[1:] = np.maximum(self.gap[1:], spaced * PUNCTUATION)

    def _telling_case(self) -> Bools:
        sentence = self.sentence
        content = ~self.has(flag.STANDARD | flag.NONWORD | flag.CLITIC)
        capitals = np.bincount(sentence, content & self.has(flag.CAPITAL))
        lower = np.bincount(sentence, content & self.has(flag.LOWER))
        headline = np.where(
            self.section == 0, (capitals >= 4 * lower)[sentence], ((lower == 0) & (capitals >= 4))[sentence]
        )
        shouted = (np.bincount(sentence, self.has(flag.LOWER)) == 0)[sentence]
        telling: Bools = (self.gap < SENTENCE) & ~self.quoted & ~headline & ~shouted
        return telling

    @property
    def sentence(self) -> Ints:
        """The number of each word's sentence, from 0."""
        sentence: Ints = (self.gap >= SENTENCE).cumsum() - 1
        return sentence

    @cached_property
    def owner(self) -> Ints:
        """The number of each word's article."""
        return np.arange(len(self.articles)).repeat(self.sizes)

    @cached_property
    def position(self) -> Ints:
        """The number of each word within its article, from 0."""
        position: Ints = np.arange(len(self)) - self.bounds[:-1].repeat(self.sizes)
        return position

    @cached_property
    def types(self) -> Ints:
        """Dense ids, from 0, that are equal where the stems are within one article."""
        return group(self.owner, self.stem).ids()

    @cached_property
    def forms(self) -> Ints:
        """Dense ids, from 0, that are equal where the folded words are within one article."""
        return group(self.owner, self.word).ids()

    @cached_property
    def case_uses(self) -> tuple[Bools, Bools]:
        """Whether the article has each word anywhere in lower case, and with a capital in mid-sentence."""
        types = self.types
        lower, capital = np.zeros((2, len(self)), bool)
        lower[types[self.has(flag.LOWER)]] = True
        capital[types[self.telling & self.has(flag.CAPITAL | flag.INNER_CAPITAL)]] = True
        return lower[types], capital[types]

    @cached_property
    def own_capital(self) -> Bools:
        """Words that the article always writes with a capital, though they are no title or kind of institution."""
        lower, capital = self.case_uses
        own: Bools = capital & ~lower & ~self.has(flag.STANDARD | flag.ROLE | flag.BODY)
        return own

    @cached_property
    def names(self) -> Names:
        return find_names(self)

    @cached_property
    def proper(self) -> Bools:
        """Words that are part of a name."""
        names = self.names
        named = names.kind[names.subject] != CONCEPT
        return covered(names.first[named], names.last[named], len(self))

    @cached_property
    def name_joints(self) -> Bools:
        """For each position, and for the end, whether it lies inside a mention: between "New" and "York"."""
        return covered(self.names.first + 1, self.names.last, len(self) + 1)

    @cached_property
    def mention_at(self) -> Ints:
        """For each word the number of the mention that holds it, or -1."""
        first, last = self.names.first, self.names.last
        steps = np.zeros(len(self) + 1, np.int32)
        steps[first] = numbers = np.arange(1, len(first) + 1, dtype=np.int32)
        steps[last] -= numbers
        mentions: Ints = steps[:-1].cumsum() - 1
        return mentions

    @cached_property
    def casing(self) -> bytes:
        """For each word, what is known of the reason for its case."""
        telling, proper, own = (bits.view(np.uint8) for bits in (self.telling, self.proper, self.own_capital))
        return (telling * TELLING + proper * IN_NAME + own * OWN_CAPITAL).tobytes()

    def with_names(self, names: Names) -> Document:
        """Return a copy in which these are the names."""
        other = copy(self)
        for derived in ("proper", "name_joints", "mention_at", "casing"):
            other.__dict__.pop(derived, None)
        other.names = names
        return other

    @property
    def unsegmented(self) -> Bools:
        """By article: whether most of the text is in a script that has no spaces between words."""
        unspaced = self.has(flag.UNSEGMENTED)
        if not unspaced.any():
            return np.zeros(len(self.articles), bool)
        lengths = self.end - self.start
        return np.bincount(self.owner, np.where(unspaced, lengths, -lengths), len(self.articles)) > 0

    def ranges(self, owners: Ints) -> list[slice]:
        """Return each article's part of some entries that are in the order of their `owners`."""
        return list(starmap(slice, pairwise(owners.searchsorted(np.arange(len(self.articles) + 1)).tolist())))

    def lines(self, at: Ints) -> str:
        """Return these words as they stand, each with a line end after it."""
        return lines(code_points(self.text), self.start[at], self.end[at])

    def ngrams(self, longest: int, stem: bool = True) -> list[Hashes]:
        """Return for n from 1 the hash of the n words that start at each position, whatever parts them."""
        words = self.stem if stem else self.word
        grams = [words]
        for n in range(1, longest):
            grams.append(extend(grams[-1][:-1], words[n:]))
        return grams

    def written(self, first: int, last: int) -> str:
        """Return the words from `first` up to but not including `last` as they stand, on one line."""
        return " ".join(self.text[self.start.item(first) : self.end.item(last - 1)].split())

    def folded(self, first: int, last: int) -> list[str]:
        return [self.language.fold(self.text[self.start.item(at) : self.end.item(at)]) for at in range(first, last)]

    def key(self, first: int, last: int, stem: bool = True) -> str:
        words = self.folded(first, last)
        return " ".join(map(self.language.stem, words) if stem else words)
