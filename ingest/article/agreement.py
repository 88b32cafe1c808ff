"""Whether a text bears out a title or a summary, in any language."""

from ingest.article.overlap import share_of_stems, stems_of
from ingest.article.title_text import text_key

_CLAIM_CHARS = 300
_MIN_TELLING_LETTERS = 4
"""Shorter words are mostly function words, in whichever language."""
_FIRST_UNSPACED_SCRIPT = "\u0e00"
_MIN_SHARE = 0.4


def agrees(claim: str, text: str) -> bool:
    stems = stems_of(claim[:_CLAIM_CHARS])
    telling = [stem for stem in stems if len(stem) >= _MIN_TELLING_LETTERS or stem >= _FIRST_UNSPACED_SCRIPT]
    share = share_of_stems(telling, text)
    if share is None:
        return bool(key := text_key(claim)) and key == text_key(text)
    return share >= _MIN_SHARE
