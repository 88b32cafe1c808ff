"""Addresses: the form to fetch and show, and the key under which two spellings are one article."""

import re
from base64 import b64encode
from functools import lru_cache
from urllib.parse import quote, unquote, unquote_to_bytes, urljoin

from ingest.errors import RejectedError

MAX_URL_BYTES = 2000
DEFAULT_PORTS = {"http": 80, "https": 443}

WEB_URL = re.compile(r"(https?)://([^/?#\\]*)([^?#]*)(?:\?([^#]*))?", re.IGNORECASE)
AUTHORITY = re.compile(r"(.*@)?(\[[0-9a-f:.]+\]|[^:\[\]]*)(?::([0-9]{0,5}))?", re.IGNORECASE)
HOST = re.compile(r"(?:[a-z0-9_-]{1,63}\.)*[a-z0-9_-]{1,63}|\[.*:.*\]")
# Browsers drop tabs and line breaks from a link, and feeds wrap long ones.
LINE_BREAKS = dict.fromkeys(map(ord, "\t\r\n"))
UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff]")
NEEDS_RESPELLING = re.compile(r"%[0-9A-Fa-f]{2}|[^A-Za-z0-9._~!$&'(),*+;=:@/?-]")
# An escaped delimiter means something else than the bare one. Every other escape is only spelling.
PLAIN_IN_KEY = frozenset("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789._~!$'()*,:@-")

# Characters that a request line cannot hold, or that browsers escape. All else is sent as it was written.
UNSENDABLE = re.compile(r'[^!-~]+|["<>]')

# Only whole names that no site uses to choose content: dropping `id`, `pk_id` or `source` would merge different pages.
TRACKING_PARAMETER = re.compile(
    r"""(?:amp;)?(?:
        utm[_.]\w[\w.-]*
      | (?:mtm|pk|piwik|matomo|itm|stm|ga)_(?:campaign|cpn|source|medium|content|term|keyword|kwd)
      | (?:mtm|pk|matomo)_cid|(?:mtm|matomo)_(?:group|placement)|pk_vid|ga_place
      | at_(?:medium|campaign|campaign_type|custom\d|creation|variant|format|platform|channel|emailtype|send_date
          |recipient_id|recipient_list|link|link_id|link_type|link_origin|ptr_name|bbc_team)
      | ns_(?:campaign|mchannel|source|linkname|fee)|wt_(?:mc|zmc|ref)|wt\.(?:mc_id|mc_ev|srch|tsrc|nav)
      | hsa_(?:acc|ad|cam|grp|kw|la|mt|net|ol|src|tgt|ver)|mc_[ce]id|oly_(?:anon|enc)_id|vero_(?:id|conv)
      | fbclid|gclid|gclsrc|dclid|gbraid|wbraid|gad_source|gad_campaignid|srsltid|msclkid|yclid|twclid|ttclid
      | igshid|igsh|mibextid|li_fat_id|mkt_tok|_ga|_gl|_hsenc|_hsmi|__hstc|__hssc|__hsfp|_openstat|__twitter_impression
      | fb_action_ids|fb_action_types|fb_ref|fb_source|ref_src|guccounter|guce_referrer|guce_referrer_sig
      | xtor|xtref|wtmc|wtrid|cmpid|cmp|icid|intcmp|ncid|ocid|mbid|smid|smtyp|s_cid|sc_cid|ito|ftag|taid|maca|cndid
      | traffic_source
    )(?:=|$)""",
    re.IGNORECASE | re.VERBOSE,
)
# In an article's address these say how the reader came. In a feed's they may be what asks for the feed.
CHANNEL_PARAMETER = re.compile(
    r"""(?:amp;)?(?:feedtype|feedname)(?:=|$)
    | (?:ref|referrer|source|src|from|via|origin|partner|emc|mod|cid|campaign|output|feed_item_type)
      =(?:rss|atom|feed|newsletter|twitter|facebook)(?:$|[_.-])
    | (?:rss|fromrss|from_rss)(?:=(?:1|true|yes)?)?$""",
    re.IGNORECASE | re.VERBOSE,
)
SESSION_IN_PATH = re.compile(r";jsessionid=[^/;]*", re.IGNORECASE)


def clean_url(url: str, *, of_feed: bool = False) -> str:
    """Return the address to fetch and show: no fragment or tracking parameters, and a lower-case ASCII host."""
    scheme, (user, host, port), path, parameters = _parts(url, of_feed)
    query = f"?{'&'.join(parameters)}" if parameters else ""
    cleaned = f"{scheme}://{user}{host}{'' if port is None else f':{port}'}{path or '/'}{query}".replace(" ", "%20")
    if len(cleaned.encode()) > MAX_URL_BYTES:
        raise RejectedError("bad_url", f"the address is longer than {MAX_URL_BYTES:,} bytes")
    return cleaned


def url_key(url: str) -> str:
    """Return what all spellings of an address share. Anything but a web address is its own key."""
    try:
        scheme, (_, host, port), path, parameters = _parts(url)
    except RejectedError:
        return url
    place = host.removeprefix("www.") + ("" if port in (None, DEFAULT_PORTS[scheme]) else f":{port}")
    # Sorting by name alone keeps the order of a repeated parameter, which can carry meaning.
    query = sorted((_respell(pair.replace("+", " ")) for pair in parameters), key=lambda pair: pair.partition("=")[0])
    return place + _respell(path).rstrip("/") + (f"?{'&'.join(query)}" if query else "")


