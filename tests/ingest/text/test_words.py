import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.text.patterns import word_pattern
from ingest.text.words import code_points, find_words, lines

BITS = [*"aAlsSé1_ .,:-'’&@/·\n\u00a0\u0301\u00ad\u200d\u3000«日のカ😀я", "://", "qu", "U.S.", "ll", " ", " "]
TEXTS = st.lists(st.sampled_from(BITS) | st.characters(), max_size=30).map("".join)


@pytest.mark.parametrize("code", ["en", "nb", "fr", "tr", "ja", "hi"])
@settings(max_examples=300, deadline=None, derandomize=True)
@given(TEXTS)
def test_the_short_cut_finds_what_the_pattern_does(code, text):
    pattern, points = word_pattern(code), code_points(text)
    start, end = find_words(points, pattern)
    assert list(zip(start.tolist(), end.tolist(), strict=True)) == [found.span() for found in pattern.finditer(text)]
    assert lines(points, start, end) == "".join(f"{found[0]}\n" for found in pattern.finditer(text))
