"""From the bytes of a page or a feed to text, and from a garbled field to its right letters."""

import codecs
import re

from resiliparse.parse.encoding import bytes_to_str
from w3lib.encoding import html_body_declared_encoding, html_encoding

_STRAY_BYTES = "newsrake_stray_bytes"
"""Are read as Windows-1252. So Western text and UTF-8, which are often given each other's label, are read alike."""
_SAME_WITH_STRAY_BYTES = {"cp1252": "utf-8"}

# How UTF-8 looks when it has been read as a Windows code page. ftfy is slow, so it sees only such text.
_TAIL = "[\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]"
_GARBLED = re.compile(f"[ÂÃÄÅÎÏÐÑ×ØÙĂĹ]{_TAIL}|[à-ï]{_TAIL}{{2}}|[РС][Ђ-ЌЎЏђ-ќўџ°µ»‚]|вЂ")
_MAY_BE_GARBLED = re.compile(f"[ÂÃÄÅÎÏÐÑ×ØÙĂĹà-ïРСв](?:{_TAIL}|[Ђ-ЌЎЏђ-ќўџ])")
"""Several times quicker, since it begins with one class of characters."""


def _as_western(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(_STRAY_BYTES, _as_western)


def decode(body: bytes, content_type: str = "") -> str:
    """Read the body by the first label that fits it; if none does, a stray byte costs one character."""
    labels = (html_encoding(content_type, body), html_body_declared_encoding(body) or "utf-8", "utf-8")
    first, *others = (_SAME_WITH_STRAY_BYTES.get(label, label) for label in labels)
    text: str = bytes_to_str(body, first, errors=_STRAY_BYTES, fallback_encodings=others)
    return text


def mended(text: str) -> str:
    """Undo an encoding that was done twice, and drop soft hyphens."""
    if text.isascii():
        return text
    if _MAY_BE_GARBLED.search(text) and _GARBLED.search(text):
        from ftfy import fix_encoding

        text = "\n".join(map(fix_encoding, text.split("\n")))
    return text.replace("\xad", "")
