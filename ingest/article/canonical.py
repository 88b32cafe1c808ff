"""Whether to believe the address that a page gives for itself. Believing a wrong one merges different stories."""

import re
from urllib.parse import unquote

from ingest.article.metadata import Metadata
from ingest.errors import RejectedError
from ingest.web.urls import clean_url, url_key, web_link

_EDITION = re.compile(r"^(?:(?:www\d?|amp|m|mobile|mobil)\.)+(?=[^.]+\.)(?!(?:co|com|org|net|gov|ac)\.\w\w\b)")
_HOME = re.compile(r"(?:[a-z]{2}(?:[-_][a-z]{2})?)?/?(?:(?:index|default|home|homepage|start)(?:\.[a-z]{3,4})?)?")
_FORMAT = re.compile(r"(?<![^\W_])(?:amp|print|mobile)(?![^\W_])|\.(?:s?html?|php|aspx?)$")
_FORMAT_PARAMETER = re.compile(r"(?:_?amp\w*|print|mobile)(?:=|$)|\w+=(?:amp|print|mobile)$")
_ID_PARAMETER = re.compile(r"(?:\w*id|p|n|no|nr|item|article|story|news|slug)=")
_PAGE_NUMBER = re.compile(r"(?:page/?|seite/?)?\d\d?")
_LISTING = re.compile(
    r"(?:^|/)(?:tags?|category|categories|topics?|authors?|sections?|thema|search|rubrique)/[^/]+(?:/page/\d+)?$"
)
_SHARED = re.compile(
    r"""news|latest|articles?|story|stories|blog|posts?|sports?|business|politics|world|local|opinion|culture|videos?
    |live|login|log-in|sign-?in|subscribe|paywall|consent|error|404|(?:page-)?not-found|undefined|null|none|index""",
    re.VERBOSE,
)
_DATE = re.compile(r"(?<!\d)(?:19|20)\d\d(?:[/-]?[01]\d(?:[/-]?[0-3]\d)?)?(?!\d)")
_NUMBER = re.compile(r"\d{5}")
_WORD = re.compile(r"[^\W_]+")


def article_url(url: str, meta: Metadata, title: str, section: str) -> str:
    for declared in meta.all("canonical", "og:url")[:3]:
        if declared == url:
            return url
        try:
            address = clean_url(web_link(declared, url))
        except RejectedError:
            continue
        if "@" not in address.split("/")[2] and _plausible(address, url, title, section):
            return address
    return url


def is_home(url: str) -> bool:
    _, path, query = _parts(url)
    return bool(url) and _HOME.fullmatch(path) is not None and not any(re.search(r"=\d{2}|^p=|id=", q) for q in query)


def is_listing(url: str) -> bool:
    _, path, query = _parts(url)
    return not query and bool(_LISTING.search(path) or _SHARED.fullmatch(path.rpartition("/")[2]))


def _parts(url: str) -> tuple[str, str, set[str]]:
    """The site, path and parameters, less what only chooses an edition of the same page."""
    place, _, query = url_key(url).partition("?")
    site, _, path = place.partition("/")
    path = "/".join(filter(None, (part.strip(".-_") for part in _FORMAT.sub("", unquote(path).lower()).split("/"))))
    path = re.sub(r"(?:(?<=/)|^)index$", "", path).rstrip("/")
    parameters = {pair for pair in query.lower().split("&") if pair and not _FORMAT_PARAMETER.match(pair)}
    return _EDITION.sub("", site), path, parameters


def _plausible(address: str, url: str, title: str, section: str) -> bool:
    site, path, query = _parts(address)
    own_site, own_path, own_query = _parts(url)
    if (url and site != own_site) or is_home(address):
        return False
    if (path, query) == (own_path, own_query):
        return True
    last = _WORD.findall(path.rpartition("/")[2])
    if is_listing(address) or (last and last == _WORD.findall(section.lower())):
        return False
    numbered = bool(_NUMBER.search(_DATE.sub("", path))) or any(re.search(r"=\d", pair) for pair in query)
    echoes_title = bool(last) and 2 * len(set(last) & set(_WORD.findall(title.lower()))) > len(last)
    if own_path.startswith(f"{path}/"):
        # A parent folder is a section, unless all that was cut is a page number.
        return bool(_PAGE_NUMBER.fullmatch(own_path[len(path) + 1 :])) and (len(last) >= 3 or echoes_title)
    if path == own_path:
        # The dropped parameters may be all that tells one story from the next.
        drops_id = any(map(_ID_PARAMETER.match, own_query - query))
        named = (len(last) >= 3 or echoes_title) and not drops_id
        return query > own_query or named or bool(_NUMBER.search(_DATE.sub("", path)))
    (folder, _, name), (own_folder, _, own_name) = path.rpartition("/"), own_path.rpartition("/")
    same_number = folder == own_folder and _DATE.sub("", folder)[-1:].isdigit()
    if same_number or (name and name == own_name):
        return True
    return numbered or len(last) >= 3 or echoes_title or _DATE.sub("", path).rpartition("/")[2].isdigit()
