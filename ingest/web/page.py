"""A downloaded document."""

from dataclasses import dataclass
from datetime import datetime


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
    """The body as it was sent, if that was gzipped and small."""
    temporary_redirect: bool = False
    """Some redirect on the way from `requested_url` to `url` was not a permanent one."""
    first_seen: datetime | None = None
    """When an archive captured the page, in UTC. None for a page that was downloaded just now."""
    truncated: bool = False
    """The archive says that it kept only the beginning of the body."""
