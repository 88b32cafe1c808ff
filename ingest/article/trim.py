"""Two thirds of a page's bytes are never read. Cutting them out costs less than parsing them.

This only saves time: whatever is in doubt stays, for the parser to judge and `read_blocks` to drop.
"""

import re

# An element goes only if it closes before another of its name opens, which also keeps the search linear, and if
# it holds no script or meta tag, which may be metadata. Comments are matched so that no tag in one is taken for real.
_UNREAD = re.compile(
    rb"""<(?:
        (?P<code>script|style)[\s>]
      | (?P<void>img|source|link)\s (?>(?:[^<>="']*+ = (?:"[^"]*+"|'[^']*+'))*) [^<>"']*+ >
      | (?P<element>svg|nav|footer|button|noscript|select|figcaption)[\s>]
        [^<]*+ (?>(?:<(?!/?(?P=element)|script|meta) [^<]*+)*) </(?P=element)>
      | (?P<comment>!--)
    )""",
    re.VERBOSE,
)
_JSON_LD = re.compile(rb"[^<>]*?ld[+&]")
_WANTED_LINK = re.compile(rb"""canonical|rel=["']?next""", re.IGNORECASE)
_TAG_OF = {b"script": re.compile(rb"<(?:/script>|script)"), b"style": re.compile(rb"<(?:/style>|style)")}

_MIN_PARAGRAPHS = 5
_BODY = re.compile(rb"<body[^<>]*+>")
_REGION_TAGS = [re.compile(rb"<(/?)%s(?:\s[^<>]*+)?>" % tag) for tag in (b"article", b"main")]
_METADATA = re.compile(
    rb"<(?:(?:meta|link)\s[^<>]*+>|title>[^<]*+</title>|script[^<>]*ld[+&](?:[^<]++|<(?!/?script))*+</script>)"
)
_PART_OUT_OF_PLACE = re.compile(rb"<(?:div hidden|(?:div|template) [^<>]{0,200}id=[^<>]{0,200}+>\s*+<p>)")


def trim(markup: bytes) -> bytes:
    kept: list[bytes] = []
    copied = end = 0
    while found := _UNREAD.search(markup, end):
        start, end = found.span()
        stand_in = b""
        if code := found["code"]:
            # `find` passes over code with no "<" in it many times faster than a pattern does.
            tag = _TAG_OF[code].search(markup, _next(markup, b"<", end))
            if not tag:
                break
            if not tag[0].startswith(b"</") or _JSON_LD.match(markup, end - 1):
                end = _next(markup, b"</" + code, tag.start())
                continue
            end = tag.end()
        elif void := found["void"]:
            if void == b"img":
                stand_in = b"<img>"  # That there is a picture tells a caption from a paragraph.
            elif _WANTED_LINK.search(found[0]):
                continue
        elif found["comment"]:
            end = _next(markup, b"-->", start)
            continue
        kept += markup[copied:start], stand_in
        copied = end
    return b"".join((*kept, markup[copied:]))


class StoryRegion:
    """Cuts a dated page down to its head, its metadata, and the `article` or `main` element around its headline."""

    was_found = False

    def cut(self, markup: bytes) -> bytes:
        markup = trim(markup)
        body = _BODY.search(markup)
        is_dated = b"datePublished" in markup or b"article:published_time" in markup
        region = _region(markup, body.end()) if body and is_dated else None
        if not body or not region:
            return markup
        start, end = region
        if _PART_OUT_OF_PLACE.search(markup, end):
            return markup
        self.was_found = True
        above, below = (
            b"".join(_METADATA.findall(markup, *span)) for span in ((body.end(), start), (end, len(markup)))
        )
        return b"".join((markup[: body.end()], above, markup[start:end], below))


def _region(markup: bytes, body: int) -> tuple[int, int] | None:
    """The outermost `article` that has an h1 and some paragraphs, or else such a `main`."""
    for tags in _REGION_TAGS:
        depth = start = 0
        for tag in tags.finditer(markup, body):
            if not tag[1]:
                start = start if depth else tag.start()
                depth += 1
            elif depth and not (depth := depth - 1):
                end = tag.end()
                if markup.find(b"<h1", start, end) >= 0 and markup.count(b"</p>", start, end) >= _MIN_PARAGRAPHS:
                    return start, end
    return None


def _next(markup: bytes, wanted: bytes, start: int) -> int:
    at = markup.find(wanted, start)
    return at if at >= 0 else len(markup)
