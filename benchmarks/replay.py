"""Saved pages, replayed as the news of many publishers on loopback addresses."""

import asyncio
import gzip
import random
import re
from email.utils import formatdate
from pathlib import Path

from aiohttp import web

from benchmarks.common import read_pages
from tests.publisher import Publisher, rss

HOSTS = 100
LATENCY_SECONDS = 0.1
ADDRESS_MARKS = ("canonical", "amphtml", "og:url")
# The text between two tags, with the scripts, styles and comments before it passed over.
TEXT = re.compile(r"(?:<script.*?</script>|<style.*?</style>|<!--.*?-->|<[^>]*>)+([^<]*)", re.DOTALL | re.IGNORECASE)
PHRASE = re.compile(r"\S+(?:\s+\S+){0,2}")
FEWEST_WORDS_MIXED = 9


def without_own_address(html: str) -> str:
    """A page that names its first address would be stored once, however often it is served."""

    def kept(tag: re.Match[str]) -> str:
        return "" if any(mark in tag[0].lower() for mark in ADDRESS_MARKS) else tag[0]

    return re.sub(r"(?i)<(link|meta)\s[^>]*>", kept, html)


class Template:
    """A page from which any number can be made, which are no near copies if its words are parted by spaces."""

    def __init__(self, html: str) -> None:
        self.html = without_own_address(html)
        texts = TEXT.finditer(self.html)
        self._prose = [text.span(1) for text in texts if len(text[1].split()) >= FEWEST_WORDS_MIXED]

    def mixed(self, chance: random.Random) -> str:
        """Keep the markup and the words, but put each paragraph's phrases of three words in another order."""
        pieces, done = [], 0
        for start, end in self._prose:
            phrases = PHRASE.findall(self.html, start, end)
            pieces += [self.html[done:start], *chance.sample(phrases, len(phrases))]
            done = end
        return " ".join([*pieces, self.html[done:]])


def slow_answer(text: str, content_type: str):
    """Compress ahead of time: the site shares its cores with what is being timed."""
    body = gzip.compress(text.encode(), compresslevel=3)

    async def handler(request: web.Request) -> web.Response:
        await asyncio.sleep(LATENCY_SECONDS)
        return web.Response(body=body, content_type=content_type, charset="utf-8", headers={"Content-Encoding": "gzip"})

    return handler


def publish(site: Publisher, folder: Path, articles: int, seed: int = 0) -> list[str]:
    """Spread that many articles over the site's hosts, and return the address of each host's feed.

    Each seed has addresses and texts of its own. Only seed 0 also has the pages as they are.
    """
    templates = [Template(page.decode()) for page in read_pages(folder)[:articles]]
    chance, fresh = random.Random(seed), f"<pubDate>{formatdate(usegmt=True)}</pubDate>"
    feeds = []
    for host in range(len(site.hosts)):
        entries = []
        for number in range(host, articles, len(site.hosts)):
            template = templates[number % len(templates)]
            html = template.html if number < len(templates) and not seed else template.mixed(chance)
            entries.append(
                (site.put(f"/story/{seed * articles + number}", slow_answer(html, "text/html"), host), fresh)
            )
        site.put("/robots.txt", slow_answer("User-agent: *\nDisallow: /drafts/\n", "text/plain"), host)
        feeds.append(site.put("/feed.xml", slow_answer(rss(*entries), "application/rss+xml"), host))
    return feeds
