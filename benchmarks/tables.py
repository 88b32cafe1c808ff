"""Time reading, `extract` and `import` of a large table, with their memory.

    NEWSRAKE_HOME=/tmp/tables python -m benchmarks.tables data [--articles 20000] [--rows 200000]

The articles are made of a corpus's sentences, drawn at random, so that none is a copy. CPU time and memory cover every
process of the command, but not PostgreSQL's. The home must be a new one.
"""

import csv
import json
import random
import re
import sys
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.common import EXTRACT, command_line
from benchmarks.extract import measure
from ingest.sources.read import read_records
from ingest.sources.tables.columns import Layout

SENTENCES, PARAGRAPH = 18, 3
READ, IMPORT = ("benchmarks.tables", "--read"), ("worker", "import")


def invent(corpus: Path, count: int) -> list[dict[str, object]]:
    chance, articles = random.Random(0), list(map(json.loads, corpus.read_bytes().splitlines()))
    sentences: dict[str, list[str]] = {}
    for article in articles:
        sentences.setdefault(article["category"], []).extend(re.split(r"(?<=\.)\s+", article["body"]))
    rows = []
    for number, article in enumerate(islice(cycle(articles), count)):
        paragraphs = (chance.sample(sentences[article["category"]], PARAGRAPH) for _ in range(SENTENCES // PARAGRAPH))
        text = "\n\n".join(map(" ".join, paragraphs))
        known = {
            "date": f"2026-03-{number % 28 + 1:02}",
            "section": article["category"],
            "source": f"Paper {number % 9}",
        }
        rows.append({"id": number, "headline": article["title"], "text": text, **known})
    return rows


def write(path: Path, rows: list[dict[str, object]], repeats: int = 1) -> Path:
    if path.suffix == ".parquet":
        import pyarrow as pa
        import pyarrow.parquet as pq

        pq.write_table(pa.concat_tables([pa.Table.from_pylist(rows)] * repeats), path)
        return path
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows * repeats)
    return path


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("data", type=Path, help="a folder with categories/bbc_en.jsonl")
    parser.add_argument("--articles", type=int, default=20_000, help="how many to extract and import")
    parser.add_argument("--rows", type=int, default=200_000, help="how many to only read")
    parser.add_argument("--read", action="store_true", help="only read the table that is given in place of the folder")
    arguments = parser.parse_args()
    if arguments.read:
        for record in read_records([arguments.data], Layout(), sys.exit):
            record.parsed()
        return
    rows = invent(arguments.data / "categories" / "bbc_en.jsonl", arguments.articles)
    repeats = max(1, arguments.rows // len(rows))
    with TemporaryDirectory() as folder:
        as_csv, as_parquet = Path(folder, "archive.csv"), Path(folder, "archive.parquet")
        for path in (as_csv, as_parquet):
            megabytes = write(path, rows, repeats).stat().st_size / 1e6
            measure(f"read {len(rows) * repeats:,}, {megabytes:.0f} MB {path.suffix}", path, READ)
        measure(f"extract {len(rows):,} .csv", write(as_csv, rows), EXTRACT)
        measure(f"import {len(rows):,} .csv", as_csv, IMPORT)
        measure("the same again, .parquet", write(as_parquet, rows), IMPORT)


if __name__ == "__main__":
    main()
