"""One HTTP exchange, within limits: guarded addresses and a deadline."""

import asyncio
import socket
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress

import aiohttp
from aiohttp.http_exceptions import HttpProcessingError
from yarl import URL

from ingest.web.faults import LastingError, PassingError
from ingest.web.guard import Guard, RefusedAddressError
from ingest.web.lenient import MAX_HEAD_BYTES, MAX_HEADERS, LenientConnector
from ingest.web.proxies import Proxies

PROXY_WANTS_LOGIN = 407


class Transport:
    def __init__(self, guard: Guard, user_agent: str) -> None:
        self._guard, self._proxies = guard, Proxies()

        def session(connector: aiohttp.TCPConnector) -> aiohttp.ClientSession:
            return aiohttp.ClientSession(
                connector=connector,
                headers={"User-Agent": user_agent, "Accept-Encoding": "gzip"},
                auto_decompress=False,  # A page is kept as it came, which saves compressing it again.
                cookie_jar=aiohttp.DummyCookieJar(),
                timeout=aiohttp.ClientTimeout(),
                read_bufsize=2**18,
                max_headers=MAX_HEADERS,
                max_field_size=MAX_HEAD_BYTES,
            )

        self._direct = session(LenientConnector(limit=0, socket_factory=guard.open_socket, use_dns_cache=False))
        # The operator chose the proxy, so it may be on a private address.
        self._proxied = session(LenientConnector(limit=0))

    async def close(self) -> None:
        await self._direct.close()
        await self._proxied.close()

    async def _proxy_for(self, url: URL) -> URL | None:
        if not (proxy := self._proxies.for_url(url)):
            return None
        # The proxy makes the connection, so check what the name means here. Only the proxy may know some names.
        with suppress(socket.gaierror):
            for *_, address in await asyncio.get_running_loop().getaddrinfo(url.raw_host, url.port):
                self._guard.check(str(address[0]))
        return proxy

    @asynccontextmanager
    async def get(self, url: URL, headers: Mapping[str, str], seconds: float) -> AsyncIterator[aiohttp.ClientResponse]:
        """Send one request. The deadline also covers whatever is read inside the block."""
        try:
            async with asyncio.timeout(seconds):
                proxy = await self._proxy_for(url)
                session = self._proxied if proxy else self._direct
                async with session.get(url, headers=headers, proxy=proxy, allow_redirects=False) as response:
                    if proxy and response.status == PROXY_WANTS_LOGIN:
                        raise _refusal_by_proxy(response.status)
                    yield response
        except TimeoutError:
            raise PassingError("timeout", "the download did not end in time") from None
        except (aiohttp.ClientError, HttpProcessingError, OSError) as error:
            raise _fault_of(error) from None
        except ValueError as error:
            raise LastingError("bad_url", str(error)) from None


def _refusal_by_proxy(status: int) -> PassingError:
    advice = "; give a right user and password in its address" if status == PROXY_WANTS_LOGIN else ""
    return PassingError("proxy", f"the proxy answered HTTP {status}{advice}")


def _fault_of(error: Exception) -> LastingError | PassingError:
    cause = error.__cause__ or error
    # With several addresses for one name, the refusals arrive joined in a plain OSError.
    if isinstance(cause, RefusedAddressError) or "--allow-network" in str(cause):
        return LastingError("private_address", str(cause))
    if isinstance(error, aiohttp.InvalidURL):
        return LastingError("bad_url", str(error))
    if isinstance(error, aiohttp.ClientHttpProxyError):
        return _refusal_by_proxy(error.status)
    if isinstance(error, aiohttp.ClientProxyConnectionError):
        return PassingError("proxy", f"the proxy cannot be reached: {error}")
    if isinstance(error, aiohttp.ClientSSLError):
        return PassingError("tls", str(error))
    if isinstance(error, aiohttp.ClientConnectorDNSError):
        return PassingError("dns", str(error))
    return PassingError("connection", str(error) or type(error).__name__)
