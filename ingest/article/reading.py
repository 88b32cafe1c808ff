"""A page as its markup shows it: metadata, title, blocks, and which of them are the story."""

from dataclasses import dataclass, replace

from ingest.article.agreement import agrees
from ingest.article.blocks import Block, read_blocks, total_size
from ingest.article.layout import Layout
from ingest.article.markup import Element, Markup, markup_of, parse
from ingest.article.metadata import Metadata, read_metadata
from ingest.article.region import StoryRegion
from ingest.article.story import find_story
from ingest.article.title import find_title
from ingest.article.trim import trim
from ingest.article.unseen.reveal import reveal
from ingest.article.unseen.screen_readers import drop_link_hints
from ingest.feeds.entry import Entry
from ingest.text.clean import clean_line
from ingest.web.page import Page
from ingest.web.urls import source_of

_DESCRIPTIONS = ("og:description", "description", "ld:description", "twitter:description")
# From these sizes on, a story that was found in a part of the page is believed.
_SURE_IN_REGION_SIZE = 500
_SURE_UNDECLARED_SIZE = 1000
_SURE_WITH_ANY_HEADLINE_SIZE = 3000


@dataclass(frozen=True, slots=True)
class Reading:
    url: str
    entry: Entry | None
    markup: Markup
    """The whole page, scripts included."""
    root: Element
    meta: Metadata
    layout: Layout
    title: str
    story: list[Block]
    onward: bytes
    """The markup in which a link to the story's next page may stand."""

    @property
    def descriptions(self) -> list[str]:
        """The summaries in the metadata and the feed."""
        stated = [*map(self.meta.first, _DESCRIPTIONS), self.entry.summary if self.entry else ""]
        return list(dict.fromkeys(filter(None, stated)))

    @property
    def is_announced(self) -> bool:
        """Whether the page has a headline, and the feed's entry agrees with it."""
        return bool(self.entry and self.layout.headline) and agrees(self.entry.title if self.entry else "", self.title)

    @property
    def is_vouched_for(self) -> bool:
        return self.meta.declares_article or self.is_announced

    def title_without_feed(self) -> str:
        return find_title(self.layout.blocks, self.meta, self.layout.site, "")[0]

    def is_about_title(self, text: str) -> bool:
        """Whether the text has the words of the title, or of a summary."""
        return any(agrees(claim, text) for claim in (self.title, *self.descriptions))

    def without(self, blocks: list[Block], role: int) -> Reading:
        """The next best reading, once blocks that were taken for the story turn out to have another role."""
        self.layout.set_aside(blocks, role)
        return replace(self, story=find_story(self.layout, self.meta))


def read_page(page: Page, entry: Entry | None) -> Reading:
    """Most pages mark where their story is. The rest of the page is read only if that place disappoints."""
    markup = markup_of(page)
    region = StoryRegion()
    reading = _read(page.url, entry, markup, region)
    if region.was_found and not _is_sure(reading):
        return _read(page.url, entry, markup, None)
    return reading


def _read(url: str, entry: Entry | None, markup: Markup, region: StoryRegion | None) -> Reading:
    root = parse(markup, region.cut if region else trim)
    meta = read_metadata(root)
    reveal(root, markup.body, is_whole=not (region and region.is_story_element))
    drop_link_hints(root, markup.body)
    blocks = read_blocks(root)
    site = source_of(url or meta.first("canonical", "og:url"))
    title, headline = find_title(blocks, meta, site, clean_line(entry.title) if entry else "")
    layout = Layout(blocks, headline, site)
    onward = region.onward if region and region.was_found else markup.body
    return Reading(url, entry, markup, root, meta, layout, title, find_story(layout, meta), onward)


def _is_sure(reading: Reading) -> bool:
    headline, meta = reading.layout.headline, reading.meta
    size = total_size(reading.story)
    if headline is None or size < (_SURE_IN_REGION_SIZE if meta.declares_article else _SURE_UNDECLARED_SIZE):
        return False
    if meta.promises_more_than(block.text for block in reading.story):
        return False
    if size > _SURE_WITH_ANY_HEADLINE_SIZE:
        return True
    stated = meta.all("og:title", "ld:headline", "title")
    return any(headline.text in title or agrees(headline.text, title) for title in stated)
