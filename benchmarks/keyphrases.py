"""Agreement with gold keyphrases, and CPU time, of `newsrake extract` beside YAKE.

    python -m benchmarks.keyphrases data/keyphrases/*.dev.jsonl
    python -m benchmarks.keyphrases data/editors/rt_ru.dev.jsonl --archive data/editors/rt_ru.train.jsonl

A keyphrase is scored by its tag. Phrases match when their stems do, and repeats are dropped before the list is cut.
A gold phrase counts even if the text lacks it. F1 is averaged over articles and then over sets. CPU time
includes start-up.
"""

from pathlib import Path
from statistics import fmean

from benchmarks.common import EXTRACT, YAKE, Row, command_line, read_rows, run_blind, stems

EXTRACTORS = {"newsrake": EXTRACT, "YAKE": YAKE}
CUTS = (5, 10, 15)


def f1_at(cut: int, article: Row, result: Row) -> float:
    """Precision is out of `cut`, also where fewer phrases were found."""
    language = article["language"]
    gold = {stems(phrase, language) for phrase in article["keyphrases"]} - {()}
    found = list(dict.fromkeys(stems(_printed(keyphrase), language) for keyphrase in result["keyphrases"]))
    right = sum(phrase in gold for phrase in found[:cut])
    return 200 * right / (cut + len(gold))


def _printed(keyphrase: Row) -> str:
    return str(keyphrase.get("tag") or keyphrase["phrase"])


def measure(command: tuple[str, ...], articles: list[Row], archive: list[Row]) -> list[float]:
    tagged = [article | {"tags": article["keyphrases"]} for article in archive]
    output = run_blind(command, tagged + articles, answer="keyphrases")
    pairs = list(zip(articles, output.rows[len(archive) :], strict=True))
    scores = [fmean(f1_at(cut, article, result) for article, result in pairs) for cut in CUTS]
    return [*scores, 1000 * output.cpu_seconds / len(output.rows)]


def show(extractor: str, name: str, figures: list[float]) -> None:
    print(f"{extractor:10}{name:18}", *(f"{figure:7.1f}" for figure in figures), flush=True)


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("files", type=Path, nargs="+", help='JSON Lines of articles with "keyphrases"')
    parser.add_argument("--archive", type=Path, help="articles to add, with their keyphrases as tags")
    arguments = parser.parse_args()
    sets = [(path.stem, read_rows(path)) for path in arguments.files]
    archive = read_rows(arguments.archive) if arguments.archive else []
    print(" " * 28, *(f"F1@{cut}".rjust(7) for cut in CUTS), " CPU ms an article")
    for extractor, command in EXTRACTORS.items():
        table = []
        for name, articles in sets:
            table.append(measure(command, articles, archive if command == EXTRACT else []))
            show(extractor, name, table[-1])
        if len(sets) > 1:
            show(extractor, "mean", [fmean(column) for column in zip(*table, strict=True)])


if __name__ == "__main__":
    main()
