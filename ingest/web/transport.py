"""One HTTP exchange, within limits: guarded addresses, a deadline, and a cap on the decompressed size."""

import asyncio
import socket
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from io import BytesIO
from typing import NamedTuple
from urllib.request import getproxies_environment, proxy_bypass_environment  # type: ignore[attr-defined]

import aiohttp
from aiohttp.http_exceptions import HttpProcessingError
from isal import igzip, isal_zlib
from yarl import URL

from ingest.web.faults import LastingError, PassingError, SkippedError
from ingest.web.guard import Guard, RefusedAddressError


class Transport:
    def __init__(self, guard: Guard, user_agent: str) -> None:
        self._guard, self._proxies = guard, getproxies_environment()

        def session(connector: aiohttp.TCPConnector) -> aiohttp.ClientSession:
            return aiohttp.ClientSession(
                connector=connector,
                headers={"User-Agent": user_agent, "Accept-Encoding": "gzip"},
                auto_decompress=False,  # A page is kept as it came, which saves compressing it again.
                cookie_jar=aiohttp.DummyCookieJar(),
                timeout=aiohttp.ClientTimeout(),
                read_bufsize=2**20,
                max_field_size=2**16,  # Real sites send very long security policies.
            )

        self._direct = session(aiohttp.TCPConnector(limit=0, socket_factory=guard.open_socket, use_dns_cache=False))
        # The operator chose the proxy, so it may be on a private address.
        self._proxied = session(aiohttp.TCPConnector(limit=0))

    async def close(self) -> None:
        await self._direct.close()
        await self._proxied.close()

    async def _proxy_for(self, url: URL) -> str | None:
        proxy = self._proxies.get(url.scheme) or self._proxies.get("all")
        if not proxy or proxy_bypass_environment(url.host_port_subcomponent, self._proxies):
            return None
        # The proxy makes the connection, so check what the name means here. Only the proxy may know some names.
        with suppress(socket.gaierror):
            for *_, address in await asyncio.get_running_loop().getaddrinfo(url.raw_host, url.port):
                self._guard.check(str(address[0]))
        return proxy if "://" in proxy else f"http://{proxy}"

    @asynccontextmanager
    async def get(self, url: URL, headers: Mapping[str, str], seconds: float) -> AsyncIterator[aiohttp.ClientResponse]:
        """Send one request. The deadline also covers whatever is read inside the block."""
        try:
            async with asyncio.timeout(seconds):
                proxy = await self._proxy_for(url)
                session = self._proxied if proxy else self._direct
                async with session.get(url, headers=headers, proxy=proxy, allow_redirects=False) as response:
                    yield response
        except TimeoutError:
            raise PassingError("timeout", "the download did not end in time") from None
        except (aiohttp.ClientError, HttpProcessingError, OSError) as error:
            raise _fault_of(error) from None
        except ValueError as error:
            raise LastingError("bad_url", str(error)) from None


def _fault_of(error: Exception) -> LastingError | PassingError:
    cause = error.__cause__ or error
    # With several addresses for one name, the refusals arrive joined in a plain OSError.
    if isinstance(cause, RefusedAddressError) or "--allow-network" in str(cause):
        return LastingError("private_address", str(cause))
    if isinstance(error, aiohttp.InvalidURL):
        return LastingError("bad_url", str(error))
    if isinstance(error, aiohttp.ClientSSLError):
        return PassingError("tls", str(error))
    if isinstance(error, aiohttp.ClientConnectorDNSError):
        return PassingError("dns", str(error))
    return PassingError("connection", str(error) or type(error).__name__)


class Body(NamedTuple):
    plain: bytes = b""
    gzipped: bytes = b""
    """As it came, if it came so."""


async def read_body(response: aiohttp.ClientResponse, limit: int, *, truncate: bool = False) -> Body:
    """Read at most `limit` decompressed bytes; a longer body is refused, or cut short if `truncate`."""
    too_large = SkippedError("too_large", f"more than {limit / 1e6:g} MB")
    if (response.content_length or 0) > limit and not truncate:
        raise too_large
    chunks, size = [], 0
    while size <= limit and (chunk := await response.content.readany()):
        chunks.append(chunk)
        size += len(chunk)
    body = Body(b"".join(chunks))
    if "gzip" in response.headers.get("Content-Encoding", "").lower() and (size <= limit or truncate):
        body = Body(_gunzip(body.plain, limit + 1), body.plain)
    if len(body.plain) <= limit:
        return body
    if truncate:
        return Body(body.plain[:limit])
    raise too_large


def _gunzip(data: bytes, most: int) -> bytes:
    try:
        return igzip.IGzipFile(fileobj=BytesIO(data)).read(most)
    except (OSError, EOFError, isal_zlib.error) as error:  # type: ignore[misc]
        raise PassingError("connection", f"the gzip data is damaged: {error}") from None
