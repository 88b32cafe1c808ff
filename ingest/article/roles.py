"""What an element is for, as far as its tag, class, id and ARIA role tell. The words are the web's, not one site's."""

import re
from functools import lru_cache

from ingest.article.markup import Element

# Bit flags. Plain integers, because they are tested for every element of every page.
CLUTTER = 1
"""Not part of the story, unless the story turns out to be inside it."""
COMMENTS = 2
CONSENT = 4
HIDDEN = 8
CAPTION = 16
BYLINE = 32
LEAD = 64
STORY = 128
PAYWALL = 256
TEASER = 512
"""Either the story's own summary or another story's."""
HEADLINE = 1024
PICTURE = 2048
SPOKEN = 4096
"""For screen readers only, and so hidden for good."""
FOLDED = 8192
"""Named as what a "read more" button reveals, or leads to."""
ASIDE = CLUTTER | COMMENTS | CONSENT | HIDDEN | CAPTION | BYLINE

_WORDS = {
    CLUTTER: """ad ads adv advert adverts advertisement advertising adslot adunit anzeige werbung reklama publicidad
        publicite annonse sponsor sponsored promo promos promotion banner dfp outbrain taboola affiliate commercial
        related relatedposts recommended recommendation recommendations recirc recirculation similar popular trending
        mostread morestories seealso alsoread relacionadas relacionados suggested suggestions upnext
        share shares sharing sharebar sharedaddy addthis social socials follow toolbar tools actions print rating
        newsletter newsletters signup subscribe donate donation cta login register feedback survey poll
        nav navbar navigation menu breadcrumb breadcrumbs pagination pager toc sidebar rail footer masthead
        tags taglist topics keywords modal popup overlay tooltip dropdown button btn disclaimer disclosure
        copyright notice player playlist carousel slider slideshow gallery swiper ticker nocontent noprint
        pullquote infobox factbox references bio biography boilerplate photogallery""",
    CLUTTER | FOLDED: "readmore",
    COMMENTS: "comment comments commentlist disqus kommentare comentarios commentaires respond replies",
    CONSENT: "cookie cookies consent gdpr cmp onetrust didomi cookiebot usercentrics cookiebar cookiebanner",
    HIDDEN | SPOKEN: "sronly visuallyhidden screenreader offscreen assistive",
    CAPTION: "caption captions figcaption credit credits cutline bildunterschrift legende photographer imagecaption",
    BYLINE: "byline bylines author authors autor auteur date timestamp time meta metadata published updated pubdate",
    LEAD: """lead leadtext lede standfirst dek deck subtitle subheadline subhead subheading subheader subline summary
        intro introduction excerpt abstract description preface preamble strapline synopsis ingress perex chapo
        chapeau entradilla bajada sumario sommario subtitulo vorspann einleitung anreisser spot""",
    PAYWALL: "paywall regwall paygate piano meter subscription offer barrier gate locked",
    TEASER: "teaser teasers card cards",
    PICTURE: "image img photo picture pic foto bild media video",
    HEADLINE: "headline title titel titre titulo heading",
}
_ROLE_OF_WORD = {word: role for role, words in _WORDS.items() for word in words.split()}
_ROLE_OF_PAIR = (
    {
        owner + part: STORY
        for owner in ("article", "story", "post", "entry", "news", "content", "body", "main")
        for part in ("body", "content", "text")
    }
    | dict.fromkeys(("morestories", "mostread", "seealso", "alsoread", "readalso", "readnext"), CLUTTER)
    | dict.fromkeys(("signup", "pullquote", "infobox", "factbox", "linklist", "morefrom", "upnext"), CLUTTER)
    | dict.fromkeys(("sronly", "forsr", "screenreader", "offscreen"), HIDDEN | SPOKEN)
    | dict.fromkeys(("visuallyhidden", "hiddenvisually", "visualhidden", "elementinvisible"), HIDDEN | SPOKEN)
    | {"readmore": CLUTTER | FOLDED}
    # Posts by others, in the markup that their platforms hand out for embedding.
    | dict.fromkeys(("twittertweet", "instagrammedia", "tiktokembed", "blueskyembed"), CLUTTER)
    | dict.fromkeys(("subtitle", "subheadline", "subhead", "subheading", "standfirst"), LEAD)
)
_ROLE_OF_TAG = {"aside": CLUTTER, "figure": CAPTION, "address": BYLINE, "time": BYLINE, "dialog": CLUTTER}
_ROLE_OF_ARIA = dict.fromkeys(
    ("navigation", "complementary", "contentinfo", "dialog", "alertdialog", "menu", "search", "button"), CLUTTER
)
# Classes that give a state or a subject ("has-sidebar", "tag-cookies"), wrap two things ("text-and-sidebar") or are
# utility classes name no role.
_NO_ROLE = re.compile(r"(?:tag|category|has|with|without|no|not|is|format|topic|js-has)[-_]|.*(?:[:\[]|[-_]and[-_])")
# The same within a name, and generated hashes, in which "ad" is two hexadecimal digits.
_STATE = re.compile(r"--.*|[-_](?:has|with|without|no)[-_].*|(?<![^\W_])[a-zA-Z]*\d+[a-zA-Z][^\W_]*")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_INVISIBLE = re.compile(r"display: ?none|visibility: ?hidden", re.IGNORECASE)
CLIPPED = re.compile(
    r"clip: ?rect\(\s*[01](?:px)?[ ,]|clip-path: ?inset\((?:50|100)%|(?:left|top|indent): ?-\d{3,}(?:px|r?em)"
    r"|(?<![-\w])(?:width|height): ?1px.*overflow: ?hidden|font-size: ?0(?:px)?(?:;|$).*position: ?absolute"
)
"""The styles that keep text from the eye but not from a screen reader."""
_NAMING_ATTRIBUTES = frozenset(("class", "id", "itemprop", "data-testid", "data-component"))
_STORY_WORDS = frozenset(("text", "title", "article", "content", "body", "container", "paragraph"))
_WHOLE_PAGE = frozenset(("html", "body"))
_MAX_NAMES_CHARS = 300
_CACHED_NAMES = 16384


