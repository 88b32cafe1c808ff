"""trafilatura's default mode, with the page's description as the lead."""

import re

from trafilatura import bare_extraction
from trafilatura.settings import Document

from benchmarks.common import Row


def extract(html: bytes) -> Document:
    return bare_extraction(html, with_metadata=True, include_comments=False) or Document()


def as_row(document: Document) -> Row:
    """Give the fields that `newsrake extract` prints. A lead that is also in the text must not count twice."""
    lead, body = document.description or "", document.text or ""
    if words := re.findall(r"\w+", lead):
        body = "".join(re.split(r"\W+".join(words), body, maxsplit=1))
    return {"title": document.title, "lead": lead, "body": body, "published": document.date}
