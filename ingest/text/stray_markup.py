"""HTML in what should be plain text. Feeds and exports mislabel it as often as not, so it is known by sight."""

import html
import re
from html.entities import html5

# An opening tag alone is no sign of markup: "The <dialog> element" is a fair headline.
SIGN_OF_MARKUP = re.compile(r"</[a-z][\w:]*\s*>|<(?:br|img|hr)\b|<p>|<!\[CDATA\[", re.IGNORECASE)
HIDDEN = re.compile(r"<(script|style)\b.*?(?:</\1>|\Z)|<!--.*?(?:-->|\Z)|<!\[CDATA\[|\]\]>", re.IGNORECASE | re.DOTALL)
INLINE_TAG = re.compile(r"</?(?:a|b|i|u|em|strong|span|font|sub|sup|small|code|abbr|mark|cite)\b[^<>]*>", re.IGNORECASE)
BLOCK_TAG = re.compile(r"</?(?:p|div|br|li|h[1-6]|tr|blockquote|figcaption)\b[^<>]*>\s*", re.IGNORECASE)
TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
ENTITY = re.compile(r"&#?\w{1,32};")


def without_markup(text: str) -> str:
    """Remove tags and decode entities, escaped once or twice. Blocks become paragraphs."""
    if "<" in text and SIGN_OF_MARKUP.search(text):
        blocks = BLOCK_TAG.split(INLINE_TAG.sub("", HIDDEN.sub("", text)))
        text = "\n\n".join(filter(None, (TAG.sub(" ", block).strip() for block in blocks)))
    for _ in range(2):
        if "&" in text:
            text = ENTITY.sub(_decoded, text)
    return text


def _decoded(entity: re.Match[str]) -> str:
    # html.unescape would also read the start of "&notice;" as an entity.
    return html.unescape(entity[0]) if entity[0][1] == "#" else html5.get(entity[0][1:], entity[0])
