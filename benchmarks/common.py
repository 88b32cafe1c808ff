"""What the benchmarks share: their command line, the data, running a program, and stems."""

import argparse
import gzip
import json
import re
import resource
import subprocess
import sys
import time
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import psutil
import Stemmer

Row = dict[str, Any]
EXTRACT = ("worker", "extract")
YAKE = ("benchmarks.peers.yake_keyphrases",)


class Output(NamedTuple):
    rows: list[Row]
    cpu_seconds: float
    """Of all the program's processes, with their start-up."""


def command_line(description: str) -> argparse.ArgumentParser:
    return argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)


def parse_rows(lines: bytes) -> list[Row]:
    return [json.loads(line) for line in lines.splitlines() if line.strip()]


def read_rows(path: Path) -> list[Row]:
    try:
        return parse_rows(path.read_bytes())
    except (OSError, ValueError) as error:
        sys.exit(f"cannot read {path} ({error}); docs/data.md describes the data")


def read_pages(folder: Path) -> list[bytes]:
    pages = [gzip.decompress(path.read_bytes()) for path in sorted(folder.glob("*.html.gz"))]
    if not pages:
        sys.exit(f"no *.html.gz files in {folder}; docs/data.md describes the data")
    return pages


def timed(action: Callable[..., object], *arguments: object, **options: object) -> float:
    began = time.perf_counter()
    action(*arguments, **options)
    return time.perf_counter() - began


def cpu_seconds(*roots: psutil.Process) -> float:
    """Count these processes and all that they have started, also those that have ended."""
    seconds = 0.0
    for root in roots:
        for process in (root, *root.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                seconds += sum(process.cpu_times()[:4])
    return seconds


def children_cpu_seconds() -> float:
    """Count the child processes that have ended."""
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def run(module: str, *arguments: object) -> Output:
    """Run a Python module that prints JSON Lines."""
    before = children_cpu_seconds()
    done = subprocess.run([sys.executable, "-m", module, *map(str, arguments)], stdout=subprocess.PIPE, check=False)
    if done.returncode:
        sys.exit(f"{module} ended with status {done.returncode}")
    return Output(parse_rows(done.stdout), children_cpu_seconds() - before)


def run_blind(command: tuple[str, ...], articles: list[Row], answer: str) -> Output:
    """Run a module on a file of the articles that lacks the field `answer`. It prints a row for each, in order."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "articles.jsonl")
        with path.open("w") as file:
            for article in articles:
                print(json.dumps({name: value for name, value in article.items() if name != answer}), file=file)
        return run(*command, path)


def full_text(article: Row) -> str:
    return "\n".join(article[part] for part in ("title", "lead", "body") if article.get(part))


def macrolanguage(code: str) -> str:
    """Snowball and YAKE know Bokmål and Nynorsk as one language."""
    return "no" if code in ("nb", "nn") else code


@cache
def _stemmer(language: str) -> Stemmer.Stemmer:
    return Stemmer.Stemmer(macrolanguage(language))


def stems(text: str, language: str) -> tuple[str, ...]:
    """Snowball's stems, and not newsrake's own, so that a change to newsrake cannot move the measure."""
    words = re.findall(r"\w+", unicodedata.normalize("NFC", text).lower())
    return tuple(_stemmer(language).stemWords(words))
