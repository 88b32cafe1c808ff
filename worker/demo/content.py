"""The demo's feeds and pages, made from english.toml and norwegian.toml."""

import tomllib
from datetime import datetime, timedelta
from email.utils import format_datetime
from importlib.resources import files

from jinja2 import Environment

PAPERS = {
    "courier": "The Saltwick Courier",
    "post": "Eastmoor Evening Post",
    "gazette": "Tern Island Gazette",
    "chronicle": "Castlebridge Chronicle",
    "tidende": "Nordvær Tidende",
    "posten": "Måsfjordposten",
    "blad": "Ternøy Blad",
}
"""By the folder that each has on the site."""
SECTIONS_IN_ENGLISH = {"Politikk": "Politics", "Næringsliv": "Business", "Samferdsel": "Transport"}

TEMPLATES = Environment(autoescape=True)
PAGE = TEMPLATES.from_string("""<!doctype html>
<html lang="{{ language }}">
<head>
<meta charset="utf-8">
<title>{{ title }} | {{ site }}</title>
<link rel="canonical" href="{{ url }}">
<link rel="alternate" type="application/rss+xml" href="feed.xml">
<meta name="description" content="{{ lead }}">
<meta name="author" content="{{ author }}">
<meta property="og:type" content="article">
<meta property="og:site_name" content="{{ site }}">
<meta property="article:section" content="{{ section }}">
<meta property="article:published_time" content="{{ published.isoformat() }}">
</head>
<body>
<nav><a href="feed.xml">{{ site }}</a></nav>
<main><article>
<header><h1>{{ title }}</h1><p class="standfirst">{{ lead }}</p><p class="byline">{{ author }}</p></header>
<div class="story">{% for paragraph in body.splitlines() %}
<p>{{ paragraph }}</p>{% endfor %}
</div>
</article></main>
<footer>{{ site }} is a fictional newspaper, made for newsrake's demo.</footer>
</body>
</html>
""")
FEED = TEMPLATES.from_string("""<?xml version="1.0" encoding="utf-8"?>
<rss version="2.0"><channel>
<title>{{ site }}</title><link>{{ home }}</link><description>Fictional news for newsrake's demo</description>
{% for article in articles %}<item>
<title>{{ article.title }}</title><link>{{ article.url }}</link><description>{{ article.lead }}</description>
<category>{{ article.section }}</category><pubDate>{{ rfc822(article.published) }}</pubDate>
</item>
{% endfor %}</channel></rss>
""")


def pages(base_url: str, now: datetime) -> dict[str, tuple[str, bytes]]:
    """Map each path to its content type and body. The articles are dated over the four weeks before `now`."""
    base_url = base_url.rstrip("/")
    texts = [(files("worker.demo") / name).read_text("utf-8") for name in ("english.toml", "norwegian.toml")]
    articles = [article for text in texts for article in tomllib.loads(text)["articles"]]
    site = {"/robots.txt": ("text/plain", b"User-agent: *\nAllow: /\n")}
    for article in articles:
        path = f"/{article['paper']}/{article['slug']}.html"
        published = now.replace(microsecond=0) - timedelta(hours=article["hours_ago"])
        article.update(site=PAPERS[article["paper"]], url=base_url + path, published=published)
        site[path] = ("text/html; charset=utf-8", PAGE.render(article).encode())
    for paper, name in PAPERS.items():
        own = [article for article in articles if article["paper"] == paper]
        feed = FEED.render(site=name, home=f"{base_url}/{paper}/", articles=own, rfc822=format_datetime)
        site[f"/{paper}/feed.xml"] = ("application/rss+xml; charset=utf-8", feed.encode())
    return site
