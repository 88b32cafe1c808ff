"""A second opinion from trafilatura, for the few pages where the quick way finds too little."""

from ingest.article.markup import Element

MAX_ELEMENTS = 10_000
"""Beyond this trafilatura can take many seconds."""


def second_opinion(root: Element) -> list[str]:
    if sum(1 for _ in root.iter()) > MAX_ELEMENTS:
        return []
    from lxml.etree import tostring
    from trafilatura import extract

    text = extract(tostring(root, encoding="unicode", method="html"), fast=True, include_comments=False)
    return (text or "").splitlines()
