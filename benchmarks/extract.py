"""Time `extract` on one page, on a corpus beside YAKE, on a very long article and on many articles, and from Python.

    python -m benchmarks.extract data [--articles 100000]

CPU time and memory cover every process of the command. Memory is their largest summed PSS, so this needs Linux.
"""

import json
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from itertools import cycle, islice
from pathlib import Path
from statistics import median

from benchmarks.common import EXTRACT, YAKE, children_cpu_seconds, command_line, read_pages, read_rows, timed
from ingest import extract, extract_all


def megabytes(process: int) -> float:
    with suppress(OSError, IndexError):
        own = int(Path(f"/proc/{process}/smaps_rollup").read_text().split("Pss:")[1].split()[0]) / 1024
        children = Path(f"/proc/{process}/task/{process}/children").read_text().split()
        return own + sum(megabytes(int(child)) for child in children)
    return 0


def measure(name: str, path: Path, command: tuple[str, ...] = EXTRACT) -> None:
    start, cpu, peak = time.perf_counter(), children_cpu_seconds(), 0.0
    with subprocess.Popen([sys.executable, "-m", *command, path], stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, megabytes(process.pid))
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.1)
    if process.returncode:
        sys.exit(f"{' '.join(command)} failed on {path}")
    seconds, spent = time.perf_counter() - start, children_cpu_seconds() - cpu
    print(f"{name:28} {seconds:7.2f} s {spent:7.2f} s CPU {peak:5.0f} MB", flush=True)


def from_python(articles: list[dict[str, str]], pages: list[bytes]) -> None:
    texts = [{part: article[part] for part in ("title", "lead", "body")} for article in articles]
    print(f"Python: the first call {timed(extract, **texts[0]):.2f} s")
    print(f"  an article {1000 * median(timed(extract, **text) for text in texts[: len(pages)]):.1f} ms")
    print(f"  a page {1000 * median(timed(extract, html=page) for page in pages):.1f} ms")
    print(f"  all {len(texts):,} articles {timed(extract_all, texts):.2f} s")


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("data", type=Path, help="a folder with pages/*.html.gz and categories/bbc_en.jsonl")
    parser.add_argument("--articles", type=int, default=100_000, help="how many to make by repeating the corpus")
    arguments = parser.parse_args()
    corpus = arguments.data / "categories" / "bbc_en.jsonl"
    lines = corpus.read_bytes().splitlines(keepends=True)

    measure("one page", min((arguments.data / "pages").glob("*.html.gz")))
    measure(f"{len(lines):,} articles", corpus)
    measure("the same, with YAKE", corpus, YAKE)
    with tempfile.TemporaryDirectory() as folder:
        made = Path(folder) / "made.jsonl"
        words = " ".join(json.loads(line)["body"] for line in lines).split(" ")
        for length in (5_000, 50_000):
            made.write_text(json.dumps({"language": "en", "body": " ".join(words[:length])}))
            measure(f"one article of {length:,} words", made)
        with made.open("wb") as file:
            file.writelines(islice(cycle(lines), arguments.articles))
        measure(f"{arguments.articles:,} articles", made)
    from_python(read_rows(corpus), read_pages(arguments.data / "pages"))


if __name__ == "__main__":
    main()
