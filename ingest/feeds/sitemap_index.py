"""Which of an index's sitemaps are most likely to hold news."""

import re
from collections import defaultdict
from dataclasses import replace

from ingest.feeds.entry import Entry, Feed

MAX_DEPTH = 3
"""So many indexes may stand above a sitemap, the feed itself included."""
MAX_SITEMAPS = 1000
"""At each depth."""
LEADING_SITEMAPS = 5
"""So many of each depth are asked for at every poll."""
TOO_MANY = f"only {MAX_SITEMAPS:,} of the index's sitemaps are read"

NUMBER = re.compile(r"\d+")
# Lists of tags, categories and authors, under the names that WordPress and its plug-ins give them.
NO_ARTICLES = re.compile(r"/(?:wp-sitemap-(?:taxonomies|users)-[^/]*|(?:category|post_tag|author)-sitemap\d*\.xml)$")


def as_index(listing: Feed) -> Feed:
    """Order the sitemaps by time, and those without one, or with the same, by their place in their series.

    A series is those whose addresses differ only in numbers. It grows at one end, most often the last.
    """
    series: defaultdict[str, list[Entry]] = defaultdict(list)
    for sitemap in listing.entries:
        if not NO_ARTICLES.search(sitemap.url):
            series[NUMBER.sub("", sitemap.url)].append(sitemap)
    ranks = {}
    for members in series.values():
        for from_first, sitemap in enumerate(members):
            from_last = len(members) - 1 - from_first
            age = -sitemap.updated.timestamp() if sitemap.updated else 0
            ranks[sitemap] = (age, min(from_first, from_last), -len(members), from_last)
    children = sorted(ranks, key=ranks.__getitem__)
    too_many = [TOO_MANY] if len(children) > MAX_SITEMAPS else []
    return replace(listing, entries=(), children=tuple(children[:MAX_SITEMAPS]), faults=(*listing.faults, *too_many))
