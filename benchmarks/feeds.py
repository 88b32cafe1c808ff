"""How many feeds newsrake reads right, beside feedparser.

    python -m benchmarks.feeds data/feeds

A feed is right when the number of entries and the first entry's link, title and time are as expected.jsonl has them.
"""

import unicodedata
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import urlsplit

import feedparser

from benchmarks.common import command_line, read_rows
from ingest.errors import NotFeedError
from ingest.feeds.entry import Entry
from ingest.feeds.parse import parse_feed
from ingest.web.page import Page


def with_newsrake(body: bytes) -> list[Entry]:
    try:
        return list(parse_feed(Page(body)).entries)
    except NotFeedError:
        return []


def with_feedparser(body: bytes) -> list[Entry]:
    """Entries without a link, or with an earlier one's, are dropped for it, as they are in the answers."""
    by_link: dict[str, Entry] = {}
    for item in feedparser.parse(body).entries:
        link = item.get("link", "")
        time = item.get("published_parsed") or item.get("updated_parsed")
        if link.lower().startswith(("http://", "https://")):
            published = datetime(*time[:6], tzinfo=UTC) if time else None
            by_link.setdefault(link, Entry(link, item.get("title", ""), published))
    return list(by_link.values())


def compared(count: int, first: Entry) -> dict[str, object]:
    link = urlsplit(first.url)
    return {
        "entries": count,
        "link": link._replace(netloc=link.netloc.lower()),
        "title": unicodedata.normalize("NFC", first.title).split(),
        "time": first.published and first.published.replace(microsecond=0),
    }


def faults(entries: list[Entry], answer: dict) -> list[str]:
    if not entries:
        return ["entries"] if answer["entries"] else []
    first = answer["first"]
    published = first["published"] and datetime.fromisoformat(first["published"])
    expected = compared(answer["entries"], Entry(first["url"], first["title"] or "", published))
    return [name for name, value in compared(len(entries), entries[0]).items() if value != expected[name]]


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("folder", type=Path, help="holds the feeds and expected.jsonl")
    folder = parser.parse_args().folder
    answers = read_rows(folder / "expected.jsonl")
    for name, read in (("newsrake", with_newsrake), ("feedparser", with_feedparser)):
        found = {answer["file"]: faults(read((folder / answer["file"]).read_bytes()), answer) for answer in answers}
        wrong = {file: fields for file, fields in found.items() if fields}
        print(f"{name}: {len(answers) - len(wrong)} of {len(answers)} right")
        for file, fields in wrong.items():
            print(f"  {file}: {', '.join(fields)}")


if __name__ == "__main__":
    main()
