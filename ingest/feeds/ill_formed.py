"""RSS, RDF and Atom that no XML parser accepts, read by feedparser."""

import io
import re
from typing import Any
from xml.sax.saxutils import unescape

import feedparser

from ingest.errors import NotFeedError
from ingest.feeds.fields import MAX_LABELS, RawEntry, RawFeed, is_page_link, raw_entries, text_as_html
from ingest.feeds.markup import mend

# feedparser takes about a second for each megabyte.
MAX_CHARACTERS = 5_000_000
# feedparser takes dc:date for an update time, so it is shown under another name.
DC_DATE = re.compile(r"<(/?)dc:date(?=[\s/>])")
ENTRY_OR_LABEL = re.compile(
    r"<(/?)(?:([\w.-]{1,40})[:_])?(item|entry|category|subject|keywords|tags)(?=[\s/>])", re.IGNORECASE
)


def read_leniently(xml: str) -> RawFeed:
    fault = f"the XML is ill-formed, so only its first {MAX_CHARACTERS:,} characters are read"
    is_cut = len(xml) > MAX_CHARACTERS
    xml = DC_DATE.sub(r"<\1created", _with_few_labels(mend(xml[:MAX_CHARACTERS])))
    # A stream, because feedparser would take bytes for the name of a file or for an address.
    stream = io.BytesIO(xml.encode())
    headers = {"content-type": "application/xml; charset=utf-8"}
    try:
        parsed = feedparser.parse(stream, response_headers=headers, sanitize_html=False, resolve_relative_uris=False)
    except (ValueError, LookupError, AttributeError, TypeError, AssertionError, OverflowError) as error:
        raise NotFeedError("not_a_feed", f"the XML is too broken to read ({type(error).__name__})") from None
    head = dict(parsed.feed)
    authors = _authors(head) if parsed.get("version", "").startswith("atom") else []
    return RawFeed(
        # A plain dict, since feedparser's own answers for a missing date with another one.
        entries=raw_entries(lambda entry: _entry(dict(dict.items(entry)), authors), parsed.entries),
        title=head.get("title", ""),
        language=head.get("language", ""),
        site=head.get("link", ""),
        fault=fault if is_cut else "",
    )


def _with_few_labels(xml: str) -> str:
    """Rename the labels that would not be kept, since feedparser takes quadratic time over an entry's labels."""
    labels = 0

    def renamed(tag: re.Match[str]) -> str:
        nonlocal labels
        closing, prefix, name = (part.lower() for part in tag.groups(""))
        if name in ("item", "entry"):
            labels = labels if closing or prefix not in ("", "atom") else 0
            return tag[0]
        labels += not closing
        wanted = name in ("category", "subject") and prefix in ("", "atom", "dc") and labels <= 4 * MAX_LABELS
        return tag[0] if wanted else f"<{closing}unread"

    return ENTRY_OR_LABEL.sub(renamed, xml)


def _authors(holder: dict[str, Any]) -> list[str]:
    return [unescape(author.get("name", "")) for author in holder.get("authors", ())]


def _entry(entry: dict[str, Any], feed_authors: list[str]) -> RawEntry:
    links = [link for link in entry.get("links", ()) if is_page_link(link.get("rel", ""), link.get("type", ""))]
    content = entry["content"][0] if entry.get("content") else {"value": "", "type": "html"}
    original = entry.get("feedburner_origlink")  # feedparser gives its attributes instead, if it has any.
    story, summary = content["value"], entry.get("summary", "")
    return RawEntry(
        links=[original if isinstance(original, str) else "", *(link.get("href", "") for link in links)],
        permalink=entry.get("link", "") if entry.get("guidislink") else "",
        title=entry.get("title", ""),
        published=[entry.get("published", ""), entry.get("created", "")],
        updated=[entry.get("updated", "")],
        # feedparser copies the content to a missing summary.
        summary=summary if "summary_detail" in entry else "",
        content=story if "html" in content["type"] or "</" in story else text_as_html(story),
        authors=_authors(entry) or _authors(entry.get("source", {})) or feed_authors,
        # feedparser leaves labels and authors escaped.
        categories=[unescape(tag.get("label") or tag.get("term") or "") for tag in entry.get("tags", ())],
        language=entry.get("language") or entry.get("title_detail", {}).get("language") or "",
        guid=entry.get("id", ""),
    )
