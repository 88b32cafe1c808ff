"""Where an article comes from, as far as the counts care: its source, and its part of the corpus."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ingest.article.model import Article
from ingest.text.arrays import Hashes, Ints, digest, hashes
from ingest.web.urls import source_of

PARTS = 8
"""Tags are counted apart for so many parts of the corpus, and an article learns only from the parts it is not in.

So its own tags cannot reach it, whether the counts hold this revision of it, an earlier one or none.
"""
_SECOND_LEVELS = ("ac", "co", "com", "gov", "net", "org")
_NOT_LETTERS = re.compile(r"[\W_]+")


class Origins(NamedTuple):
    """All are by article."""

    hosts: Sequence[str]
    """Or the source that a file names. Empty for all articles that have neither: they count as one source."""
    source: Hashes
    """The host's hash."""
    part: Ints


def origins_of(articles: Sequence[Article]) -> Origins:
    hosts, parts = zip(*map(_host_and_part, articles), strict=True)
    return Origins(hosts, hashes(hosts), np.array(parts))


def _host_and_part(article: Article) -> tuple[str, int]:
    host = source_of(article.url)
    # The part follows from what stays the same when a stored article is revised.
    if host:
        name = article.url
    elif article.id is not None and article.title:
        name = f"{article.id}\n{article.title}"
    else:
        name = f"{article.title}\n{article.body}"
    return host or article.source.lower(), digest(name)[0] % PARTS


def is_own_name(name: str, host: str) -> bool:
    """Say whether this is what the address calls its site: "The Coast Post" or "Coastpost.no" at coastpost.no."""
    return _NOT_LETTERS.sub("", name.lower()).removeprefix("the") in _site_names(host)


@lru_cache(maxsize=1024)
def _site_names(host: str) -> frozenset[str]:
    labels = [_NOT_LETTERS.sub("", label) for label in host.split(".")]
    if not host or labels[-1].isdigit():
        return frozenset()
    labels = labels[-3:] if len(labels) > 2 and labels[-2] in _SECOND_LEVELS else labels[-2:]
    return frozenset(name.removeprefix("the") for name in (labels[0], "".join(labels)))
