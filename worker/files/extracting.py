"""Two passes over the files: the first splits, tokenises and counts; the second ranks against those counts."""

import pickle
from collections import defaultdict
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import Self

import zstandard

from ingest.analysis import Analysis, Knowledge, Tokenised, analyse
from ingest.article.model import Article
from ingest.errors import InputError, NewsrakeError, RejectedError
from ingest.keyphrases.extractor import Extractor
from ingest.sources.read import Record, read_sources, to_article
from ingest.stoplist.corpus import Corpus
from ingest.stoplist.counts import Counts
from ingest.web.page import Page
from worker.files.extract_rows import row_of
from worker.files.json_lines import json_line
from worker.files.pool import spread

BATCH_RECORDS = 100
BATCH_BYTES = 4 * 2**20
SPOOL_IN_MEMORY = 64 * 2**20
# Folding costs much the same for one tally as for hundreds.
FOLD_TALLIES = 500


@dataclass(slots=True)
class FirstPass:
    """What became of a batch of records."""

    records: int
    packed: bytes = b""
    """For each row to come, a `Tokenised`, or the finished line of a skipped page."""
    tallies: list[tuple[str, bytes]] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)


class Extraction:
    """Call `count`, then `rank`. What passes between them waits in a temporary file that has no name."""

    def __init__(self, extractor: Extractor, processes: int) -> None:
        self._extractor, self._processes = extractor, processes
        self._corpora: dict[str, Corpus] = {}
        self._sizes: list[int] = []
        self.rows = 0

    def __enter__(self) -> Self:
        self._spool = SpooledTemporaryFile(SPOOL_IN_MEMORY, prefix="newsrake-")
        return self

    def __exit__(self, *_: object) -> None:
        self._spool.close()

    def count(self, paths: Iterable[Path], report: Callable[[str], None], advance: Callable[[int], object]) -> None:
        counts: dict[str, Counts] = {}
        waiting: defaultdict[str, list[bytes]] = defaultdict(list)
        batches = _batches(read_sources(paths, detect=False))
        with closing(spread(_count, batches, self._processes)) as results:
            for result in results:
                for error in result.errors:
                    report(error)
                self._keep(result.packed)
                self.rows += result.records - len(result.errors)
                for language, tally in result.tallies:
                    waiting[language].append(tally)
                    if len(waiting[language]) == FOLD_TALLIES:
                        counts[language] = _folded(counts.get(language) or Counts(language), waiting.pop(language))
                advance(result.records)
        for language in {*counts, *waiting}:
            total = _folded(counts.pop(language) if language in counts else Counts(language), waiting[language])
            self._corpora[language] = Corpus.from_counts(total)

    def rank(self) -> Generator[list[bytes], None, None]:
        """Yield the rows as lines of JSON, in the order of the input."""
        self._spool.seek(0)
        batches = map(self._spool.read, self._sizes)
        return spread(partial(_rank, self._extractor, self._corpora), batches, self._processes)

    def _keep(self, packed: bytes) -> None:
        try:
            self._sizes.append(self._spool.write(packed))
        except OSError as error:
            raise NewsrakeError(
                f"cannot write a temporary file: {error.strerror}; set TMPDIR to another folder"
            ) from None


def _folded(counts: Counts, tallies: list[bytes]) -> Counts:
    counts.fold(tallies)
    return counts


def _batches(records: Iterable[Record]) -> Iterator[list[Record]]:
    batch: list[Record] = []
    size = 0
    for record in records:
        batch.append(record)
        size += len(record.item.body) if isinstance(record.item, Article | Page) else 0
        if len(batch) == BATCH_RECORDS or size >= BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _count(records: list[Record]) -> FirstPass:
    result = FirstPass(len(records))
    kept: list[Tokenised | bytes] = []
    for record in records:
        try:
            tokenised = Tokenised(to_article(record))
        except InputError as error:
            result.errors.append(str(error))
        except RejectedError as error:
            url = record.item.url if isinstance(record.item, Page) else ""
            nothing = Article("", "", "", "und", url, record.id)
            kept.append(json_line(row_of(nothing, Analysis([], [], b"", error.detail), skipped=error.reason)))
        except Exception as error:  # One page that trips a parser must not cost the others.
            result.errors.append(f"{record.place}: cannot be read ({type(error).__name__}: {error})")
        else:
            kept.append(tokenised)
            if tokenised.tally:
                result.tallies.append((tokenised.article.language, tokenised.tally))
    result.packed = zstandard.compress(pickle.dumps(kept, pickle.HIGHEST_PROTOCOL), -1)
    return result


def _rank(extractor: Extractor, corpora: dict[str, Corpus], packed: bytes) -> list[bytes]:
    lines = []
    for item in pickle.loads(zstandard.decompress(packed)):
        if isinstance(item, Tokenised):
            corpus = corpora.get(item.article.language)
            analysis = analyse(item, extractor, Knowledge(corpus))
            item = json_line(row_of(item.article, analysis))
        lines.append(item)
    return lines
