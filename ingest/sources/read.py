"""Articles, pages and addresses from the user's files and folders, one record at a time."""

import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from ingest.article.model import Article
from ingest.errors import InputError, NotArticleError, RejectedError
from ingest.sources.json_article import article_from_row, tidy_text
from ingest.sources.json_rows import rows_of
from ingest.sources.record import Record, bad_record
from ingest.sources.streams import head_of, lines_of, name_of, opened, whole
from ingest.text.detect import detect_language
from ingest.web.page import Page
from ingest.web.urls import clean_url

__all__ = ["Record", "read_articles", "read_sources", "to_article"]

KINDS = {
    **dict.fromkeys([".jsonl", ".ndjson", ".json"], "json"),
    **dict.fromkeys([".html", ".htm", ".xhtml"], "page"),
    ".txt": "text",
    ".warc": "warc",
}
READABLE = ".jsonl, .html, .txt or .warc, gzipped or not"
PAGE_START = re.compile(r"<!doctype html|<html", re.IGNORECASE)
ADDRESS_LINE = re.compile(r"""["']?https?://\S+""", re.IGNORECASE)


def read_sources(paths: Iterable[Path], detect: bool = True) -> Iterator[Record]:
    """Yield every record in order; a bad record or file is one with an error, and the rest goes on.

    Without `detect`, a missing language is left for `to_article` to find, perhaps in another process.
    """
    for path in paths:
        for record in _folder(path) if _is_folder(path) else _file(path):
            item = record.item
            yield replace(record, item=_with_language(item)) if detect and isinstance(item, Article) else record


def to_article(record: Record) -> Article:
    """Raise InputError for a bad record or a bare address, and NotArticleError for a page that is no article."""
    item = record.item
    if isinstance(item, InputError):
        raise item
    if isinstance(item, str):
        raise InputError(f"{record.place}: an address, not an article; `newsrake import` fetches addresses")
    if isinstance(item, Article):
        return _with_language(item)

    from ingest.article.split import split

    return replace(split(item), id=record.id)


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


def _folder(top: Path) -> Iterator[Record]:
    waiting, found = [top], False
    while waiting:
        path = waiting.pop()
        if not _is_folder(path):
            if _named(path)[1]:
                found = True
                yield from _file(path)
        # A linked folder may hold itself, and a browser saves a page's frames and scripts in NAME_files.
        elif path is top or not (path.is_symlink() or _is_page_clutter(path)):
            try:
                waiting += sorted((child for child in path.iterdir() if not child.name.startswith(".")), reverse=True)
            except OSError as error:
                found = True
                yield bad_record(name_of(path), error.strerror)
    if not found:
        yield bad_record(name_of(top), f"the folder holds no {READABLE}")


def _is_page_clutter(folder: Path) -> bool:
    page = folder.name.removesuffix("_files")
    return page != folder.name and any(folder.with_name(page + suffix).exists() for suffix in (".html", ".htm"))


def _named(path: Path) -> tuple[str, str]:
    """Return the file's name without extensions, and the kind that they tell."""
    name = Path(name_of(path))
    if name.suffix.lower() == ".gz":
        name = name.with_suffix("")
    return name.stem, KINDS.get(name.suffix.lower(), "")


def _file(path: Path) -> Iterator[Record]:
    name, (stem, kind) = name_of(path), _named(path)
    try:
        with opened(path) as stream:
            if kind in ("", "text"):
                kind = _kind_by_content(head_of(stream), kind or ("json" if path == Path("-") else ""))
            if kind == "json":
                yield from _json_articles(stream, name)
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


def _kind_by_content(head: str, otherwise: str) -> str:
    if head.startswith("WARC/"):
        return "warc"
    if re.match(r'\[?\s*\{\s*"', head):
        return "json"
    if PAGE_START.match(head):
        return "page"
    lines = [line for line in map(str.strip, head.splitlines()) if line and not line.startswith("#")]
    addresses = [line for line in lines if ADDRESS_LINE.fullmatch(line)]
    # Weighed by length, so that a story with its sources listed below it is still a story.
    return "addresses" if 2 * sum(map(len, addresses)) > sum(map(len, lines)) else otherwise


def _json_articles(stream: io.BufferedReader, name: str) -> Iterator[Record]:
    for place, row in rows_of(stream, name):
        try:
            if isinstance(row, InputError):
                raise row
            article = article_from_row(row, place)
        except InputError as error:
            yield Record(place, None, error)
        else:
            yield Record(place, article.id, article)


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