def host_of(url: str) -> str:
    """Return the host without its port or an IPv6 address's brackets; empty unless this is a web address."""
    found = WEB_URL.match(url.strip())
    try:
        return _authority(found[2])[1].strip("[]") if found else ""
    except RejectedError:
        return ""


def source_of(url: str) -> str:
    return host_of(url).removeprefix("www.")


def web_link(link: str, base: str = "") -> str:
    """Return the link made absolute and otherwise as written, or nothing unless it leads to a web address."""
    link = link.strip().translate(LINE_BREAKS)
    if link and not WEB_URL.match(link):
        try:
            link = urljoin(base, link)
        except ValueError:
            return ""
    return link if host_of(link) and not UNPRINTABLE.search(link) else ""


def request_url(url: str) -> str:
    """Return the address as it is sent: without a login or a fragment, and with its escapes as they were written."""
    scheme, authority, path, query = _split(url)
    _, host, port = _authority(authority)
    path = path.replace("\\", "/") or "/"
    if "/." in path:
        path = urljoin("http://host", f"/.{path}").removeprefix("http://host")  # Resolves `.` and `..`.
    place = host if port in (None, DEFAULT_PORTS[scheme]) else f"{host}:{port}"
    return f"{scheme}://{place}" + escaped(f"{path}?{query}" if query else path)


def escaped(text: str) -> str:
    """Percent-encode what cannot be sent. A header's byte that was not UTF-8 is encoded as the byte that it was."""
    return UNSENDABLE.sub(lambda found: quote(found[0], errors="surrogateescape"), text)


def with_login_of(source: str, url: str) -> str:
    """Return `url` with the user and password of `source`, if it has the same origin or is its upgrade to https."""
    source_scheme, source_authority, *_ = _split(source)
    scheme, authority, *_ = _split(url)
    login, source_host, source_port = _authority(source_authority)
    own_login, host, port = _authority(authority)
    source_end = source_scheme, source_port or DEFAULT_PORTS[source_scheme]
    end = scheme, port or DEFAULT_PORTS[scheme]
    trusted = host == source_host and (end == source_end or (source_end, end) == (("http", 80), ("https", 443)))
    return url.replace("://", f"://{login}", 1) if trusted and not own_login else url


def without_login(url: str) -> str:
    login = _authority(_split(url)[1])[0]
    return url.replace(f"://{login}", "://", 1)


def basic_authorization(url: str) -> str:
    """Return the Authorization header for the address's user and password, or nothing if it has none."""
    login = _authority(_split(url)[1])[0].removesuffix("@")
    user, _, password = login.partition(":")
    return f"Basic {b64encode(unquote_to_bytes(f'{user}:{password}')).decode()}" if login else ""


def _split(url: str) -> tuple[str, str, str, str]:
    """Return the scheme, the authority, the path and the query."""
    if not url.isprintable():
        url = url.translate(LINE_BREAKS)
        if UNPRINTABLE.search(url):
            raise RejectedError("bad_url", "the address holds a control character")
    found = WEB_URL.match(url.strip())
    if not found:
        raise RejectedError("bad_url", "the address must start with http:// or https://")
    scheme, authority, path, query = found.groups("")
    return scheme.lower(), authority, path, query


def _parts(url: str, of_feed: bool = False) -> tuple[str, tuple[str, str, int | None], str, list[str]]:
    scheme, authority, path, query = _split(url)
    if ";" in path:
        path = SESSION_IN_PATH.sub("", path)
    parameters = [pair for pair in query.split("&") if pair and not TRACKING_PARAMETER.match(pair)]
    if not of_feed:
        parameters = [pair for pair in parameters if not CHANNEL_PARAMETER.match(pair)]
    return scheme, _authority(authority), path.replace("\\", "/"), parameters


@lru_cache(maxsize=4096)
def _authority(text: str) -> tuple[str, str, int | None]:
    """Return the user part with its @, the host and the port."""
    found = AUTHORITY.fullmatch(text) if len(text) <= MAX_URL_BYTES else None
    if not found or (found[3] and not 0 < int(found[3]) < 65536):
        raise RejectedError("bad_url", "the address has a bad host or port")
    host = unquote(found[2]).lower()
    if not host.isascii():
        import idna

        try:
            host = idna.encode(host, uts46=True).decode()
        except UnicodeError:
            raise RejectedError("bad_url", "the address has a bad host name") from None
    host = host.removesuffix(".")
    if not HOST.fullmatch(host) or host.startswith("[") != found[2].startswith("["):
        raise RejectedError("bad_url", "the address has a bad host name" if host else "the address has no host")
    return found[1] or "", host, int(found[3]) if found[3] else None


def _respell(text: str) -> str:
    return NEEDS_RESPELLING.sub(_one_spelling, text)


def _one_spelling(found: re.Match[str]) -> str:
    if len(found[0]) == 1:
        return quote(found[0], safe="")
    character = chr(int(found[0][1:], 16))
    return character if character in PLAIN_IN_KEY else found[0].upper()
