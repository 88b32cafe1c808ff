"""The groups of articles that a stopword must not tell apart: publishers' categories and stretches of time."""

from hashlib import blake2b

from ingest.article.model import Article

MAX_CATEGORIES = 8
CATEGORY_GROUPS = 64
# A date is three digits in base 12: the day, the 12 days and the 144 days. Whatever the length of a running story,
# its articles crowd into a few values of one digit, and the groups never run out.
TIME_BASE = 12
TIME_DIGITS = 3
# Group 0 holds every article. Each group has two numbers, an even and an odd one, for the two rows of its sketch.
GROUPS = 2 * (1 + CATEGORY_GROUPS + TIME_BASE * TIME_DIGITS)


def groups_of(article: Article) -> bytes:
    """Return the numbers of the article's groups.

    A category is hashed anew for each row, so that two which share a group in one row seldom do in the other.
    """
    groups = {0, 1}
    for name in sorted({name.strip().casefold() for name in article.categories} - {""})[:MAX_CATEGORIES]:
        for row, code in enumerate(blake2b(name.encode(), digest_size=2).digest()):
            groups.add(2 * (1 + code % CATEGORY_GROUPS) + row)
    if article.published:
        day = article.published.toordinal()
        for digit in range(TIME_DIGITS):
            group = 1 + CATEGORY_GROUPS + digit * TIME_BASE + day // TIME_BASE**digit % TIME_BASE
            groups |= {2 * group, 2 * group + 1}
    return bytes(sorted(groups))
