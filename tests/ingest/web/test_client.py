"""The client against a loopback server that answers byte for byte as it is told."""

import asyncio
import gzip
import random
import socket
import socketserver
import threading
import zlib
from base64 import b64encode
from ipaddress import ip_network

import pytest

from ingest.errors import RejectedError, UsageError
from ingest.web.client import Client, Journey, Limits
from ingest.web.faults import HostPausedError, PassingError
from ingest.web.proxies import Proxies

TEXT = random.Random(1).randbytes(200).hex().encode() * 2000
LIMITS = Limits("newsrake/1.0", 60, 10**6, 10**6, (ip_network("127.0.0.1"),))


class Hosts:
    """Turns that are always free, but for the requests whose numbers are in `paused`."""

    def __init__(self, paused=()):
        self.paused, self.entered = paused, 0

    async def enter(self, host):
        self.entered += 1
        if self.entered in self.paused:
            raise HostPausedError(host, 60)

    async def leave(self, host, visit):
        pass

    async def robots(self, origin):
        return ""


class Handler(socketserver.StreamRequestHandler):
    def handle(self):
        target = self.rfile.readline().split()[1].decode()
        headers = dict(line.decode().strip().split(": ", 1) for line in iter(self.rfile.readline, b"\r\n"))
        self.server.requests.append((target, headers))
        answer = self.server.answers.get(target, reply())
        self.wfile.write(answer(headers) if callable(answer) else answer)


def reply(status=200, *headers, body=b"story"):
    lines = [f"HTTP/1.1 {status} X", *headers, f"Content-Length: {len(body)}", "Connection: close", "", ""]
    return "\r\n".join(lines).encode("utf-8", "surrogateescape") + body


@pytest.fixture
def server(monkeypatch):
    """Every name leads to it."""
    look_up = socket.getaddrinfo
    monkeypatch.setattr(socket, "getaddrinfo", lambda _, *rest, **named: look_up("127.0.0.1", *rest, **named))
    with socketserver.TCPServer(("127.0.0.1", 0), Handler) as server:
        server.answers, server.requests = {}, []
        server.url = lambda path, host="www.site.test": f"http://{host}:{server.server_address[1]}{path}"
        threading.Thread(target=server.serve_forever, args=(0.005,)).start()
        yield server
        server.shutdown()


def download(url, kind="page"):
    async def session():
        async with Client(LIMITS, Hosts()) as client:
            return await client.follow(Journey(url, kind))

    return asyncio.run(session())


def sent(server, header):
    return [headers.get(header) for _, headers in server.requests]


@pytest.mark.parametrize(
    ("written", "target"),
    [
        ("/it%27s%2Cb%3Ac?sig=a%2Fb%3D&t=1%2C2", None),
        ("/it's,b:c/%7euser/%e6?q=a+b%20c&list[]=1|2&&next=/x?y", None),
        ("/100%/a//b;v=1?p=5%", None),
        ("/bl å?q=ø#top", "/bl%20%C3%A5?q=%C3%B8"),
        ("/a/../b/./c.html?up=/../", "/b/c.html?up=/../"),
    ],
)
def test_a_link_is_sent_as_it_was_written(server, written, target):
    server.answers["/go"] = reply(302, f"Location: {written}")
    download(server.url(written))
    download(server.url("/go"))
    assert [sent_to for sent_to, _ in server.requests] == [target or written, "/go", target or written]


def test_a_location_in_latin_1_is_followed_byte_for_byte(server):
    server.answers["/go"] = reply(301, "Location: /bl\udce5b\udce6r?by=Troms\udcf8")
    assert download(server.url("/go")).page.url == server.url("/bl%E5b%E6r?by=Troms%F8")
    assert server.requests[1][0] == "/bl%E5b%E6r?by=Troms%F8"


@pytest.mark.parametrize(("statuses", "temporary"), [((301, 308), False), ((302, 301), True), ((301, 307), True)])
def test_a_page_says_whether_a_redirect_was_temporary(server, statuses, temporary):
    server.answers = {f"/{n}": reply(status, f"Location: /{n + 1}") for n, status in enumerate(statuses)}
    found = download(server.url("/0"))
    assert (found.page.temporary_redirect, bool(found.moved_to)) == (temporary, not temporary)


