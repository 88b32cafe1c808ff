"""How well `newsrake extract` splits pages, beside trafilatura.

    python -m benchmarks.pages data/pages
    python -m benchmarks.pages data/wild/texts --part "tuned on" --part "set aside"

Each measure counts the pages for which gold.jsonl has an answer; docs/pages.md defines the measures.
"""

import gzip
import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from datetime import UTC, date, datetime
from pathlib import Path
from statistics import fmean, harmonic_mean

import regex

from benchmarks.common import EXTRACT, Row, command_line, macrolanguage, read_rows, run
from benchmarks.peers import trafilatura_pages
from ingest.web.urls import source_of

UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
WORD = regex.compile(rf"[{UNSPACED}]|[[\p{{L}}\p{{M}}\p{{N}}_]--[{UNSPACED}]]+", regex.VERSION1)
RUN_OF_WORDS = 4
MEASURES = ("title", "lead", "text", "date", "language")
PARTS = ("all", "tuned on", "set aside")


def plain(text: str | None) -> str:
    """Level what differs only in typography."""
    text = regex.sub(r"\p{Format}", "", unicodedata.normalize("NFKC", text or ""))
    text = regex.sub(r"[\p{Quotation_Mark}`]", "'", text)
    return " ".join(regex.sub(r"\p{Dash}", "-", text).split())


def words(text: str | None) -> list[str]:
    return WORD.findall(plain(text).casefold())


def runs(page: Row) -> list[tuple[str, ...]]:
    story = words(page["lead"]) + words(page["body"])
    return list(zip(*(story[skip:] for skip in range(min(RUN_OF_WORDS, len(story)))), strict=False))


def precision_and_recall(found: Iterable[object], gold: Iterable[object]) -> tuple[float, float]:
    found, gold = Counter(found), Counter(gold)
    right = (found & gold).total()
    return right / max(found.total(), 1), right / max(gold.total(), 1)


def day(time: str) -> date:
    parsed = datetime.fromisoformat(time)
    return parsed.replace(tzinfo=parsed.tzinfo or UTC).astimezone(UTC).date()


def same_title(found: str, gold: str) -> bool:
    return plain(found) == plain(gold)


def word_f1(found: str, gold: str) -> float:
    return harmonic_mean(precision_and_recall(words(found), words(gold)))


def within_a_day(found: str, gold: str) -> bool:
    return abs(day(found) - day(gold)).days <= 1


def same_language(found: str, gold: str) -> bool:
    found, gold = (macrolanguage(re.match("[a-z]*", tag.lower())[0]) for tag in (found, gold))
    return found == gold


JUDGES = {
    "title": ("title", same_title),
    "lead": ("lead", word_f1),
    "date": ("published", within_a_day),
    "language": ("language", same_language),
}


def score(pairs: list[tuple[Row, Row]]) -> dict[str, float]:
    """Score pairs of a result and its answer. Leave out a measure that has no answers, or that the extractor lacks."""
    scores = {}
    for measure, (field, judge) in JUDGES.items():
        values = [(found[field], gold[field]) for found, gold in pairs if gold[field] and field in found]
        if values:
            scores[measure] = fmean(judge(found, gold) if found else 0 for found, gold in values)
    if texts := [precision_and_recall(runs(found), runs(gold)) for found, gold in pairs if gold["body"]]:
        scores["text"] = harmonic_mean([fmean(column) for column in zip(*texts, strict=True)])
    return scores


def part_of(answer: Row) -> str:
    """A third of the sites are kept out of tuning."""
    return "tuned on" if hashlib.sha256(source_of(answer["url"]).encode()).digest()[-1] % 3 else "set aside"


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("folder", type=Path, help="holds gold.jsonl and the pages as ID.html.gz")
    parser.add_argument("--part", action="append", choices=PARTS, help="read only these sites, and score them apart")
    args = parser.parse_args()
    parts = args.part or ["all"]
    answers = [gold for gold in read_rows(args.folder / "gold.jsonl") if "all" in parts or part_of(gold) in parts]
    paths = [args.folder / f"{answer['id']}.html.gz" for answer in answers]
    documents = (trafilatura_pages.extract(gzip.decompress(path.read_bytes())) for path in paths)
    results = {"newsrake": run(*EXTRACT, *paths).rows, "trafilatura": list(map(trafilatura_pages.as_row, documents))}

    print(" " * 27, *(measure.rjust(8) for measure in MEASURES))
    for part in parts:
        for extractor, rows in results.items():
            pairs = [(row, gold) for row, gold in zip(rows, answers, strict=True) if part in ("all", part_of(gold))]
            scores = score(pairs)
            cells = (f"{scores[measure]:8.3f}" if measure in scores else " " * 8 for measure in MEASURES)
            print(f"{len(pairs):4} {part:10} {extractor:11}", *cells)


if __name__ == "__main__":
    main()
