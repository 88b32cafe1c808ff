"""Reading the dashboard's pages, and crawling them to hold each figure against what its link opens."""

import re
from collections import Counter, deque
from functools import cache
from urllib.parse import parse_qsl, urlsplit
from urllib.request import urlopen

import lxml.html

# Links whose text is a name, a date or an address. Any other link with a digit in it must be a count.
NAMES = {"headline", "tag", "label", "source", "feed", "reason", "address", "date", "filter"}


def read(base, path):
    with urlopen(base + path, timeout=60) as answer:
        return lxml.html.fromstring(answer.read().decode())


def words(element):
    return " ".join(element.text_content().split())


def texts(page, xpath):
    return [words(element) for element in page.xpath(xpath)]


def main_text(page):
    return words(page.find(".//main"))


def figure_in(element):
    return int(re.match(r"[\d,]+", words(element))[0].replace(",", ""))


def _shape(target):
    parts = urlsplit(target)
    return re.sub(r"\d+", "N", parts.path), len(parse_qsl(parts.query))


def crawl(base, most_of_a_shape):
    """Follow the links from the overview, and return how many figures were checked on each kind of page.

    Each figure on a page is checked. Enough pages are read of those with the same path and as many parameters.
    """
    page_at = cache(lambda path: read(base, path))

    @cache
    def rows_opened(target):
        path, _, fragment = target.partition("#")
        rows = 0
        while path:
            page = page_at(path)
            rows += len(page.xpath("//*[@id=$id]/*", id=fragment or "rows"))
            path = "" if fragment else "".join(page.xpath("//a[@rel='next']/@href")[:1])
        return rows

    waiting, seen, followed, checked = deque(["/"]), {"/"}, Counter(), Counter()
    while waiting:
        page = page_at(path := waiting.popleft())
        if "page=" not in path:
            for total in page.xpath("//*[@id='total']"):
                assert figure_in(total) == rows_opened(path), path
        for link in page.xpath("//a[starts-with(@href, '/')]"):
            target, classes = link.get("href"), set(link.get("class", "").split())
            if "count" in classes:
                assert figure_in(link) == rows_opened(target), (path, target)
                checked[_shape(path)[0]] += 1
            else:
                assert classes & NAMES or not re.search(r"\d", words(link)), (path, words(link))
            target = target.partition("#")[0]
            if target not in seen and ".atom" not in target and followed[shape := _shape(target)] < most_of_a_shape:
                followed[shape] += 1
                seen.add(target)
                waiting.append(target)
    return checked