def test_a_login_follows_redirects_within_its_origin_only(server):
    server.answers["/a"] = reply(301, f"Location: {server.url('/b')}")
    server.answers["/b"] = reply(301, f"Location: {server.url('/c', 'cdn.site.test')}")
    server.answers["/c"] = reply(301, f"Location: {server.url('/d')}")
    host = "desk:p%40ss%C3%B8@www.site.test"
    assert download(server.url("/a", host), "feed").moved_to == server.url("/d", host)
    login = f"Basic {b64encode('desk:p@ssø'.encode()).decode()}"
    assert sent(server, "Authorization") == [login, login, None, login]


def test_a_bounce_for_a_domain_cookie_ends_at_the_page(server):
    to_sso = reply(302, f"Location: {server.url('/sso', 'sso.site.test')}", "Set-Cookie: own=1")
    server.answers["/story"] = lambda headers: reply() if "pass" in headers.get("Cookie", "") else to_sso
    cookies = ["Set-Cookie: pass=a=b/c; Domain=site.test; Path=/; SameSite=Lax", "Set-Cookie: odd=\udcff"]
    server.answers["/sso"] = reply(302, f"Location: {server.url('/story')}", *cookies)
    assert download(server.url("/story")).page.body == b"story"
    first, at_sso, last = sent(server, "Cookie")
    assert (first, at_sso, sorted(last.split("; "))) == (None, None, ["own=1", "pass=a=b/c"])


@pytest.mark.parametrize(
    ("setter", "attributes", "other"),
    [
        ("www.site.test", "Domain=site.test", "www.othersite.test"),
        ("www.site.test", "Domain=other.test", "other.test"),
        ("www.site.test", "Domain=test", "other.test"),
        ("site.co.zz", "Domain=co.zz", "other.co.zz"),
        ("site.test", "Path=/", "blog.site.test"),
        ("site.test", "Secure", "site.test"),
    ],
)
def test_a_cookie_goes_nowhere_that_it_is_not_meant_for(server, setter, attributes, other):
    server.answers["/a"] = reply(302, f"Location: {server.url('/b', other)}", f"Set-Cookie: id=1; {attributes}")
    download(server.url("/a", setter))
    assert sent(server, "Cookie") == [None, None]


def test_a_journey_goes_on_from_where_a_pause_stopped_it(server):
    server.answers["/a"] = reply(302, "Location: /b", "Set-Cookie: id=1")

    async def session():
        journey = Journey(server.url("/a"), "feed")
        async with Client(LIMITS, Hosts(paused=[2])) as client:
            with pytest.raises(HostPausedError):
                await client.follow(journey)
            return await client.follow(journey)

    assert asyncio.run(session()).page.body == b"story"
    assert sent(server, "Cookie") == [None, "id=1"]


CHUNKS = b"5\r\nstory\r\n0\r\n\r\n"
ODD_RESPONSES = {
    "many headers": reply(200, *(f"X-Hint-{n}: {n}" for n in range(2000))),
    "a long header": reply(200, f"Policy: {'x' * 90_000}"),
    "lines that are no headers": reply(200, "X Cache: hit", "X-Cache : hit", "Warning", "Folded: a", " b"),
    "a repeated length": reply(200, "content-length: 5"),
    "a length and chunks": reply(200, "Transfer-Encoding: chunked", body=CHUNKS),
    "bytes past the length": reply(200, "Content-Encoding: gzip", body=gzip.compress(b"story")) + b"<!-- cached -->",
    "bytes past the chunks": b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n" + CHUNKS + b"cached\r\n\r\n",
    "early hints": b"HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n" + reply(200, "X Cache: hit"),
    "bare line feeds": b"HTTP/1.1 200 OK\nContent-Length: 5\nX Cache: hit\n\nstory",
}


@pytest.mark.parametrize("name", ODD_RESPONSES)
def test_an_odd_response_is_read_as_curl_reads_it(server, name):
    server.answers["/"] = ODD_RESPONSES[name]
    assert download(server.url("/")).page.body == b"story"


def test_bytes_past_a_long_body_are_ignored(server):
    server.answers["/"] = reply(200, body=TEXT) + b"<!-- cached -->\r\n\r\n"
    assert download(server.url("/")).page.body == TEXT


