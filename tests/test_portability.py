import re

from tests.harness import ROOT


def test_no_regular_expression_has_a_possessive_group():
    """Python 3.11.2, which Debian 12 ships, matches them wrongly. An atomic group does the same job."""
    sources = [path for package in ("ingest", "schema", "worker") for path in (ROOT / package).rglob("*.py")]
    assert sources
    assert [path.name for path in sources if re.search(r"(?<!\\)\)(?:[*+?]|\{[\d,]+\})\+", path.read_text())] == []