def role_of(element: Element, tag: str) -> int:
    role = _ROLE_OF_TAG.get(tag, 0)
    for name, value in element.items():
        if name in _NAMING_ATTRIBUTES:
            role |= role_of_names(value[:_MAX_NAMES_CHARS])
        elif name == "hidden" or (name == "style" and _INVISIBLE.search(value)):
            role |= HIDDEN
        elif name == "style" and CLIPPED.search(value[:_MAX_NAMES_CHARS]):
            role |= HIDDEN | SPOKEN
        elif name == "role":
            role |= _ROLE_OF_ARIA.get(value, 0)
    if tag == "tr":
        return role & HIDDEN  # A row's class names what the row is about.
    return 0 if tag in _WHOLE_PAGE else role


def may_be_folded(role: int) -> bool:
    """Whether nothing speaks against an element but that it is hidden for now, or is called "read more"."""
    against = role & (ASIDE | SPOKEN) & ~HIDDEN
    if role & FOLDED:
        return against == CLUTTER
    return bool(role & HIDDEN) and not against


@lru_cache(maxsize=_CACHED_NAMES)
def role_of_names(names: str) -> int:
    role = 0
    each_name = names.split()
    for name in each_name:
        role |= _role_of_name(name)
    # Beside a class such as "md:block", "hidden" holds only for some screens.
    if ("hidden" in each_name or "hide" in each_name) and ":" not in names:
        role |= HIDDEN
    return role


@lru_cache(maxsize=_CACHED_NAMES)
def _role_of_name(name: str) -> int:
    if _NO_ROLE.match(name):
        return 0
    role, last = 0, ""
    words = [word.lower() for word in _WORD.findall(_STATE.sub("", name))]
    for word in words:
        role |= _ROLE_OF_WORD.get(word, 0) | _ROLE_OF_PAIR.get(last + word, 0)
        last = word
    # Page builders call every part of a page a widget, the story too.
    if words[:1] == ["widget"] and _STORY_WORDS.isdisjoint(words):
        role |= CLUTTER
    return role
