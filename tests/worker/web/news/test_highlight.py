import re

from hypothesis import given, settings
from hypothesis import strategies as st

from worker.web.news.highlight import pieces


def keyphrase(rank, tag):
    return {"rank": rank, "key": tag, "tag": tag, "phrase": tag, "section": "title"}


def test_highlighting_follows_the_subject_and_not_the_stem():
    cut = pieces("Hospitals praise the hospitality of a hospital.", "body", "en", [keyphrase(1, "hospital")])
    assert [piece.text for piece in cut if piece.rank] == ["Hospitals", "hospital"]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["Sea", "walls", "wall", " ", " ", ". ", "\n\n", "😀"])).map("".join))
def test_highlighting_keeps_the_text(text):
    keyphrases = [keyphrase(1, "sea wall"), keyphrase(2, "wall")]
    cut = pieces(text, "body", "en", keyphrases)
    assert "".join(piece.text for piece in cut) == text
    assert all(re.fullmatch("(Sea +)?walls?", piece.text) for piece in cut if piece.rank)