@pytest.mark.parametrize(
    ("response", "cause"),
    [
        (reply(200, *[f"X: {'x' * 1000}"] * 400), "headers are over 300 kB"),
        (reply(200, "Content-Length: 3"), "Content-Length"),
        (reply()[:-2], "connection"),
        (reply()[:20], "connection"),
    ],
    ids=range(4),
)
def test_a_response_that_is_ambiguous_or_cut_short_is_a_passing_fault(server, response, cause):
    server.answers["/"] = response
    with pytest.raises(PassingError, match=cause):
        download(server.url("/"))


PACKED = {
    "gzip": ("gzip", gzip.compress(TEXT)),
    "a line after": ("gzip", gzip.compress(TEXT) + b"\n"),
    "a comment after": ("GZIP", gzip.compress(TEXT) + b"<!-- cached -->" * 1000),
    "two members": ("x-gzip", gzip.compress(TEXT[:99]) + gzip.compress(TEXT[99:])),
    "twice": ("gzip, gzip", gzip.compress(gzip.compress(TEXT))),
    "zlib": ("deflate", zlib.compress(TEXT)),
    "raw deflate": ("deflate", zlib.compress(TEXT, wbits=-15) + b"\0\0\0\0"),
    "no coding": ("UTF-8", TEXT),
}


@pytest.mark.parametrize("name", PACKED)
@pytest.mark.parametrize("chunk_bytes", [7, 10**6])
def test_a_packed_body_is_read(server, monkeypatch, name, chunk_bytes):
    coding, body = PACKED[name]
    if body is not TEXT:
        monkeypatch.setattr("aiohttp.StreamReader.iter_any", lambda stream: stream.iter_chunked(chunk_bytes))
    server.answers["/"] = reply(200, f"Content-Encoding: {coding}", body=body)
    page = download(server.url("/")).page
    assert page.body == TEXT
    assert not page.gzipped or gzip.decompress(page.gzipped) == TEXT
    assert bool(page.gzipped) == (name in ("gzip", "two members"))


@pytest.mark.parametrize(
    ("coding", "body", "cause"),
    [
        ("gzip", gzip.compress(TEXT)[:-50], "cut short"),
        ("deflate", zlib.compress(TEXT)[:-50], "cut short"),
        ("gzip", b"this is not gzip at all", "damaged"),
        ("deflate", zlib.compress(TEXT * 2), "too_large"),
        ("gzip", gzip.compress(b"") * 3000, "gzip members"),
        ("gzip, gzip", gzip.compress(gzip.compress(b"") + bytes(2 * 10**6)), "too_large"),
        ("br", b"\x0b\x02\x80story\x03", "'br', which was not asked for"),
    ],
    ids=range(7),
)
def test_a_body_that_cannot_be_had_whole_is_refused(server, coding, body, cause):
    server.answers["/"] = reply(200, f"Content-Encoding: {coding}", body=body)
    with pytest.raises(RejectedError, match=cause):
        download(server.url("/"))


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_a_proxy_that_wants_another_password_is_a_passing_fault(server, monkeypatch, scheme):
    monkeypatch.setenv("all_proxy", server.url("", "desk:hunter2@127.0.0.1"))
    server.answers = dict.fromkeys(["http://site.test/", "site.test:443"], reply(407))
    with pytest.raises(PassingError, match="proxy: the proxy answered HTTP 407") as caught:
        download(f"{scheme}://site.test/")
    assert "hunter2" not in str(caught.value)
    assert sent(server, "Proxy-Authorization") == ["Basic ZGVzazpodW50ZXIy"]


@pytest.mark.parametrize(
    ("variable", "value", "cause"),
    [
        ("ALL_PROXY", "socks5://desk:hunter2@proxy.test:1080", "all_proxy names a socks5:// proxy"),
        ("https_proxy", "socks4a://proxy.test", "https_proxy names a socks4a:// proxy"),
        ("http_proxy", "http://desk:hunter2@proxy.test:port", "http_proxy is not a proxy's address"),
    ],
)
def test_a_proxy_that_cannot_be_used_is_refused_unless_it_is_never_needed(monkeypatch, variable, value, cause):
    monkeypatch.setenv(variable, value)
    with pytest.raises(UsageError, match=cause) as caught:
        Proxies()
    assert "hunter2" not in str(caught.value)
    monkeypatch.setenv("no_proxy", "*")
    Proxies()
