"""Compare `search` with a scan of the text, for surnames, phrases and pairs of words drawn from real articles.

    uv run --with simplemma python -m benchmarks.search data/categories/{bbc_en,norec_vg_no}.jsonl

The sets share one database, and no query names a language. The scan shares no code or word list with newsrake. An
article must be found if it has the words as typed, in any letter case.

A surname stands after a given name in two articles, and nowhere in lower case. In Norwegian its genitive must be found
too, and nothing else may be. A phrase is two or three words in a row, and a pair is two words of one article. Since any
inflection is wanted, an article is rightly found if it has words with the same Snowball stem, or the same lemma by
simplemma. `by stem alone` is the precision when only the stem counts, and "ran" is thus wrong for "run".
"""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import simplemma
from sqlalchemy import Engine

from benchmarks.common import command_line, read_rows, stems
from benchmarks.events import imported
from schema.database import rows, transact

FEWEST_ARTICLES, SHORTEST_WORD = 3, 4
FULL_NAME = re.compile(r"(?<=[a-zæøå,] )[A-ZÆØÅ][a-zæøå]{2,} ([A-ZÆØÅ][a-zæøå]{3,})(?=[,.]| [a-zæøå])")
PARAGRAPH = "\n\n"

Likeness = Callable[[str, str], set[str]]
"""From a word and its language to what it shares with the words that count as the same."""


def as_typed(word: str, language: str) -> set[str]:
    return {word}


@cache
def by_stem(word: str, language: str) -> set[str]:
    return {word, *(f"{stem}-" for stem in stems(word, language))}


@cache
def by_stem_or_lemma(word: str, language: str) -> set[str]:
    return by_stem(word, language) | by_stem(simplemma.lemmatize(word, language).lower(), language)


class Scan:
    """The articles of one language."""

    def __init__(self, language: str, texts: dict[int, str]) -> None:
        self.language, self.texts = language, texts
        self.words = {id_: re.findall(rf"[^\W_]+|{PARAGRAPH}", text.lower()) for id_, text in texts.items()}
        self._holding = defaultdict[str, set[int]](set)
        for id_, words in self.words.items():
            for word in set(words):
                self._holding[word].add(id_)
        self._alike = defaultdict[tuple[Likeness, str], set[str]](set)
        for likeness in (as_typed, by_stem, by_stem_or_lemma):
            for word in self._holding:
                for shared in likeness(word, language):
                    self._alike[likeness, shared].add(word)

    def having(self, phrase: list[str], likeness: Likeness) -> set[int]:
        forms = [set().union(*(self._alike[likeness, s] for s in likeness(word, self.language))) for word in phrase]
        found = set.intersection(*(set().union(*map(self._holding.get, each)) for each in forms))
        return {id_ for id_ in found if len(phrase) == 1 or _in_a_row(self.words[id_], forms)}


def _in_a_row(words: list[str], forms: list[set[str]]) -> bool:
    starts = (at for at, word in enumerate(words[: 1 - len(forms)]) if word in forms[0])
    return any(all(words[at + n] in each for n, each in enumerate(forms)) for at in starts)


class Question(NamedTuple):
    query: str
    needed: set[int]
    allowed: set[int]
    allowed_by_stem: set[int]


def scanned(query: str, terms: list[list[str]], scans: list[Scan]) -> Question:
    def having_all(likeness: Likeness) -> set[int]:
        return set().union(*(set.intersection(*(scan.having(term, likeness) for term in terms)) for scan in scans))

    return Question(query, having_all(as_typed), having_all(by_stem_or_lemma), having_all(by_stem))


def surnames(own: Scan, scans: list[Scan], rng: random.Random) -> Iterator[Question]:
    written = {word for scan in scans for text in scan.texts.values() for word in re.findall(r"\w+", text)}
    counts = Counter(name for text in own.texts.values() for name in set(FULL_NAME.findall(text)))
    names = sorted(name for name, count in counts.items() if count > 1 and name.lower() not in written)
    for name in rng.sample(names, len(names)):
        is_genitive = own.language != "en" and name.endswith("s") and name[:-1] in written
        if not is_genitive:
            spellings = [(scan, name.lower() + s) for scan in scans for s in ("", "s" * (scan.language != "en"))]
            needed = set().union(*(scan.having([word], as_typed) for scan, word in spellings))
            yield Question(name, needed, needed, needed)


def phrases(own: Scan, scans: list[Scan], rng: random.Random) -> Iterator[Question]:
    articles = list(own.words.values())
    while True:
        words = rng.choice(articles)
        start = rng.randrange(len(words))
        phrase = words[start : start + rng.choice((2, 3))]
        if len(phrase) > 1 and PARAGRAPH not in phrase and min(len(phrase[0]), len(phrase[-1])) >= SHORTEST_WORD:
            yield scanned(f'"{" ".join(phrase)}"', [phrase], scans)


def pairs(own: Scan, scans: list[Scan], rng: random.Random) -> Iterator[Question]:
    articles = list(own.words.values())
    while True:
        words = sorted({word for word in rng.choice(articles) if len(word) >= SHORTEST_WORD})
        if len(words) > 1:
            first, second = rng.sample(words, 2)
            yield scanned(f"{first} {second}", [[first], [second]], scans)


def score(engine: Engine, questions: Iterator[Question], count: int, show: bool) -> str:
    """Each figure is the mean over the queries."""
    shares = defaultdict[str, list[float]](list)
    for query, needed, allowed, allowed_by_stem in questions:
        if len(needed) < FEWEST_ARTICLES:
            continue
        found = {id_ for (id_,) in transact(engine, rows, "SELECT article_id FROM newsrake.search(:q)", q=query)}
        shares["recall"].append(len(found & needed) / len(needed))
        shares["precision"].append(len(found & allowed) / len(found) if found else 1)
        shares["by stem alone"].append(len(found & allowed_by_stem) / len(found) if found else 1)
        if show and (needed - found or found - allowed):
            print(f"    {query}: {len(found)} found, {len(needed - found)} missed, {len(found - allowed)} wrong")
        if len(shares["recall"]) == count:
            break
    return "  ".join(f"{name} {100 * fmean(each):5.1f}" for name, each in shares.items())


def compare(engine: Engine, count: int, seed: int, show: bool) -> None:
    texts = defaultdict[str, dict[int, str]](dict)
    query = "SELECT id, language, title, lead, body FROM articles ORDER BY title, body"
    for id_, language, *parts in transact(engine, rows, query):
        texts[language][id_] = PARAGRAPH.join(parts)
    scans = [Scan(language, own) for language, own in sorted(texts.items())]
    for own in (scan for scan in scans if len(scan.texts) >= count):
        for ask in (surnames, phrases, pairs):
            figures = score(engine, ask(own, scans, random.Random(seed)), count, show)
            print(f"{own.language} {ask.__name__:10}{figures}", flush=True)


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("sets", type=Path, nargs="+", metavar="SET.jsonl")
    parser.add_argument("--queries", type=int, default=200, help="of each kind, in each language (default: 200)")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--show", action="store_true", help="list the queries that differ from the scan")
    arguments = parser.parse_args()
    with imported([article for path in arguments.sets for article in read_rows(path)]) as engine:
        compare(engine, arguments.queries, arguments.seed, arguments.show)


if __name__ == "__main__":
    main()
