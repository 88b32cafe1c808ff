"""The publishers on the loopback network. Each answers by the calendar, and notes what it was asked."""

import time
from functools import partial
from zlib import crc32

from aiohttp import web

from benchmarks.bad_week import answers, markup
from benchmarks.bad_week.clock import Calendar
from benchmarks.bad_week.prose import Text
from benchmarks.bad_week.world import Site, Story
from tests.publisher import Publisher

FEED_PATH, ROBOTS_PATH = "/feed", "/robots.txt"
TEASER_PARAGRAPHS = 4


def teaser_of(text: Text) -> Text:
    *whole, last = text.paragraphs[:TEASER_PARAGRAPHS]
    return text._replace(paragraphs=(*whole, last[: len(last) // 2].strip() + "…"))


class Web(Publisher):
    """Site n is host n, and the last host is the redirector that several of them share."""

    def __init__(self, sites: list[Site], calendar: Calendar) -> None:
        super().__init__(len(sites) + 1)
        self._calendar, self._redirector = calendar, len(sites)
        self.polls: list[float] = []
        self.feeds = [self.put(FEED_PATH, partial(self._feed, site), site.number) for site in sites]
        for site in sites:
            self.put(ROBOTS_PATH, partial(self._robots, site), site.number)
            self.put(answers.NOTICE_PATH, partial(self._notice, site), site.number)
            for story in site.stories:
                self.put(story.path.partition("#")[0].partition("?")[0], partial(self._page, site), site.number)
                if site.uses_redirector:
                    onward = answers.fixed("", 301, Location=self.url(story.path, site.number))
                    self.routes[self._link(site, story)] = onward

    def _link(self, site: Site, story: Story) -> str:
        if site.uses_redirector:
            return self.url(f"/r/{crc32(story.guid.encode()):x}", self._redirector)
        return self.url(story.path, site.number)

    def _fault(self, site: Site, of_page: bool) -> answers.Answer | None:
        spells = (spell for spell in site.spells if of_page or spell.covers_feed)
        return next((spell.answer for spell in spells if spell.meets(self._calendar.now, self._calendar.speed)), None)

    async def _robots(self, site: Site, request: web.Request) -> web.StreamResponse:
        if fault := self._fault(site, of_page=False):
            return await fault(request)
        return web.Response(text="User-agent: *\n" + f"Crawl-delay: {site.crawl_delay}\n" * bool(site.crawl_delay))

    async def _notice(self, site: Site, request: web.Request) -> web.StreamResponse:
        """The notice stays at its address after the work is done."""
        met = [spell for spell in site.spells if spell.kind == "maintenance by 302" and spell.answers]
        return await max(met, key=lambda spell: spell.ends).answer(request)

    async def _page(self, site: Site, request: web.Request) -> web.StreamResponse:
        now = self._calendar.now
        stories = [story for story in site.current(now) if story.path.partition("#")[0] == request.raw_path]
        if not stories:
            return answers.html("No such address, or a wrong signature", 403)
        story = stories[-1]
        story.requests.append(time.monotonic())
        if fault := self._fault(site, of_page=True) or story.broken:
            return await fault(request)
        text = story.version(now).text
        if story.kind == "live post":
            text = Text("Live: the day as it happens", sum((post.version(now).text.paragraphs for post in stories), ()))
        return answers.html(markup.page(text, site.language, story.at if site.dates_pages else None, story.canonical))

    async def _feed(self, site: Site, request: web.Request) -> web.StreamResponse:
        self.polls.append(time.monotonic())
        if fault := self._fault(site, of_page=False):
            return await fault(request)
        now = self._calendar.now
        stories = site.current(now)
        items = [self._item(site, story, now) for story in reversed(stories)]
        body = markup.FEED_FORMATS[site.feed_format](items).encode()
        for story in stories:
            story.listed = story.listed or self.polls[-1]
        if not site.has_etags:
            return web.Response(body=body)
        etag = f'"{crc32(body)}"'
        if request.headers.get("If-None-Match") == etag:
            return web.Response(status=304)
        return web.Response(body=body, headers={"ETag": etag})

    def _item(self, site: Site, story: Story, now: float) -> markup.Item:
        updated, text = story.version(now)
        return markup.Item(
            link=self._link(site, story),
            guid=story.guid,
            title=text.title,
            published=story.at,
            updated=None if story.kind == "backlog" else now if site.lastmod_advances else updated,
            summary=markup.paragraphs(teaser_of(text)) if site.has_teasers and not story.broken else "",
            content=story.entry_content,
            odd_date=story.entry_date,
        )
