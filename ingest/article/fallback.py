"""The story as trafilatura finds it, for the few pages where the quick way finds too little."""

import warnings

from ingest.article.markup import Element

# trafilatura asks urllib3 for this when it is imported, for downloads that it never makes here.
warnings.filterwarnings("ignore", "SOCKS support in urllib3")

MAX_ELEMENTS = 10_000
"""Beyond this trafilatura can take many seconds."""


def fallback_paragraphs(root: Element) -> list[str]:
    if sum(1 for _ in root.iter()) > MAX_ELEMENTS:
        return []
    from lxml.etree import tostring
    from trafilatura import extract

    text = extract(tostring(root, encoding="unicode", method="html"), fast=True, include_comments=False)
    return (text or "").splitlines()
