"""Two passes over the files: the first splits, tokenises and counts; the second ranks against those counts."""

import pickle
from collections import defaultdict
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from tempfile import SpooledTemporaryFile
from typing import Self

import zstandard

from ingest.analysis import Analysis, Knowledge, Tokenised, analyse
from ingest.article.model import Article
from ingest.errors import InputError, NewsrakeError, RejectedError, UsageError
from ingest.keyphrases.extractor import Extractor
from ingest.sources.read import to_article
from ingest.sources.record import Record, unreadable
from ingest.stoplist.corpus import Corpus
from ingest.stoplist.counts import Counts
from ingest.web.page import Page
from worker.files.batches import batches_of, blame, singly
from worker.files.extract_rows import row_of
from worker.files.json_lines import json_line
from worker.files.pool import Lost, contained
from worker.supervision.watchdog import time_limit

BATCH_RECORDS = 100
SPOOL_IN_MEMORY = 64 * 2**20
# Folding costs much the same for one tally as for hundreds.
FOLD_TALLIES = 500

Waiting = tuple[str, Tokenised | bytes]
"""A row to come, with its place: an article to rank, or the finished line of a skipped page."""


@dataclass(slots=True)
class FirstPass:
    """What became of a batch of records."""

    records: int
    packed: bytes = b""
    tallies: list[tuple[str, bytes]] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)


@dataclass(slots=True)
class SecondPass:
    lines: list[bytes] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)


class Extraction:
    """Call `count`, then `rank`. What passes between them waits in a temporary file that has no name.

    No record is worked on in this process, so one that hangs for `seconds` or crashes is only reported.
    """

    def __init__(self, extractor: Extractor, processes: int, seconds: float, report: Callable[[str], None]) -> None:
        self._extractor, self._processes, self._seconds, self._report = extractor, processes, seconds, report
        self._corpora: dict[str, Corpus] = {}
        self._sizes: list[int] = []
        self.rows = 0

    def __enter__(self) -> Self:
        self._spool = SpooledTemporaryFile(SPOOL_IN_MEMORY, prefix="newsrake-")
        return self

    def __exit__(self, *_: object) -> None:
        self._spool.close()

    def count(self, records: Iterable[Record], advance: Callable[[int], object]) -> None:
        counts: dict[str, Counts] = {}
        waiting: defaultdict[str, list[bytes]] = defaultdict(list)
        batches = batches_of(records, BATCH_RECORDS)
        with closing(contained(partial(_count, self._seconds), batches, self._processes, singly)) as results:
            for result in results:
                if isinstance(result, Lost):
                    result = FirstPass(1, _pack([]), errors=[blame(result.job[0].place)])
                for error in result.errors:
                    self._report(error)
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
        work = partial(_rank, self._extractor, self._corpora, self._seconds)
        with closing(contained(work, batches, self._processes, _packed_singly)) as results:
            for result in results:
                if isinstance(result, Lost):
                    result = SecondPass(errors=[blame(place) for place, _ in _unpack(result.job)])
                for error in result.errors:
                    self._report(error)
                yield result.lines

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


def _pack(items: list[Waiting]) -> bytes:
    return zstandard.compress(pickle.dumps(items, pickle.HIGHEST_PROTOCOL), -1)


def _unpack(packed: bytes) -> list[Waiting]:
    items: list[Waiting] = pickle.loads(zstandard.decompress(packed))
    return items


def _packed_singly(packed: bytes) -> Iterator[bytes]:
    return map(_pack, singly(_unpack(packed)))


def _count(seconds: float, records: list[Record]) -> FirstPass:
    result = FirstPass(len(records))
    kept: list[Waiting] = []
    for record in records:
        try:
            with time_limit(seconds):
                item = _tokenised(record.parsed())
        except InputError as error:
            result.errors.append(str(error))
        except Exception as error:
            result.errors.append(unreadable(record.place, error))
        else:
            kept.append((record.place, item))
            if isinstance(item, Tokenised) and item.tally:
                result.tallies.append((item.article.language, item.tally))
    result.packed = _pack(kept)
    return result


def _tokenised(record: Record) -> Tokenised | bytes:
    try:
        return Tokenised(replace(to_article(record), id=record.id))
    except RejectedError as error:
        url = record.item.url if isinstance(record.item, Page) else ""
        nothing = Article("", "", "", "und", url, record.id)
        return json_line(row_of(nothing, Analysis([], [], b"", error.detail), skipped=error.reason))


def _rank(extractor: Extractor, corpora: dict[str, Corpus], seconds: float, packed: bytes) -> SecondPass:
    result = SecondPass()
    for place, item in _unpack(packed):
        if isinstance(item, bytes):
            result.lines.append(item)
            continue
        try:
            with time_limit(seconds):
                analysis = analyse(item, extractor, Knowledge(corpora.get(item.article.language)))
                result.lines.append(json_line(row_of(item.article, analysis)))
        except UsageError:
            raise
        except Exception as error:
            result.errors.append(unreadable(place, error))
    return result
