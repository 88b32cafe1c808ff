"""A site's robots.txt, as it applies to one user agent."""

import re

from protego import Protego

LONGEST_CRAWL_DELAY = 300.0

AGENT_LINE = re.compile(r"\s*user[ -]?agent\b\s*:?\s*([^#]*)", re.IGNORECASE)
CONTACT = re.compile(r"(?<![^\s(;])[^\s(;]*(?:://|@)[^\s);]*")
# The name that comes first, any that has a version, the one after "compatible;", and this program's own.
PRODUCTS = (r"^[^/(;]+", r"^[\w.-]+", r"([\w.-]+)/", r"compatible;\s*([\w.-]+)", r"\bnewsrake\b")
BROWSER_PARTS = {"mozilla", "applewebkit", "gecko", "chrome", "safari", "firefox", "version", "mobile"}
US, OTHERS = "us", "others"


class Robots:
    def __init__(self, text: str, user_agent: str) -> None:
        # Protego would apply a group named `news` to `newsrake`, so it is only told which groups are ours.
        names = _product_names(user_agent)
        self._rules = Protego.parse("\n".join(_with_plain_agent(line, names) for line in text.splitlines()))

    def allows(self, url: str) -> bool:
        return bool(self._rules.can_fetch(url, US))

    @property
    def crawl_delay(self) -> float:
        delay = self._rules.crawl_delay(US) or 0.0
        return min(delay, LONGEST_CRAWL_DELAY) if delay > 0 else 0.0


def _product_names(user_agent: str) -> set[str]:
    text = CONTACT.sub("", user_agent.lower())
    return {name.strip() for pattern in PRODUCTS for name in re.findall(pattern, text)} - BROWSER_PARTS - {""}


def _with_plain_agent(line: str, names: set[str]) -> str:
    found = AGENT_LINE.match(line)
    if not found or found[1].strip() in ("", "*"):
        return line
    group = found[1].lower().replace("*", "").partition("/")[0].strip()
    return f"User-agent: {US if group in names else OTHERS}"
