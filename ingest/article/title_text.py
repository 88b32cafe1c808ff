"""How the versions of a title are taken apart and compared."""

import re

MAX_TITLE_CHARS = 400

# A guillemet that has its partner is a French quotation mark.
SEPARATOR = re.compile(r"( [-–—·•/:~›‹<>→]{1,2} | « (?!.*»)| » | [|｜] ?|\| ?|｜ ?|：| _ )")
"""Splitting by it gives a title's parts with the separators between them."""
NOT_WORD = re.compile(r"[\W_]+")
_ASCII_MARKS = bytes(code for code in range(128) if not chr(code).isalnum())


def text_key(text: str) -> str:
    """What two spellings of one line share: its letters and digits, in one case."""
    # Deleting bytes is far quicker than the pattern, and seldom leaves it anything to do.
    key = text.encode(errors="ignore").translate(None, _ASCII_MARKS).decode()
    return (key if key.isalnum() else NOT_WORD.sub("", key)).casefold()


def without_last_parts(title: str) -> list[str]:
    """The title less its last part, and less its last two, which may name the section or the site."""
    parts = SEPARATOR.split(title)
    return ["".join(cut) for cut in (parts[:-2], parts[:-4]) if cut]


def without_first_part(title: str) -> str:
    return "".join(SEPARATOR.split(title)[2:])
