"""Who may be answered: the rules that keep other sites from using a visitor's browser to reach this server."""

from ipaddress import ip_address

from aiohttp import web

WRONG_HOST = "This server answers only to localhost and to IP addresses."


def names_this_machine(request: web.Request) -> bool:
    """Any other name may be a stranger's, pointed at this machine so that their page can read its answers."""
    try:
        name = (request.url.host or "").removesuffix(".")
        return name == "localhost" or name.endswith(".localhost") or bool(ip_address(name))
    except ValueError:
        return False


def is_from_another_site(request: web.Request) -> bool:
    """Say whether a page that is not this server's made the request. Programs send none of these headers.

    Another port on the same host is another site. A link may be followed, since only the user sees the answer.
    """
    if site := request.headers.get("Sec-Fetch-Site"):
        follows_link = request.method == "GET" and request.headers.get("Sec-Fetch-Dest") == "document"
        return site not in ("same-origin", "none") and not follows_link
    # Browsers send that header only to localhost and over HTTPS, but they name the origin of every POST.
    if origin := request.headers.get("Origin"):
        return origin.partition("://")[2] != request.host or not names_this_machine(request)
    return False
