"""From a page, or a feed's entry, to an article."""

from collections.abc import Sequence
from dataclasses import replace

from ingest.article import labels
from ingest.article.blocks import CUT_MARKS, Block
from ingest.article.canonical import article_url
from ingest.article.markup import parse_text
from ingest.article.model import Article
from ingest.article.notices.walls import refuse_error, refuse_redirect
from ingest.article.onward import next_page_of
from ingest.article.reading import Reading, read_page
from ingest.article.second_opinion import SURE_SIZE, size_of_all, trafilaturas_text
from ingest.article.story_text import StoryText, find_text
from ingest.article.times import Surroundings, entry_times, times_of
from ingest.article.title_text import MAX_TITLE_CHARS, text_key
from ingest.article.unseen.rich_text import lines_of, paragraphs_in
from ingest.errors import NotArticleError
from ingest.feeds.entry import Entry
from ingest.text.clean import clean_line
from ingest.text.decoding import mended
from ingest.text.detect import detect_language, normalise_language
from ingest.web.page import Page

SPLIT_VERSION = 4
"""Raised whenever the same page may give another article."""

MIN_CONTENT_SIZE = 200
MIN_SUMMARY_SIZE = 400
"""Below these sizes, a feed's content or summary is not worth storing."""
WHOLE_CONTENT_SIZE = 500
WHOLE_SUMMARY_SIZE = 1200

_FEED_TEXT_RATIO = 1.5
"""How many times as large as the story the feed's text must be to replace it."""
# Where bylines and dates stand, in blocks from the headline.
_ABOVE_HEADLINE = 3
_BELOW_HEADLINE = 15
_OPENING_PARAGRAPHS = 3
"""So far into the body, a paragraph may be the title or the lead in another spelling."""


def preload() -> None:
    """Import trafilatura, which each forked worker would otherwise come to have its own copy of."""
    trafilaturas_text(parse_text("<html><body><p>Warm up.</p></body></html>"))


def split(page: Page, entry: Entry | None = None) -> Article:
    """Raises NotArticleError, with the reason, for a page that holds no article."""
    refuse_redirect(page)
    reading = read_page(page, entry)
    refuse_error(page, reading)
    root, meta, title, headline = reading.root, reading.meta, reading.title, reading.layout.headline
    own = find_text(page, reading)
    fuller = entry and _with_feeds_text(own, entry)
    text = fuller or own
    lead, body = _finished(reading, title, text)
    if not body:
        raise no_text()
    is_feeds_title = entry is not None and headline is None and title == clean_line(entry.title)
    title = mended(title)

    near = _near_headline(reading.layout.blocks, headline)
    section = labels.find_section(meta)
    hint = meta.first("lang", "og:locale", "ld:inLanguage", "content-language") or (entry.language if entry else "")
    language = detect_language(f"{title}\n{lead}\n{body}", hint)
    url = page.url or meta.first("canonical", "og:url")
    surroundings = Surroundings(root, headline, near, url, (language, normalise_language(hint)))
    published, updated = times_of(meta, surroundings, entry)
    next_page = next_page_of(reading.onward, url)
    article = Article(
        title=title,
        lead=lead,
        body=body,
        language=language,
        url=article_url(page.url, meta, title, section),
        published=published,
        updated=updated,
        authors=labels.find_authors(meta, near, entry.authors if entry else ()),
        section=section,
        tags=labels.find_tags(meta),
        categories=labels.tidy([section, *(entry.categories if entry else ())]),
        partial=text.partial or page.truncated or bool(next_page),
        next_page=next_page,
        dated_itself=meta.declares_article,
    )
    if not (fuller or is_feeds_title):
        return article
    own_title = reading.title_without_feed() if is_feeds_title else reading.title
    lead, body = _finished(reading, own_title, own)
    alone = replace(article, title=mended(own_title), lead=lead, body=body, partial=own.partial)
    return replace(article, without_feed=alone)


def no_text() -> NotArticleError:
    return NotArticleError("no_text", "no story was found on the page")


def _with_feeds_text(own: StoryText, entry: Entry) -> StoryText | None:
    """The feed's text in place of the page's, if that is short or partial and the feed has far more."""
    size = size_of_all([own.lead, *own.paragraphs])
    paragraphs = _feed_paragraphs(entry) if own.partial or size < SURE_SIZE else []
    if size_of_all(paragraphs) <= _FEED_TEXT_RATIO * size:
        return None
    lead = "" if own.lead_opens_story else own.lead  # The feed has the opening too.
    return StoryText(lead, paragraphs, _is_teaser(entry, paragraphs))


def _finished(reading: Reading, title: str, text: StoryText) -> tuple[str, str]:
    """The lead and the body. Of a locked story, the description may be all that there is."""
    lead = text.lead
    if text.partial and not lead and not text.paragraphs:
        lead = next(iter(reading.descriptions), "")
    lead, body = _lead_and_body(title, lead, text.paragraphs)
    return mended(lead), mended(body)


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


def _near_headline(blocks: Sequence[Block], headline: Block | None) -> Sequence[Block]:
    if headline is None:
        return []
    return blocks[max(headline.index - _ABOVE_HEADLINE, 0) : headline.index + _BELOW_HEADLINE]


def _is_teaser(entry: Entry, paragraphs: list[str]) -> bool:
    """Only several paragraphs that end properly, and are given as the content or are long, pass for the whole story."""
    needed = WHOLE_CONTENT_SIZE if entry.content else WHOLE_SUMMARY_SIZE
    return len(paragraphs) < 2 or size_of_all(paragraphs) < needed or paragraphs[-1].endswith(CUT_MARKS)


def _all_feed_paragraphs(entry: Entry) -> list[str]:
    return paragraphs_in(entry.content) if entry.content else lines_of(entry.summary)


def _feed_paragraphs(entry: Entry) -> list[str]:
    paragraphs = _all_feed_paragraphs(entry)
    needed = MIN_CONTENT_SIZE if entry.content else MIN_SUMMARY_SIZE
    return paragraphs if size_of_all(paragraphs) >= needed else []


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
