"""Two thirds of a page's bytes are never read. Cutting them out costs less than parsing them.

This only saves time: whatever is in doubt stays, for the parser to judge and `read_blocks` to drop.
"""

import re

from ingest.article import scan

# An element goes only if it closes before another of its name opens, which also keeps the search linear, and if
# it holds no script or meta tag, which may be metadata. Comments with tags are matched, so that none is taken for real.
# The look-ahead has the first letters of each name, and spares all other tags the alternatives.
_UNREAD = re.compile(
    rb"""<(?=sc|st|se|so|sv|lin|fi|fo|as|au|im|if|na|no|bu|bo|vi|pi|ul|!-)(?:
        (?P<loaded>script)\ [^<>]*+></script> (?>(?:\s*+<script\ [^<>]*+></script>)*)
      | (?P<code>script|style)[\s>]
      | (?P<links>link)\ [^<>]*+(?<=["'/])> (?>(?:\s*+<link\ [^<>]*+(?<=["'/])>)+)
      | (?P<inset>figure|aside)[\s>]
        [^<]*+ (?>(?:<(?!/?(?P=inset)|script|meta|h1|p[\s>]|pre|table|blockq|time) [^<]*+)*) </(?P=inset)>
      | (?P<void>img|source|link)\s (?>(?:[^<>="']*+ = (?:"[^"]*+"|'[^']*+'))*) [^<>"']*+ >
      | (?P<element>svg|nav|footer|button|noscript|select|figcaption|iframe|video|audio)[\s>]
        [^<]*+ (?>(?:<(?!/?(?P=element)|script|meta) [^<]*+)*) </(?P=element)>
      | (?P<picture>picture)[\s>] [^<]*+ (?>(?:<(?:/?source|img|!--)[^<]*+)*) </picture>
      | (?P<menu>ul)[^<>]*+> (?>(?:\s*+<li[^<>]*+>\s*+<a\ [^<>]*+>\s*+[^<>]{0,22}+\s*+</a>\s*+</li>){3,}) \s*+</ul>
      | (?P<comment>!--(?![^<>]*+(?<=--)>))
      | (?P<body>body)(?:\s[^<>]*+)?>
    )""",
    re.VERBOSE,
)
_JSON_LD = re.compile(rb"[^<>]*?ld[+&]")
# That there is a picture tells a caption from a paragraph, and links tell their label from a subheading.
_STAND_INS: dict[str | None, bytes] = {
    "img": b"<img>",
    "picture": b"<img>",
    "figure": b"<figure><img></figure>",
    "aside": b"<aside></aside>",
    "menu": b'<div><a href="#">Menu</a></div>',
}
_TAG = re.compile(rb"<[^<]*")
_WANTED_LINK = re.compile(rb"canonical|rel=.?next", re.IGNORECASE)


def trim(markup: bytes) -> bytes:
    return _trim(markup, to_body=False)[0]


def trim_head(markup: bytes) -> tuple[bytes, int]:
    """The markup up to the end of the body's opening tag, trimmed, and where that end is."""
    return _trim(markup, to_body=True)


def _trim(markup: bytes, to_body: bool) -> tuple[bytes, int]:
    kept: list[bytes] = []
    copied = end = 0
    while found := _UNREAD.search(markup, end):
        start, end = found.span()
        kind = found.lastgroup
        if kind == "code":
            code = found[kind]
            closing_tag = b"</%s>" % code
            next_opening = _next(markup, b"<" + code, end)
            closing = scan.find(markup, closing_tag, end, next_opening)
            if closing < 0:
                end = _next(markup, b"</" + code, next_opening)
                continue
            if _JSON_LD.match(markup, end - 1):
                end = closing
                continue
            end = closing + len(closing_tag)
        elif kind in ("void", "links", "inset"):
            kind = found[kind].decode()
            if kind == "link" and (wanted := _wanted_links(found[0])):
                kept += markup[copied:start], wanted
                copied = end
                continue
        elif kind == "comment":
            end = _next(markup, b"-->", start)
            continue
        elif kind == "body":
            if to_body:
                return b"".join((*kept, markup[copied:end])), end
            continue
        kept += markup[copied:start], _STAND_INS.get(kind, b"")
        copied = end
    return b"".join((*kept, markup[copied:])), len(markup)


def _wanted_links(links: bytes) -> bytes:
    lower = links.lower()
    if b"canonical" not in lower and b"next" not in lower:
        return b""
    return b"".join(link for link in _TAG.findall(links) if _WANTED_LINK.search(link))


def _next(markup: bytes, wanted: bytes, start: int) -> int:
    at = scan.find(markup, wanted, start)
    return at if at >= 0 else len(markup)
