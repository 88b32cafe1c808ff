import pytest

from ingest.web.robots import Robots

PAGE = "https://example.com/pier"
DEFAULT = "newsrake/1.0 (news feed reader)"
COMPATIBLE = "Mozilla/5.0 (compatible; newsrake/1.0)"
BROWSER = "Mozilla/5.0 (X11; Linux) AppleWebKit/537.36 Chrome/120.0 Safari/537.36 Deskbot/2 (+https://example.org/bot/)"


def test_the_rules_for_this_agent_beat_the_general_ones():
    text = "User-agent: *\nDisallow: /\n\nUser-agent: NewsRake\nDisallow: /private\nCrawl-delay: 99999\n"
    ours, others = Robots(text, DEFAULT), Robots(text, "other/2")
    assert (ours.allows(PAGE), ours.allows("https://example.com/private/a")) == (True, False)
    assert (others.allows(PAGE), others.crawl_delay, ours.crawl_delay) == (False, 0, 300)


@pytest.mark.parametrize(
    ("agent", "group", "applies"),
    [
        (COMPATIBLE, "newsrake", True),
        (COMPATIBLE, "NewsRake/1.0 # the reader", True),
        (COMPATIBLE, "news", False),
        (COMPATIBLE, "Mozilla", False),
        (COMPATIBLE, "compatible", False),
        (DEFAULT, "news", False),
        (DEFAULT, "newsrake*", True),
        (DEFAULT, "newsrake-images", False),
        (DEFAULT, "us", False),
        (BROWSER, "deskbot", True),
        (BROWSER, "bot", False),
        (BROWSER, "example.org", False),
        ("Mozilla/5.0 (compatible;Deskbot; desk@example.org)", "Deskbot", True),
        ("Coast Desk/2 (runs newsrake)", "Coast Desk", True),
        ("Coast Desk/2 (runs newsrake)", "newsrake", True),
    ],
)
def test_a_group_applies_by_the_whole_name_of_a_product(agent, group, applies):
    text = f"User-agent: otherbot\r\nuser-agent : {group}\r\nDisallow: /\r\n\r\nUser-agent: *\r\nAllow: /"
    assert Robots(text, agent).allows(PAGE) != applies
