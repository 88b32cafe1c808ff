"""From a page, or a feed's entry, to an article."""

from html import unescape

from ingest.article import labels, roles
from ingest.article.blocks import read_blocks, size_of
from ingest.article.canonical import article_url
from ingest.article.fallback import second_opinion
from ingest.article.layout import Layout
from ingest.article.lead import find_lead
from ingest.article.markup import Element, parse, parse_text
from ingest.article.metadata import Metadata, read_metadata
from ingest.article.model import Article
from ingest.article.story import find_story, keep_story
from ingest.article.times import entry_times, find_times
from ingest.article.title import MAX_TITLE_CHARS, find_title, squash
from ingest.article.walls import CUT_MARKS, cut_at_paywall, refuse_notice, refuse_redirect
from ingest.errors import NotArticleError
from ingest.feeds.entry import Entry
from ingest.text.clean import clean_line
from ingest.text.detect import detect_language, load_model
from ingest.web.page import Page

SPLIT_VERSION = 3
"""Raised whenever the same page may give another article."""

SURE_SIZE = 300
"""A story smaller than this is checked against other sources of its text."""
MIN_CONTENT_SIZE = 200
MIN_SUMMARY_SIZE = 400
"""Below these sizes, a feed's content or summary is only a teaser."""

_DESCRIPTIONS = ("og:description", "description", "ld:description", "twitter:description")


def preload() -> None:
    """Load every lazy import and model, so that forked workers share them."""
    second_opinion(parse_text("<html><body><p>Warm up.</p></body></html>"))
    load_model()


def split(page: Page, entry: Entry | None = None) -> Article:
    """Raises NotArticleError, with the reason, for a page that holds no article."""
    refuse_redirect(page)
    root = parse(page)
    meta = read_metadata(root)
    blocks = read_blocks(root)
    title, headline = find_title(blocks, meta, page.url, clean_line(entry.title) if entry else "")
    layout = Layout(blocks, headline)
    story = find_story(layout, meta.text)
    refuse_notice(page, meta, layout, story, title)

    kept, partial = cut_at_paywall(layout, story, meta)
    descriptions = [*map(meta.first, _DESCRIPTIONS), entry.summary if entry else ""]
    lead_blocks = find_lead(layout, kept, title, descriptions)
    lead = " ".join(block.text for block in lead_blocks)
    paragraphs = [block.text for block in kept if block not in lead_blocks]
    size = size_of(lead) + sum(map(size_of, paragraphs))
    if size < SURE_SIZE and (fuller := _fuller_text(root, meta, layout, size, partial)):
        paragraphs, size, partial = fuller, sum(map(size_of, fuller)), False
    if entry and (partial or size < SURE_SIZE) and sum(map(size_of, carried := _carried(entry))) > 1.5 * size:
        paragraphs, partial = carried, carried[-1].endswith(CUT_MARKS)
        lead = lead if lead_blocks and lead_blocks[0] not in kept else ""
    if partial and not lead and not paragraphs:
        lead = next(filter(None, descriptions), "")
    lead, body = _once_each(title, lead, paragraphs)
    if not body:
        raise NotArticleError("no_text", "no story was found on the page")

    near = blocks[max(headline.index - 3, 0) : headline.index + 15] if headline else []
    published, updated = find_times(meta, root, near, page.url or meta.first("canonical"), entry)
    section = labels.find_section(meta)
    hint = meta.first("lang", "og:locale", "ld:inLanguage", "content-language") or (entry.language if entry else "")
    return Article(
        title=title,
        lead=lead,
        body=body,
        language=detect_language(f"{title}\n{lead}\n{body}", hint),
        url=article_url(page.url, meta, title, section),
        published=published,
        updated=updated,
        authors=labels.find_authors(meta, near, entry.authors if entry else ()),
        section=section,
        tags=labels.find_tags(meta),
        categories=labels.tidy([section, *(entry.categories if entry else ())]),
        partial=partial,
    )


def from_entry(entry: Entry) -> Article | None:
    """The article as its feed carries it, or None if the feed has no more than a teaser."""
    paragraphs = _carried(entry)
    if not paragraphs:
        return None
    title = clean_line(entry.title)[:MAX_TITLE_CHARS]
    lead, body = _once_each(title, "", paragraphs)
    if not body:
        return None
    published, updated = entry_times(entry)
    return Article(
        title=title,
        lead=lead,
        body=body,
        language=detect_language(f"{title}\n{lead}\n{body}", entry.language),
        url=entry.url,
        published=published,
        updated=updated,
        authors=labels.tidy(entry.authors),
        categories=labels.tidy(entry.categories),
        partial=body.endswith(CUT_MARKS),
    )


def _carried(entry: Entry) -> list[str]:
    paragraphs = _paragraphs_of(entry.content) if entry.content else _lines(entry.summary)
    needed = MIN_CONTENT_SIZE if entry.content else MIN_SUMMARY_SIZE
    return paragraphs if sum(map(size_of, paragraphs)) >= needed else []


def _lines(text: str) -> list[str]:
    return list(filter(None, map(clean_line, text.splitlines())))


def _paragraphs_of(text: str) -> list[str]:
    """Of a text that is all story, in HTML or plain."""
    if "<" not in text:
        return _lines(unescape(text))
    try:
        blocks = read_blocks(parse_text(f"<body>{text}"))
    except NotArticleError:
        return []
    return [block.text for block in keep_story(Layout(blocks, None), blocks)]


def _fuller_text(root: Element, meta: Metadata, layout: Layout, size: int, partial: bool) -> list[str]:
    """Pages that scripts fill in may have the story in their JSON-LD; odd markup may yield to trafilatura."""
    if partial:
        return []
    paragraphs = _paragraphs_of(meta.text)
    enough = max(3 * size, SURE_SIZE if size else 1)
    if sum(map(size_of, paragraphs)) >= enough:
        return paragraphs
    ruled_out = roles.CONSENT | roles.COMMENTS
    unused = [block for block in layout.prose if not layout.role(block.box) & ruled_out]
    if sum(block.size for block in unused) < max(enough, SURE_SIZE) or (size and layout.headline):
        return []
    barred = {block.text for block in layout.blocks if layout.role(block.box) & ruled_out or block.linked > 0.8}
    paragraphs = [text for text in second_opinion(root) if text not in barred]
    return paragraphs if sum(map(size_of, paragraphs)) >= enough else []


def _once_each(title: str, lead: str, paragraphs: list[str]) -> tuple[str, str]:
    """The lead and the body, with no paragraph twice. A lone paragraph is the body."""
    lead = clean_line(lead)
    title_key, lead_key = squash(title), squash(lead)
    unique = [text for text in dict.fromkeys(map(clean_line, paragraphs)) if text]
    opening = [text for text in unique[:3] if squash(text) not in (title_key, lead_key)]
    if lead.endswith(CUT_MARKS) and opening and squash(opening[0]).startswith(lead_key):
        lead = ""
    body = opening + [text for text in unique[3:] if text != lead]
    if not lead and len(body) > 1:
        lead = body.pop(0)
    return (lead, "\n\n".join(body)) if body else ("", lead)
