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
_TAG_OF = {b"script": re.compile(rb"<(?:/script>|script)"), b"style": re.compile(rb"<(?:/style>|style)")}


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
            elif b"canonical" in found[0].lower():
                continue
        elif found["comment"]:
            end = _next(markup, b"-->", start)
            continue
        kept += markup[copied:start], stand_in
        copied = end
    return b"".join((*kept, markup[copied:]))


def _next(markup: bytes, wanted: bytes, start: int) -> int:
    at = markup.find(wanted, start)
    return at if at >= 0 else len(markup)
