"""How well newsrake finds names, their kinds and the dictionary forms of nouns, against texts that people marked.

    python -m benchmarks.tags data/annotated/*.dev.jsonl.gz [--tagger en_core_web_sm]

A name is found if its first and last word are right. Kinds are judged on the names that were found, and dictionary
forms on the distinct nouns in lower case that are no stopwords.
"""

import time
from collections import Counter
from pathlib import Path

from benchmarks.common import Row, command_line
from benchmarks.language_data.fit_names import document_of
from benchmarks.language_data.tables import rows_of
from ingest.keyphrases.tagger import tagged
from ingest.keyphrases.tags import subject
from ingest.text import language as flag
from ingest.text.names.mentions import CONCEPT, KINDS, NAME


def judge(row: Row, tagger: str | None, counts: Counter[str], nouns: dict[tuple[str, str], bool]) -> None:
    document, starts = document_of(row)
    before = time.process_time()
    document = tagged(document, tagger)
    names = document.names
    counts["seconds"] += time.process_time() - before
    kinds = names.kind[names.subject].tolist()
    spans = zip(names.first.tolist(), names.last.tolist(), kinds, strict=True)
    found = {(first, last): KINDS[kind] for first, last, kind in spans if kind != CONCEPT}
    counts.update(articles=1, found=len(found), marked=len(row["names"]))
    for start, end, kind in row["names"]:
        first, last = starts.searchsorted((start, end)).tolist()
        given = found.get((first, last)) or found.get((first, last - document.has_at(last - 1, flag.CLITIC)))
        if given:
            counts.update({"right": 1, kind: 1, f"right {kind}": given == kind})
    words = dict(zip(starts.tolist(), range(len(starts)), strict=True))
    for start, end, part, lemma, _ in row["words"]:
        word, at = row["text"][start:end], words.get(start)
        plain = part == "noun" and word.isalpha() and word.islower()
        if (
            plain
            and at is not None
            and not document.has_at(at, flag.STANDARD | flag.NONWORD)
            and not document.proper[at]
        ):
            nouns.setdefault((word, lemma), subject(document, at, at + 1).tag == lemma)


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("sets", nargs="+", type=Path, metavar="SET.jsonl.gz")
    parser.add_argument("--tagger", metavar="PIPELINE")
    arguments = parser.parse_args()
    columns = ("precision", "recall", *KINDS[:NAME], "nouns", "ms")
    print(f"{'':18}" + "".join(f"{column:>14}" for column in columns))
    for path in arguments.sets:
        counts: Counter[str] = Counter()
        nouns: dict[tuple[str, str], bool] = {}
        for row in rows_of([path]):
            judge(row, arguments.tagger, counts, nouns)
        shares = [(counts["right"], counts["found"]), (counts["right"], counts["marked"])]
        shares += [(counts[f"right {kind}"], counts[kind]) for kind in KINDS[:NAME]]
        shares.append((sum(nouns.values()), len(nouns)))
        cells = [f"{100 * part / whole:14.1f}" if whole else " " * 14 for part, whole in shares]
        cells.append(f"{1000 * counts['seconds'] / counts['articles']:14.1f}")
        print(f"{path.name.removesuffix('.jsonl.gz'):18}" + "".join(cells))


if __name__ == "__main__":
    main()
