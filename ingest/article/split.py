"""From a page, or a feed's entry, to an article."""

from html import unescape

from ingest.article import labels, roles
from ingest.article.blocks import NEARLY_ALL_LINKED, Block, read_blocks, size_of, total_size
from ingest.article.canonical import article_url
from ingest.article.fallback import fallback_paragraphs
from ingest.article.inserts import without_inserts
from ingest.article.layout import Layout
from ingest.article.lead import find_lead
from ingest.article.markup import Element, parse, parse_text
from ingest.article.metadata import Metadata, read_metadata
from ingest.article.model import Article
from ingest.article.paywall import CUT_MARKS, cut_at_paywall
from ingest.article.story import find_story
from ingest.article.times import entry_times, find_times
from ingest.article.title import find_title
from ingest.article.title_text import MAX_TITLE_CHARS, text_key
from ingest.article.walls import refuse_notice, refuse_redirect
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
"""Below these sizes, a feed's content or summary is not worth storing."""
WHOLE_CONTENT_SIZE = 500
WHOLE_SUMMARY_SIZE = 1200

# How many times as large as the story another text must be to replace it.
_FEED_TEXT_RATIO = 1.5
_FULLER_TEXT_RATIO = 3
# Where bylines and dates stand, in blocks from the headline.
_ABOVE_HEADLINE = 3
_BELOW_HEADLINE = 15
_OPENING_PARAGRAPHS = 3
"""So far into the body, a paragraph may be the title or the lead in another spelling."""

_DESCRIPTIONS = ("og:description", "description", "ld:description", "twitter:description")


def preload() -> None:
    """Load every lazy import and model, so that forked workers share them."""
    fallback_paragraphs(parse_text("<html><body><p>Warm up.</p></body></html>"))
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
    size = size_of(lead) + _size(paragraphs)
    if size < SURE_SIZE and not partial and (fuller := _fuller_text(root, meta, layout, size)):
        paragraphs, size = fuller, _size(fuller)
    leans_on_feed = entry is not None and headline is None and title == clean_line(entry.title)
    if entry and (partial or size < SURE_SIZE):
        from_feed = _feed_paragraphs(entry)
        if _size(from_feed) > _FEED_TEXT_RATIO * size:
            paragraphs, partial = from_feed, _is_teaser(entry, from_feed)
            leans_on_feed = True
            if lead_blocks and lead_blocks[0] in kept:
                lead = ""  # It was the story's own opening, which the feed has too.
    if partial and not lead and not paragraphs:
        lead = next(filter(None, descriptions), "")
    lead, body = _lead_and_body(title, lead, paragraphs)
    if not body:
        raise NotArticleError("no_text", "no story was found on the page")

    near = _near_headline(blocks, headline)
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
        partial=partial or page.truncated,
        dated_itself=meta.declares_article,
        leans_on_feed=leans_on_feed,
    )


def from_entry(entry: Entry, is_post: bool = False) -> Article | None:
    """The article as its feed carries it, or None if that is next to nothing. A post is whole at any length."""
    paragraphs = _all_feed_paragraphs(entry) if is_post else _feed_paragraphs(entry)
    if not paragraphs:
        return None
    title = clean_line(entry.title)[:MAX_TITLE_CHARS]
    lead, body = _lead_and_body(title, "", paragraphs)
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
        partial=body.endswith(CUT_MARKS) if is_post else _is_teaser(entry, paragraphs),
    )


def _near_headline(blocks: list[Block], headline: Block | None) -> list[Block]:
    if headline is None:
        return []
    return blocks[max(headline.index - _ABOVE_HEADLINE, 0) : headline.index + _BELOW_HEADLINE]


def _size(paragraphs: list[str]) -> int:
    return sum(map(size_of, paragraphs))


def _is_teaser(entry: Entry, paragraphs: list[str]) -> bool:
    """Only several paragraphs that end properly, and are given as the content or are long, pass for the whole story."""
    needed = WHOLE_CONTENT_SIZE if entry.content else WHOLE_SUMMARY_SIZE
    return len(paragraphs) < 2 or _size(paragraphs) < needed or paragraphs[-1].endswith(CUT_MARKS)


def _all_feed_paragraphs(entry: Entry) -> list[str]:
    return _paragraphs_of(entry.content) if entry.content else _lines(entry.summary)


def _feed_paragraphs(entry: Entry) -> list[str]:
    paragraphs = _all_feed_paragraphs(entry)
    needed = MIN_CONTENT_SIZE if entry.content else MIN_SUMMARY_SIZE
    return paragraphs if _size(paragraphs) >= needed else []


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
    return [block.text for block in without_inserts(Layout(blocks, None), blocks)]


def _fuller_text(root: Element, meta: Metadata, layout: Layout, size: int) -> list[str]:
    """Pages that scripts fill in may have the story in their JSON-LD; odd markup may yield to trafilatura."""
    paragraphs = _paragraphs_of(meta.text)
    enough = max(_FULLER_TEXT_RATIO * size, SURE_SIZE) if size else 1
    if _size(paragraphs) >= enough:
        return paragraphs
    if size and layout.headline:
        return []  # A short story under its headline is just short.
    ruled_out = roles.CONSENT | roles.COMMENTS
    available = total_size(block for block in layout.prose if not layout.role(block.box) & ruled_out)
    if available < max(enough, SURE_SIZE):
        return []
    barred = {
        block.text for block in layout.blocks if layout.role(block.box) & ruled_out or block.linked > NEARLY_ALL_LINKED
    }
    paragraphs = [text for text in fallback_paragraphs(root) if text not in barred]
    return paragraphs if _size(paragraphs) >= enough else []


def _lead_and_body(title: str, lead: str, paragraphs: list[str]) -> tuple[str, str]:
    """The lead and the body, with no paragraph twice. A lone paragraph is the body."""
    lead = clean_line(lead)
    title_key, lead_key = text_key(title), text_key(lead)
    unique = [text for text in dict.fromkeys(map(clean_line, paragraphs)) if text]
    opening = [text for text in unique[:_OPENING_PARAGRAPHS] if text_key(text) not in (title_key, lead_key)]
    if lead.endswith(CUT_MARKS) and opening and text_key(opening[0]).startswith(lead_key):
        lead = ""
    body = opening + [text for text in unique[_OPENING_PARAGRAPHS:] if text != lead]
    if not lead and len(body) > 1:
        lead = body.pop(0)
    return (lead, "\n\n".join(body)) if body else ("", lead)
