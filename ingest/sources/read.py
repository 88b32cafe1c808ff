"""Articles, pages and addresses from the user's files and folders, one record at a time."""

import io
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from ingest.article.model import Article
from ingest.errors import InputError, NotArticleError, RejectedError
from ingest.sources.record import Record, bad_record, unreadable
from ingest.sources.streams import head_of, lines_of, name_of, opened, whole
from ingest.sources.tables import parquet
from ingest.sources.tables.columns import Layout
from ingest.sources.tables.fields import tidy_text
from ingest.sources.tables.read import refuse_workbook
from ingest.sources.tables.records import NoArticlesError, TableReader
from ingest.text.detect import detect_language
from ingest.web.page import Page
from ingest.web.urls import clean_url

__all__ = ["Record", "read_articles", "read_records", "read_sources", "to_article"]

KINDS = {
    **dict.fromkeys([".jsonl", ".ndjson", ".json"], "json"),
    **dict.fromkeys([".html", ".htm", ".xhtml"], "page"),
    **dict.fromkeys([".csv", ".tsv"], "delimited"),
    **dict.fromkeys([".parquet", ".pq"], "parquet"),
    ".txt": "text",
    ".warc": "warc",
}
READABLE = ".csv, .tsv, .parquet, .jsonl, .html, .txt or .warc, gzipped or not"
PAGE_START = re.compile(r"<!doctype html|<html", re.IGNORECASE)
DELIMITER = re.compile("[,;\t]")
ADDRESS_LINE = re.compile(r"""["']?https?://\S+""", re.IGNORECASE)


def read_records(paths: Iterable[Path], layout: Layout, note: Callable[[str], object]) -> Iterator[Record]:
    """Yield every record in order; a bad record or file is one with an error, and the rest goes on.

    Rows are left for `Record.parsed`, perhaps in another process. `note` is told what is passed over.
    """
    tables = TableReader(layout, note)
    for path in paths:
        yield from _folder(path, tables, note) if _is_folder(path) else _file(path, tables)


def read_sources(paths: Iterable[Path]) -> Iterator[Record]:
    """Yield every record, with rows as articles and each article's language known."""
    for record in map(Record.parsed, read_records(paths, Layout(), note=lambda _: None)):
        yield replace(record, item=_with_language(record.item)) if isinstance(record.item, Article) else record


def to_article(record: Record) -> Article:
    """Raise InputError for a bad record or a bare address, and NotArticleError for a page that is no article."""
    item = record.parsed().item
    if isinstance(item, Article):
        return _with_language(item)
    if isinstance(item, Page):
        from ingest.article.split import split

        return replace(split(item), id=record.id)
    if isinstance(item, InputError):
        raise item
    raise InputError(f"{record.place}: an address, not an article; `newsrake import` fetches addresses")


def read_articles(paths: Iterable[Path]) -> Iterator[Article]:
    """Yield the articles, leaving out pages that are none. The first bad record raises InputError."""
    for record in read_sources(paths):
        try:
            yield to_article(record)
        except NotArticleError:
            continue


def _with_language(article: Article) -> Article:
    if article.language:
        return article
    return replace(article, language=detect_language(f"{article.title}\n{article.lead}\n{article.body}"))


def _is_folder(path: Path) -> bool:
    try:
        return path != Path("-") and path.is_dir()
    except OSError:
        return False  # Opening it will say why.


def _folder(top: Path, tables: TableReader, note: Callable[[str], object]) -> Iterator[Record]:
    waiting, found = [top], False
    while waiting:
        path = waiting.pop()
        if not _is_folder(path):
            for record in _file(path, tables) if _named(path)[1] else ():
                # Saved pages often have an index beside them.
                if isinstance(record.item, NoArticlesError):
                    note(f"passed over {record.item}")
                else:
                    found = True
                    yield record
        # A linked folder may hold itself, and a browser saves a page's frames and scripts in NAME_files.
        elif path is top or not (path.is_symlink() or _is_page_clutter(path)):
            try:
                waiting += sorted((child for child in path.iterdir() if not child.name.startswith(".")), reverse=True)
            except OSError as error:
                found = True
                yield bad_record(name_of(path), error.strerror)
    if not found:
        yield bad_record(name_of(top), f"the folder holds no articles in {READABLE}")


