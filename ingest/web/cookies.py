"""Cookies that last for one chain of redirects. Some sites let a reader in only with a cookie that they just set."""

from collections.abc import Sequence
from email.message import Message
from http.cookiejar import CookieJar, DefaultCookiePolicy
from io import BytesIO
from typing import Any
from urllib.request import Request
from urllib.response import addinfourl


class Cookies:
    def __init__(self) -> None:
        self._jar: CookieJar | None = None

    def take(self, url: str, set_cookie_headers: Sequence[str]) -> None:
        headers = Message()
        for header in set_cookie_headers:
            if header.isprintable():
                headers["Set-Cookie"] = header
        if self._jar is None:
            # As in browsers: a cookie without `Domain` is for its host alone, and none is for all of `co.uk`.
            host_only = DefaultCookiePolicy.DomainStrictNonDomain
            self._jar = CookieJar(DefaultCookiePolicy(strict_domain=True, strict_ns_domain=host_only))
        response: Any = addinfourl(BytesIO(), headers, url)
        self._jar.extract_cookies(response, Request(url))

    def header_for(self, url: str) -> str:
        if self._jar is None:
            return ""
        request = Request(url)
        self._jar.add_cookie_header(request)
        return request.get_header("Cookie", "")
