"""Small publishers on loopback addresses, with invented stories."""

import asyncio
import random
import socket
import threading
import time
from html import escape
from typing import NamedTuple

from aiohttp import web

TOPICS = {
    "harbour": "flood barrier,ferry terminal,fishing fleet,storm surge,sea wall,cargo crane,pilot boat,tide gauge",
    "health": "waiting list,cancer screening,hospital ward,night shift,vaccine trial,flu jab,blood bank,care home",
    "sport": "cup final,penalty kick,league table,transfer fee,youth academy,home ground,ticket price,injury crisis",
    "school": "exam result,head teacher,school bus,science lab,reading test,class size,music lesson,school meal",
}
NOUNS = "budget plan report survey contract review vote grant delay dispute inquiry timetable forecast audit"
VERBS = "delayed,approved,questioned,welcomed,rejected,reviewed,defended,funded,criticised,examined,backed,debated"
PEOPLE = "engineers,residents,officials,inspectors,volunteers,councillors,campaigners,managers,auditors,unions"
PLACES = "Saltwick,Tern Island,Northgate,Eastmoor,Kestrel Bay,Millbrook,Stonebridge,Westhaven"
SENTENCES = [
    "The {phrase} in {place} was {verb} by {people} after a {noun} of {number} pages.",
    "In {place}, {people} {verb} the {noun} for the {phrase} and asked for {number} more.",
    "A {noun} on the {phrase} was {verb} when {number} {people} met in {place}.",
    "Some {number} {people} from {place} {verb} a {noun} about the {phrase}, meanwhile.",
]


def story(n, sentences=14):
    """Return the nth story as an article in JSON. No two are near copies."""
    rng, category = random.Random(n), list(TOPICS)[n % len(TOPICS)]
    phrases = rng.sample(TOPICS[category].split(","), 3)

    def sentence():
        return rng.choice(SENTENCES).format(
            phrase=rng.choice(phrases),
            place=rng.choice(PLACES.split(",")),
            verb=rng.choice(VERBS.split(",")),
            people=rng.choice(PEOPLE.split(",")),
            noun=rng.choice(NOUNS.split()),
            number=rng.randrange(2, 900),
        )

    return {
        "id": f"story-{n}",
        "language": "en",
        "category": category,
        "title": f"Row over {phrases[0]} enters day {n + 2}",
        "lead": sentence(),
        "body": "\n\n".join(f"{sentence()} {sentence()}" for _ in range(sentences // 2)),
    }


def page(article, head=""):
    paragraphs = "".join(f"<p>{escape(text)}</p>" for text in article["body"].split("\n\n"))
    title, lead = escape(article["title"]), escape(article["lead"])
    return (
        f'<!doctype html><html lang="{article["language"]}"><head><title>{title}</title>{head}'
        f'<meta name="description" content="{lead}"></head><body><nav><a href="/">Home</a></nav>'
        f'<article><h1>{title}</h1><p class="standfirst">{lead}</p><div>{paragraphs}</div></article></body></html>'
    )


def rss(*items):
    """An item is a link, or a link and further XML."""
    pairs = [(item, "") if isinstance(item, str) else item for item in items]
    entries = "".join(f"<item><link>{escape(link)}</link>{extra}</item>" for link, extra in pairs)
    spaces = 'xmlns:atom="http://www.w3.org/2005/Atom" xmlns:content="http://purl.org/rss/1.0/modules/content/"'
    return f'<?xml version="1.0"?><rss version="2.0" {spaces}><channel><title>Test</title>{entries}</channel></rss>'


def answer(status=200, text="", **headers):
    async def handler(request):
        return web.Response(status=status, text=text, headers={k.replace("_", "-"): v for k, v in headers.items()})

    return handler


class Hit(NamedTuple):
    at: float
    host: str
    path: str
    headers: dict


class Publisher:
    """Serves `routes`, which maps an address to text, bytes or an aiohttp handler. Host n is 127.0.2.(n + 1)."""

    def __init__(self, hosts=4):
        self.hosts, self.routes, self.hits = [f"127.0.2.{n + 1}" for n in range(hosts)], {}, []
        with socket.create_server((self.hosts[0], 0)) as probe:
            self.port = probe.getsockname()[1]

    def url(self, path, host=0):
        return f"http://{self.hosts[host]}:{self.port}{path}"

    def put(self, path, content, host=0):
        self.routes[self.url(path, host)] = content
        return self.url(path, host)

    def feed(self, *items, path="/feed.xml", host=0):
        return self.put(path, rss(*items), host)

    def stories(self, numbers, host=0):
        return [self.put(f"/news/{n}", page(story(n)), host) for n in numbers]

    def hits_of(self, prefix="/", host=None):
        return [h for h in self.hits if h.path.startswith(prefix) and (host is None or h.host == self.hosts[host])]

    async def _answer(self, request):
        self.hits.append(Hit(time.monotonic(), request.url.host, request.path, dict(request.headers)))
        content = self.routes.get(str(request.url)) or self.routes.get(str(request.url.with_query(None)))
        if content is None:
            raise web.HTTPNotFound
        if callable(content):
            return await content(request)
        return web.Response(body=content.encode() if isinstance(content, str) else content, content_type="text/html")

    async def _listen(self):
        app = web.Application()
        app.router.add_get("/{path:.*}", self._answer)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1, handler_cancellation=True)
        await self._runner.setup()
        for host in self.hosts:
            await web.TCPSite(self._runner, host, self.port).start()

    def __enter__(self):
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        asyncio.run_coroutine_threadsafe(self._listen(), self._loop).result()
        return self

    def __exit__(self, *_):
        asyncio.run_coroutine_threadsafe(self._runner.cleanup(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
