"""What the reason of a failure means, in words, and what the operator can do next."""

from typing import NamedTuple


class Advice(NamedTuple):
    meaning: str
    step: str


_WAIT = "If it lasts, see whether the site opens in a browser on this machine."
_ASK = "Ask the publisher for access, or put a way to reach you in the setting user_agent."
_FULL_FEED = "Look for a feed of the site's that carries whole stories, or ask the publisher for access."
_NO_FAULT = "Nothing needs doing."
_OTHER_FEED = "If most of a feed's entries are so, look for one that links to written stories."
_REPORT = "Look for it in the service's log, and report it as a fault in newsrake."

_OF_PAGES = {
    "timeout": Advice("The site did not answer in time.", "If the site is only slow, raise download_seconds."),
    "connection": Advice("The connection to the site was refused or broke off.", _WAIT),
    "dns": Advice("The site's name could not be looked up.", "Check its spelling, and this machine's name server."),
    "tls": Advice(
        "The site's certificate or encryption is not valid.",
        "If other sites fail too, check this machine's clock and certificates; else tell the publisher.",
    ),
    "proxy": Advice("The proxy is down or wants a login.", "Check http_proxy and https_proxy."),
    "redirect_loop": Advice("The site's redirects never end.", _WAIT),
    "encoding": Advice("The answer is compressed in a way that was not asked for.", "Tell the publisher."),
    "gone": Advice("The site says that there is no such page.", "If it opens in a browser by now, try it again."),
    "http_401": Advice("The site asks for a password.", _FULL_FEED),
    "http_402": Advice("The site asks for payment.", _FULL_FEED),
    "http_403": Advice("The site refuses newsrake's requests.", _ASK),
    "http_429": Advice("The site finds the requests too many.", "Raise host_delay."),
    "http_451": Advice("The site refuses for legal reasons, often by country.", "Ask the publisher for access."),
    "http_4xx": Advice("The site rejects the request.", _ASK),
    "http_5xx": Advice("The site has a fault of its own.", _WAIT),
    "bot_challenge": Advice("The site asks for proof of a human reader.", _ASK),
    "consent_page": Advice("The site shows a choice of cookies in place of the story.", _FULL_FEED),
    "login_page": Advice("The site asks the reader to log in.", _FULL_FEED),
    "robots": Advice("The site's robots.txt does not allow the page to be fetched.", "Ask the publisher to allow it."),
    "stand_in": Advice("The site serves another page in the story's place, such as a notice.", _WAIT),
    "no_text": Advice("The page holds no story: it may be a video, or load its text by script.", _OTHER_FEED),
    "not_html": Advice("The address leads to a file, such as a PDF or a picture.", _OTHER_FEED),
    "section_front": Advice("The page is a list of other stories.", _OTHER_FEED),
    "too_large": Advice("The page is over the limit of size.", "Raise max_page_mb if such pages are wanted."),
    "too_complex": Advice("Its markup is too large or too deeply nested to be read.", "Tell the publisher."),
    "parse_timeout": Advice("Reading it took too long.", "If this machine is slow or busy, raise parse_seconds."),
    "bad_url": Advice("The address is malformed, or is not of the web.", "Tell whoever listed it."),
    "private_address": Advice(
        "The address is in a private network, where nothing is fetched by default.",
        "If the site is your own, name its network in allow_network.",
    ),
    "host_paused": Advice("The site has asked for a pause.", "It ends by itself; a longer host_delay may avoid it."),
    "unconfirmed": Advice("The page is short, and waits to be compared with the site's others.", _NO_FAULT),
    "locked": Advice("Another transaction has locked its article.", "Commit or end that transaction."),
    "feed_text": Advice("The page could not be had, so the feed's own text is stored.", _FULL_FEED),
    "canonical": Advice("It is known only as another page's canonical address.", _NO_FAULT),
    "removed": Advice("Its article was deleted, by hand or for its age.", "It is not stored again unless you ask."),
    "nothing_kept": Advice("It was to be redone, and neither its page nor its text is kept.", "Fetch it again."),
    "not_storable": Advice("PostgreSQL refused the article.", _REPORT),
    "crashed": Advice("The process died while it was being read.", "See whether this machine ran out of memory."),
    "internal_error": Advice("newsrake itself went wrong.", _REPORT),
}
_UNKNOWN = Advice("No more is known of the cause.", "Look for it in the service's log.")

_MOVED = "Look on the site for the feed's present address, add that, and remove this one."
_OF_FEEDS = {
    "gone": Advice("The site says that there is no such feed.", _MOVED),
    "not_a_feed": Advice("The address gives something other than a feed.", _MOVED),
    "http_401": Advice("The feed asks for a password.", "Add it again with user:password@ in its address."),
    "http_402": Advice("The feed asks for payment.", "Ask the publisher for access."),
    "too_large": Advice("The feed is over the limit of size.", "Raise max_feed_mb, or follow a smaller feed."),
    "entity_expansion": Advice("The feed nests entities, which is not safe to read.", "Tell the publisher."),
    "bad_sitemap": Advice("None of the sitemaps in this index could be read.", "Add the site's RSS feed instead."),
    "refused": Advice("PostgreSQL refuses the feed's entries.", _REPORT),
    "partly_read": Advice("Part of the feed had to be left out.", "The rest is followed as usual."),
    "held_up": Advice("The last poll was held up on this side.", "If it lasts, see the overview's warnings."),
}


def of_page(reason: str) -> Advice:
    status_class = f"{reason[: len('http_4')]}xx"
    return _OF_PAGES.get(reason) or _OF_PAGES.get(status_class) or _UNKNOWN


def of_feed(last_error: str) -> Advice:
    reason = last_error.partition(":")[0]
    return _OF_FEEDS.get(reason) or of_page(reason)