def _is_page_clutter(folder: Path) -> bool:
    page = folder.name.removesuffix("_files")
    return page != folder.name and any(folder.with_name(page + suffix).exists() for suffix in (".html", ".htm"))


def _named(path: Path) -> tuple[str, str]:
    """Return the file's name without extensions, and the kind that they tell."""
    name = Path(name_of(path))
    if name.suffix.lower() == ".gz":
        name = name.with_suffix("")
    return name.stem, KINDS.get(name.suffix.lower(), "")


def _file(path: Path, tables: TableReader) -> Iterator[Record]:
    name, (stem, kind) = name_of(path), _named(path)
    try:
        with opened(path) as stream:
            if kind in ("", "text", "delimited"):
                kind = _kind_by_content(stream, name, kind, tables) or kind
            if not kind and path == Path("-"):
                kind = "json" if head_of(stream)[:1] in "[{" else "delimited"
            if kind == "json":
                yield from tables.json(stream, name)
            elif kind == "delimited":
                yield from tables.delimited(stream, name)
            elif kind == "parquet":
                yield from tables.parquet(stream, name)
            elif kind == "addresses":
                yield from _addresses(stream, name)
            elif kind == "page":
                yield Record(name, stem, Page(whole(stream, name)))
            elif kind == "text":
                yield Record(name, stem, Article("", "", _text(whole(stream, name), name), "", id=stem))
            elif kind == "warc":
                from ingest.sources.warc import read_warc

                yield from read_warc(stream, name)
            else:
                yield bad_record(name, f"not a kind of file that newsrake reads: {READABLE}")
    except InputError as error:
        yield Record(name, None, error)
    except Exception as error:
        yield Record(name, None, InputError(f"{unreadable(name, error)}; the rest of the file is not read"))


def _kind_by_content(stream: io.BufferedReader, name: str, named: str, tables: TableReader) -> str:
    if stream.peek().startswith(parquet.MAGIC):
        return "parquet"
    if named != "text":
        refuse_workbook(stream, name)
    head = head_of(stream)
    if head.startswith("WARC/"):
        return "warc"
    if re.match(r'\[?\s*\{\s*"', head):
        return "json"
    if PAGE_START.match(head):
        return "page"
    # A story may have a line such as "Photo, text, video", so a text file is a table only by tabs in its first line.
    if tables.has_header(head) and (named != "text" or "\t" in head.partition("\n")[0]):
        return "delimited"
    lines = [line for line in map(str.strip, head.splitlines()) if line and not line.startswith("#")]
    addresses = [line for line in lines if ADDRESS_LINE.fullmatch(line)]
    is_table = named == "delimited" and any(DELIMITER.search(line) for line in lines[:1] if line not in addresses)
    # Weighed by length, so that a story with its sources listed below it is still a story.
    if not is_table and 2 * sum(map(len, addresses)) > sum(map(len, lines)):
        return "addresses"
    return ""


def _addresses(stream: io.BufferedReader, name: str) -> Iterator[Record]:
    for number, (place, line) in enumerate(lines_of(stream, name)):
        if isinstance(line, InputError):
            yield Record(place, None, line)
        # A spreadsheet saves its column with a heading, and perhaps in quotes.
        elif not line.startswith("#") and (number or not line.strip('"').isalpha()):
            try:
                yield Record(place, None, clean_url(line.strip("\"'")))
            except RejectedError as error:
                yield bad_record(place, error.detail)


def _text(data: bytes, name: str) -> str:
    from w3lib.encoding import html_to_unicode

    text = html_to_unicode(None, data)[1]
    if text.startswith(("%PDF-", "PK\x03\x04")) or text.count("\0") > 8 + len(text) // 1000:
        raise InputError(f"{name}: this is not a text file")
    return tidy_text(text)
