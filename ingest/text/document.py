"""An article tokenised once, into arrays with one entry a word."""

from functools import cached_property

import numpy as np

from ingest.article.model import Article
from ingest.text import language as flag
from ingest.text.arrays import Bools, Hashes, Ints, dense_ids, extend
from ingest.text.language import RECORD, language
from ingest.text.memo import Allowance, Memo
from ingest.text.names.mentions import NAME, Names
from ingest.text.patterns import FULL_STOP, KIND, LINE_END, PARAGRAPH, PUNCTUATION, QUOTE, SENTENCE, SPACE, classify_gap

SECTIONS = ("title", "lead", "body")
_PARTING = "\n\n"
_FIRST_NAME = 7
_GAPS = Memo(classify_gap, Allowance(10_000))


class Document:
    """Punctuation is not a token: it shows in `gap`, which says what parts a word from the one before."""

    def __init__(self, article: Article) -> None:
        self.language = language(article.language)
        self.text = _PARTING.join((article.title, article.lead, article.body))
        lead_start = len(article.title) + len(_PARTING)
        self.section_starts = (0, lead_start, lead_start + len(article.lead) + len(_PARTING))

        pieces = self.language.pattern.split(self.text)
        gaps = pieces[:-1:2]
        records = np.frombuffer(b"".join(map(self.language.records.__getitem__, pieces[1::2])), RECORD)
        self.word: Hashes = records["word"].copy()
        """The hash of the folded word."""
        self.stem: Hashes = records["stem"].copy()
        self.lemma: Hashes = self.stem
        """The hash by which the forms of one word are grouped. No stored count is filed under it."""
        self.flags: Ints = records["flags"].copy()
        self.classes: Ints = records["classes"].copy()
        """Quarters of the word's uses as noun, adjective, verb and other; all zero when unknown."""
        self.commonness: Ints = records["commonness"].copy()
        """A level of `ingest.text.frequencies`."""
        lengths = records["length"].astype(np.int32)
        self.end: Ints = (np.fromiter(map(len, gaps), np.int32, len(gaps)) + lengths).cumsum(dtype=np.int32)
        self.start: Ints = self.end - lengths
        self.section: Ints = (self.start >= lead_start).astype(np.int8) + (self.start >= self.section_starts[2])

        marks = np.frombuffer(bytes(map(_GAPS.__getitem__, gaps)), np.uint8)
        self.gap: Ints = self._settle_gaps(marks)
        self.quoted: Bools = marks & QUOTE > 0
        """A quotation mark or a colon stands before the word."""
        self.telling: Bools = self._telling_case()
        """The word's case tells whether it is a name: it stands in mid-sentence, and not in a headline's capitals."""

    def __len__(self) -> int:
        return len(self.word)

    def has(self, flags: int) -> Bools:
        """Say which words have any of these flags from `ingest.text.language`."""
        return self.flags & flags > 0

    def follows(self, chosen: Bools) -> Bools:
        """Say which words come right after a chosen one, with no punctuation between."""
        after: Bools = self.gap == SPACE
        after[1:] &= chosen[:-1]
        return after

    def _settle_gaps(self, marks: Ints) -> Ints:
        gap = marks & KIND
        lower = self.has(flag.LOWER)
        # "17. mai" and "Inc. said" go on; a line that starts with a capital may be a new item of a list.
        gap[((gap == SENTENCE) & lower) | ((marks & LINE_END > 0) & ~lower)] = PUNCTUATION
        gap[1:][(marks[1:] & FULL_STOP > 0) & self.has(flag.ABBREVIATION)[:-1]] = SPACE
        gap[:1] = PARAGRAPH
        return gap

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
    def types(self) -> Ints:
        """Dense ids, from 0, that are equal where the stems are."""
        return dense_ids(self.stem)

    @cached_property
    def forms(self) -> Ints:
        """Dense ids, from 0, that are equal where the folded words are."""
        return dense_ids(self.word)

    @cached_property
    def proper(self) -> Bools:
        """Words that are part of a name. Where their own case does not tell, their other uses in the article do."""
        capital = self.has(flag.CAPITAL)
        votes = np.bincount(self.types, self.telling * np.where(capital, 1, -1))[self.types]
        known = self.telling | ((votes > 0) & ~self.has(flag.STANDARD))
        if self.language.capitalises_nouns:
            # Every noun has a capital, so only syntax tells: a name takes no article and no adjective.
            attribute = self.has(flag.NOMINAL) | (
                self.has(flag.LOWER) & ~self.has(flag.STANDARD) & (self.classes[:, 1] > 1)
            )
            known &= np.bincount(self.types, self.follows(attribute))[self.types] == 0
            # An adjective has a capital only in a name: "die Vereinigten Staaten".
            adjective = self.telling & capital & (self.classes[:, 0] == 0) & (self.classes[:, 1] > 1)
            known |= adjective | self.follows(adjective)
        else:
            # "Nils Haagenrud said", opening a sentence: an otherwise unseen word right before a name belongs to it.
            goes_on = self.telling & capital & (self.gap == SPACE)
            opens = (votes == 0) & ~self.has(flag.STANDARD) & (self.classes[:, 2] + self.classes[:, 3] < 3)
            # But a long noun before a name that is whole without it is an office: "Statsminister Erna Solberg".
            opens[:-2] &= ~(goes_on[2:] & (self.classes[:-2, 0] == 4) & ((self.end - self.start)[:-2] > _FIRST_NAME))
            known[:-1] |= opens[:-1] & goes_on[1:]
        proper: Bools = capital & known
        return proper

    @cached_property
    def name_joints(self) -> Bools:
        """For each position, and for the end, whether it lies inside a name: between "New" and "York"."""
        joints = np.zeros(len(self) + 1, bool)
        # "Smith Tuesday", "London I" and "The Times" have a capital that is no part of the name; "Theresa May" has not.
        pronoun = self.flags & (flag.VERBAL | flag.ABBREVIATION) == flag.VERBAL | flag.ABBREVIATION
        name = self.proper & ~pronoun & (~self.has(flag.CLITIC | flag.SEED | flag.NOMINAL) | self.has(flag.NAME))
        name[:-1] &= ~(self.has(flag.NAME)[:-1] & self.has(flag.NONWORD)[1:])
        role, joined = self.has(flag.ROLE), self.gap == SPACE
        joints[1:-1] = name[1:] & name[:-1] & joined[1:] & (role[1:] | ~role[:-1])
        link = self.flags & (flag.LINK | flag.TIE | flag.CLITIC)
        bridge = (name & self.has(flag.BODY))[:-2] & (((link == flag.LINK) | (link == flag.TIE)) & joined)[1:-1]
        at = (bridge & (name & joined)[2:]).nonzero()[0]
        joints[at + 1] = joints[at + 2] = True
        return joints

    @cached_property
    def names(self) -> Names:
        joints = self.name_joints
        first = (self.proper & ~joints[:-1]).nonzero()[0]
        last = (self.proper & ~joints[1:]).nonzero()[0] + 1
        _, earliest, subject = np.unique(self.stem[last - 1], return_index=True, return_inverse=True)
        for mention in (last - first).argsort(kind="stable").tolist():
            earliest[subject[mention]] = mention
        return Names(first, last, subject, earliest, np.full(len(earliest), NAME))

    @property
    def name_ids(self) -> Ints:
        """For each position, and for the end, a number that only the words of one name share."""
        return (~self.name_joints).cumsum()

    @property
    def unsegmented(self) -> bool:
        """Whether most of the text is in a script that has no spaces between words."""
        lengths = self.end - self.start
        return bool(2 * lengths[self.has(flag.UNSEGMENTED)].sum() > lengths.sum())

    def ngrams(self, longest: int, stem: bool = True) -> list[Hashes]:
        """Return for n from 1 the hash of the n words that start at each position, whatever parts them."""
        return _ngrams(self.stem if stem else self.word, longest)

    def lemma_ngrams(self, longest: int) -> list[Hashes]:
        """As `ngrams`, but equal where the dictionary forms are."""
        return _ngrams(self.lemma, longest)

    def written(self, first: int, last: int) -> str:
        """Return the words from `first` up to but not including `last` as they stand, on one line."""
        return " ".join(self.text[self.start.item(first) : self.end.item(last - 1)].split())

    def folded(self, first: int, last: int) -> list[str]:
        return [self.language.fold(self.text[self.start.item(at) : self.end.item(at)]) for at in range(first, last)]

    def key(self, first: int, last: int, stem: bool = True) -> str:
        words = self.folded(first, last)
        return " ".join(map(self.language.stem, words) if stem else words)


def _ngrams(words: Hashes, longest: int) -> list[Hashes]:
    grams = [words]
    for n in range(1, longest):
        grams.append(extend(grams[-1][:-1], words[n:]))
    return grams
