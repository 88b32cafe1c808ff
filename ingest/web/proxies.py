"""The proxies that the environment names, in the variables that curl reads."""

from urllib.request import getproxies_environment, proxy_bypass_environment  # type: ignore[attr-defined]

from yarl import URL

from ingest.errors import UsageError

SCHEMES = ("http", "https")


class Proxies:
    def __init__(self) -> None:
        """Raise UsageError for a proxy that would be needed and cannot be used."""
        self._variables = getproxies_environment()
        self._by_scheme: dict[str, URL] = {}
        if self._variables.get("no") == "*":
            return
        for scheme in SCHEMES:
            name = scheme if scheme in self._variables else "all"
            if name in self._variables:
                self._by_scheme[scheme] = _proxy(f"{name}_proxy", self._variables[name])

    def for_url(self, url: URL) -> URL | None:
        proxy = self._by_scheme.get(url.scheme)
        if proxy and proxy_bypass_environment(url.host_port_subcomponent, self._variables):
            return None
        return proxy


def _proxy(variable: str, value: str) -> URL:
    """The messages leave the value out, since it may hold a password."""
    try:
        proxy = URL(value if "://" in value else f"http://{value}")
    except ValueError:
        proxy = URL()
    if not proxy.host:
        raise UsageError(f"{variable} is not a proxy's address, such as http://proxy.example.com:3128")
    if proxy.scheme not in SCHEMES:
        raise UsageError(
            f"{variable} names a {proxy.scheme}:// proxy, and only http:// and https:// proxies can be used;"
            " unset it, or put an HTTP proxy in front of that one"
        )
    return proxy
