"""Whether two texts that share most of their words also share their subject.

Press releases that end in the same small print share most words. But news puts its subject first, in the headline and
the opening, so those of a copy tell of what the other text holds too.
"""

from ingest.article.overlap import runs_of, share_of_stems, stems_in, stems_of, words_of

PASSAGE_WORDS = 12
"""So many words in a row are no coincidence."""
MAX_OWN_OPENING_WORDS = 45
"""A publisher may write a lead of its own. If both texts go on for longer by themselves, they are two stories."""
MIN_SUBJECT_SHARE = 0.6
_GRAMMAR_LETTERS = 3
"""Words no longer than this are mostly grammar."""


def same_subject(title: str, text: str, other_title: str, other_text: str) -> bool:
    if text == other_text:
        return True
    words, other_words = words_of(text), words_of(other_text)
    opening, other_opening = _own_opening(words, other_words), _own_opening(other_words, words)
    if min(len(opening), len(other_opening)) > MAX_OWN_OPENING_WORDS:
        return False
    return _is_told(title, opening, text, other_text) or _is_told(other_title, other_opening, other_text, text)


def _own_opening(words: list[str], other_words: list[str]) -> list[str]:
    """Return the words before the first passage that the other text has too."""
    passages = set(runs_of(other_words, PASSAGE_WORDS))
    shared = (at for at, passage in enumerate(runs_of(words, PASSAGE_WORDS)) if passage in passages)
    return words[: next(shared, len(words))]


def _is_told(title: str, opening: list[str], text: str, other_text: str) -> bool:
    """Say whether the other text tells of this one's subject."""
    telling = " ".join(word for word in opening if len(word) > _GRAMMAR_LETTERS)
    subject = stems_in(stems_of(title), text) | stems_of(telling)
    share = share_of_stems(subject, other_text)
    return share is None or share >= MIN_SUBJECT_SHARE
