"""Two passes over the files: the first splits, tokenises and counts; the second ranks against those counts."""

import pickle
from collections import defaultdict
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from tempfile import SpooledTemporaryFile
from typing import NamedTuple, Self

import zstandard

from ingest.analysis import NO_KNOWLEDGE, Analysis, Knowledge, Tokenised, analyse_batch, knowledge_of
from ingest.article.model import Article
from ingest.errors import InputError, NewsrakeError, RejectedError, UsageError
from ingest.keyphrases.extractor import Extractor
from ingest.sources.read import to_article
from ingest.sources.record import Record, unreadable
from ingest.stoplist.counts import Counts
from ingest.text.batches import failing_alone
from ingest.web.page import Page
from worker.files.batches import batches_of, blame, singly
from worker.files.extract_rows import row_of
from worker.files.json_lines import json_line
from worker.files.pool import Lost, contained
from worker.supervision.watchdog import time_limit

BATCH_RECORDS = 100
SPOOL_IN_MEMORY = 64 * 2**20
SPOOL_COMPRESSION = -10
"""One of zstd's fastest levels, which still halves the size."""
# Folding costs much the same for one tally as for hundreds.
FOLD_TALLIES = 500


class Waiting(NamedTuple):
    """Rows to come, each with its place: an article to rank, or the finished line of a skipped page."""

    items: Sequence[tuple[str, Article | bytes]] = ()
    tokenised: Sequence[Tokenised] = ()

    def packed(self) -> bytes:
        return zstandard.compress(pickle.dumps(self, pickle.HIGHEST_PROTOCOL), SPOOL_COMPRESSION)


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
        self._knowledge: dict[str, Knowledge] = {}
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
                    result = FirstPass(1, Waiting().packed(), errors=[blame(result.job[0].place)])
                for error in result.errors:
                    self._report(error)
                self._keep(result.packed)
                self.rows += result.records - len(result.errors)
                for language, tally in result.tallies:
                    waiting[language].append(tally)
                    if len(waiting[language]) == FOLD_TALLIES:
                        counts.setdefault(language, Counts(language)).fold(waiting.pop(language))
                advance(result.records)
        for language in {*counts, *waiting}:
            total = counts.pop(language, Counts(language))
            total.fold(waiting[language])
            self._knowledge[language] = knowledge_of(total)

    def rank(self) -> Generator[list[bytes]]:
        """Yield the rows as lines of JSON, in the order of the input."""
        self._spool.seek(0)
        batches = map(self._spool.read, self._sizes)
        work = partial(_rank, self._extractor, self._knowledge, self._seconds)
        with closing(contained(work, batches, self._processes, _packed_singly)) as results:
            for result in results:
                if isinstance(result, Lost):
                    result = SecondPass(errors=[blame(place) for place, _ in _unpack(result.job).items])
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


def _unpack(packed: bytes) -> Waiting:
    waiting: Waiting = pickle.loads(zstandard.decompress(packed))
    return waiting


def _packed_singly(packed: bytes) -> Iterator[bytes]:
    return (Waiting([item]).packed() for item in _unpack(packed).items)


def _count(seconds: float, records: list[Record]) -> FirstPass:
    result = FirstPass(len(records))
    tokenised: list[Tokenised] = []

    def tokenise(batch: list[Article]) -> list[bytes]:
        with time_limit(seconds):
            tokenised.append(Tokenised(batch))
        return tokenised[-1].tallies

    items = [_item_of(record, seconds) for record in records]
    tallies = iter(failing_alone(tokenise, [item for item in items if isinstance(item, Article)]))
    kept: list[tuple[str, Article | bytes]] = []
    for record, item in zip(records, items, strict=True):
        if isinstance(item, Article):
            if isinstance(tally := next(tallies), Exception):
                item = tally
            else:
                result.tallies.append((item.language, tally))
        if isinstance(item, Exception):
            result.errors.append(str(item) if isinstance(item, InputError) else unreadable(record.place, item))
        else:
            kept.append((record.place, item))
    result.packed = Waiting(kept, tokenised).packed()
    return result


def _item_of(record: Record, seconds: float) -> Article | bytes | Exception:
    try:
        with time_limit(seconds):
            return _article_or_line(record.parsed())
    except Exception as error:
        return error


def _article_or_line(record: Record) -> Article | bytes:
    try:
        return replace(to_article(record), id=record.id)
    except RejectedError as error:
        url = record.item.url if isinstance(record.item, Page) else ""
        nothing = Article("", "", "", "und", url, record.id)
        return json_line(row_of(nothing, Analysis([], [], b"", error.detail), skipped=error.reason))


def _rank(extractor: Extractor, knowledge: dict[str, Knowledge], seconds: float, packed: bytes) -> SecondPass:
    waiting, result = _unpack(packed), SecondPass()
    ready = {each.document.articles: each for each in waiting.tokenised}

    def lines_of(batch: list[Article]) -> list[bytes]:
        with time_limit(seconds):
            tokenised = ready.get(tuple(batch)) or Tokenised(batch)
            analyses = analyse_batch(tokenised, extractor, knowledge.get(batch[0].language, NO_KNOWLEDGE))
            return list(map(json_line, map(row_of, batch, analyses, strict=True)))

    lines = iter(failing_alone(lines_of, [item for _, item in waiting.items if isinstance(item, Article)]))
    for place, item in waiting.items:
        line = item if isinstance(item, bytes) else next(lines)
        if isinstance(line, UsageError):
            raise line
        if isinstance(line, Exception):
            result.errors.append(unreadable(place, line))
        else:
            result.lines.append(line)
    return result
