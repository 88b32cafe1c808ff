"""Text that is safe to store: no NULs, control characters or lone surrogates."""

import re
from unicodedata import normalize

# Controls that part words become a space. HTML reads those from 128 to 159 as Windows' quotes and dashes.
STAND_INS = dict.fromkeys("\x0b\x0c\x1c\x1d\x1e\x1f", " ") | {
    chr(code): bytes([code]).decode("cp1252", "ignore") for code in range(128, 160)
}
COLOUR_CODE = re.compile(r"\x1b\[[0-9;]{0,20}m")
UNWANTED = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")


def clean(text: str) -> str:
    """Remove what PostgreSQL, JSON or XML would refuse. Tabs and line breaks stay, and accents are composed."""
    if not text.isprintable():
        text = UNWANTED.sub(lambda found: STAND_INS.get(found[0], ""), COLOUR_CODE.sub("", text))
    return normalize("NFC", text)


def clean_line(text: str) -> str:
    """Clean the text and collapse each run of white space to one space."""
    if _is_one_line(text):
        return normalize("NFC", text).strip()
    return " ".join(clean(text).split())


def one_line(text: str) -> str:
    """Collapse each run of white space to one space."""
    text = text.strip()
    return text if _is_one_line(text) else " ".join(text.split())


def _is_one_line(text: str) -> bool:
    """Most text is, and checking is quicker than splitting. No white space but the plain space is printable."""
    return text.isprintable() and "  " not in text
