"""Most pages mark where their story is. Parsing only that part and the metadata saves half of the work.

This only saves time: tags are found without regard to scripts and comments, and a page is read again, whole, unless
the part gives a story that fits the metadata.
"""

import re

from ingest.article.trim import trim

_MIN_PARAGRAPHS = 3
_BODY = re.compile(rb"<body[^<>]*+>")
_REGION_TAGS = [re.compile(rb"<(/?)%s(?:\s[^<>]*+)?>" % tag) for tag in (b"article", b"main")]
_WANTED_OUTSIDE = re.compile(
    rb"""<(?:
        meta\s[^<>]*+>
      | link\s[^<>]{0,300}rel=.?canonical[^<>]*+>
      | script[^<>]{0,300}ld[+&] [^<]*+ (?:<(?!/?script)[^<]*+)*+ </script>
      | (?P<out_of_place>div\ hidden[\ ="]*id=|template\ id=[^<>]*+>\s*+<[ph])
    )""",
    re.VERBOSE,
)


class StoryRegion:
    was_found = False

    def cut(self, markup: bytes) -> bytes:
        region = _dated_region(markup)
        self.was_found = region is not None
        return region or trim(markup)


def _dated_region(markup: bytes) -> bytes | None:
    """A page whose metadata has no date is needed whole, since the date may stand anywhere."""
    body = _BODY.search(markup)
    span = _story_element(markup, body.end()) if body else None
    if not body or not span:
        return None
    start, end = span
    above, below = (
        list(_WANTED_OUTSIDE.finditer(markup, body.end(), start)),
        list(_WANTED_OUTSIDE.finditer(markup, end)),
    )
    if any(found["out_of_place"] for found in below):
        return None
    head = trim(markup[: body.end()])
    metadata = (found[0] for found in (*above, *below) if not found["out_of_place"])
    region = b"".join((head, *metadata, trim(markup[start:end])))
    is_dated = b"article:published_time" in region or b"datePublished" in region
    return region if is_dated and b"<title" in head else None


def _story_element(markup: bytes, body: int) -> tuple[int, int] | None:
    """The outermost `article` that has an h1 and some paragraphs, or else such a `main`."""
    if markup.find(b"<h1", body) < 0:
        return None
    for tags in _REGION_TAGS:
        depth = start = 0
        for tag in tags.finditer(markup, body):
            if not tag[1]:
                start = start if depth else tag.start()
                depth += 1
            elif depth == 1 and _holds_story(markup[start : tag.end()]):
                return start, tag.end()
            else:
                depth = max(depth - 1, 0)
    return None


def _holds_story(element: bytes) -> bool:
    return b"<h1" in element and len(element.split(b"</p>", _MIN_PARAGRAPHS)) > _MIN_PARAGRAPHS
