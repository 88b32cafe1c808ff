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
      | (?P<picture>picture)[\s>] [^<]*+ (?:<(?:/?source|img|!--)[^<]*+)*+ </picture>
      | (?P<menu>ul)[^<>]*+> (?:\s*+<li[^<>]*+>\s*+<a\ [^<>]*+>\s*+[^<>]{0,22}+\s*+</a>\s*+</li>){3,}+ \s*+</ul>
      | (?P<comment>!--)
      | (?P<body>body)(?:\s[^<>]*+)?>
    )""",
    re.VERBOSE,
)
_JSON_LD = re.compile(rb"[^<>]*?ld[+&]")
# That there is a picture tells a caption from a paragraph, and links tell their label from a subheading.
_STAND_INS: dict[str | None, bytes] = {"img": b"<img>", "picture": b"<img>", "menu": b'<div><a href="#">Menu</a></div>'}
_TAG_OF = {b"script": re.compile(rb"<(?:/script>|script)"), b"style": re.compile(rb"<(?:/style>|style)")}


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
            # `find` passes over code with no "<" in it many times faster than a pattern does.
            tag = _TAG_OF[code].search(markup, _next(markup, b"<", end))
            if not tag:
                break
            if not tag[0].startswith(b"</") or _JSON_LD.match(markup, end - 1):
                end = _next(markup, b"</" + code, tag.start())
                continue
            end = tag.end()
        elif kind == "void":
            kind = found[kind].decode()
            if kind == "link" and b"canonical" in found[0].lower():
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


def _next(markup: bytes, wanted: bytes, start: int) -> int:
    at = markup.find(wanted, start)
    return at if at >= 0 else len(markup)
