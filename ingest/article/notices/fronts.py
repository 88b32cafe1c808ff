"""Whether a page is a list of other stories, such as a home page or a section front."""

from ingest.article.blocks import HALF_LINKED, NEARLY_ALL_LINKED, Block, total_size
from ingest.article.canonical import is_home, is_listing
from ingest.article.layout import Layout, ancestry, is_prose
from ingest.article.metadata import Metadata

_CERTAIN_STORY_SIZE = 3000

# A link to a story is larger than a menu's, though less so if it is a heading.
_LINK_SIZE = 25
_HEADING_LINK_SIZE = 15
_MIN_LINKS = 3

_MIN_BLURBS = 3
_MIN_BLURB_SHARE = 0.75

# A front may have an introduction below this size, beside so many links; more so if it is known as a listing.
_INTRODUCTION_SIZE = 250
_MIN_LINKS_BESIDE_INTRODUCTION = 10
_LISTING_INTRODUCTION_SIZE = 1000
_MIN_LINKS_BESIDE_LISTING_INTRODUCTION = 8

_MAX_SECTION_NAME_SIZE = 20


def is_front(url: str, meta: Metadata, layout: Layout, story: list[Block]) -> bool:
    prose = [block for block in story if is_prose(block)]
    size = total_size(prose)
    if size > _CERTAIN_STORY_SIZE and not is_home(url):
        return False
    links = [block for block in layout.blocks if _is_story_link(block)]
    if len(links) < _MIN_LINKS:
        return False
    listing = _is_known_listing(url, meta)
    if meta.first("og:type") == "article" and not listing:
        return False
    if _is_mostly_blurbs(prose, links):
        return True
    if not listing and story and _names_a_story(layout.headline):
        return False
    if not prose:
        return True
    if listing:
        return size < _LISTING_INTRODUCTION_SIZE and len(links) >= _MIN_LINKS_BESIDE_LISTING_INTRODUCTION
    return len(prose) == 1 and size < _INTRODUCTION_SIZE and len(links) >= _MIN_LINKS_BESIDE_INTRODUCTION


def _is_story_link(block: Block) -> bool:
    if block.linked <= NEARLY_ALL_LINKED:
        return False
    return block.size > (_HEADING_LINK_SIZE if block.box.tag in ("h2", "h3", "h4") else _LINK_SIZE)


def _is_known_listing(url: str, meta: Metadata) -> bool:
    if is_home(url) or (url and is_listing(url)):
        return True
    return any("CollectionPage" in str(node.get("@type")) for node in meta.nodes)


def _is_mostly_blurbs(prose: list[Block], links: list[Block]) -> bool:
    """Blurbs each follow a link to their story; an article's paragraphs follow one another or the headline."""
    just_after_links = {link.index + distance for link in links for distance in (1, 2)}
    blurbs = sum(block.index in just_after_links for block in prose)
    return len(prose) >= _MIN_BLURBS and blurbs >= _MIN_BLURB_SHARE * len(prose)


def _names_a_story(headline: Block | None) -> bool:
    """A section's name is a word or two, and stands in no article element."""
    if headline is None or headline.linked >= HALF_LINKED:
        return False
    wordy = headline.size > _MAX_SECTION_NAME_SIZE or headline.text.count(" ") > 1
    return wordy or any(box.tag == "article" for box in ancestry(headline.box))
