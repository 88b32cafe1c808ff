"""A downloaded document."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Page:
    body: bytes
    url: str = ""
    """Where the body came from, after redirects. Empty for a file with no known address."""
    content_type: str = ""
    """The whole Content-Type header, charset included."""
    requested_url: str = ""
    """The address first asked for, when a redirect led from it to `url`."""
    gzipped: bytes = b""
    """The body as it was sent, if that was gzipped."""
