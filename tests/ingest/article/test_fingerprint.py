import random

import pytest

from ingest.article.fingerprint import fingerprint, same_story
from ingest.article.model import Article


def paragraphs(seed, count=8):
    rng = random.Random(seed)
    return [" ".join("".join(rng.choices("abcdefgh", k=3)) for _ in range(40)) + "." for _ in range(count)]


def mark(parts, title="Pier vote"):
    return fingerprint(Article(title, parts[0], "\n\n".join(parts[1:]), "en"))


def linked(a, b):
    return bool(set(a.bands) & set(b.bands)) and same_story(a.sketch, b.sketch)


@pytest.mark.parametrize(
    "edit",
    [
        lambda story: ["SALTWICK (Wire) — " + story[0], *story[1:], "Reporting by Ann Berg; editing by Bo Dahl."],
        lambda story: story[:3] + story[4:],
        lambda story: story[:3] + paragraphs("added", 1) + story[3:],
        lambda story: [f"“{part.upper()}”".replace(" ", "\xa0") for part in story],
    ],
    ids=["credited", "cut", "added to", "restyled"],
)
def test_copies_of_a_story_are_linked(edit):
    stories = map(paragraphs, range(50))
    assert sum(linked(mark(story), mark(edit(story), "Another headline")) for story in stories) >= 49


def test_stories_that_share_some_paragraphs_are_not():
    shared = paragraphs("background", 3)
    assert not same_story(mark(paragraphs(1, 5) + shared).sketch, mark(paragraphs(2, 5) + shared).sketch)


def test_stories_from_one_template_are_not():
    def filled(first):
        return [f"{part} {first + n} {first + 20 + n}" for n, part in enumerate(paragraphs("template"))]

    assert not same_story(mark(filled(100)).sketch, mark(filled(500)).sketch)


def test_routine_briefs_are_not():
    opening, middle, end = (" ".join(part.split()[:16]) for part in paragraphs("routine", 3))
    monday, tuesday = (
        [f"{opening} {day} {middle} {move} {end}"] for day, move in [("Monday", "up"), ("Tuesday", "down")]
    )
    assert not same_story(mark(monday).sketch, mark(tuesday).sketch)


def test_the_same_words_in_another_order_are_not():
    words = " ".join(paragraphs(1)).split()
    pieces = [" ".join(words[at : at + 3]) for at in range(0, len(words), 3)]
    assert not same_story(mark(pieces).sketch, mark(random.Random(1).sample(pieces, len(pieces))).sketch)


def test_text_without_spaces_is_compared_by_character():
    rng = random.Random(1)
    story = ["".join(chr(rng.randrange(0x4E00, 0x5000)) for _ in range(60)) + "。" for _ in range(8)]
    assert linked(mark(story), mark(story[:-1]))


def test_a_brief_is_too_short_to_judge():
    assert mark(["The pier is shut.", "It opens on Friday."]) is None


def test_stored_fingerprints_stay_valid():
    found = mark([f"word{n}" for n in range(60)])
    assert found.bands[0] == -8976690877173790991
    assert found.sketch[-6:].hex() == "a0321a9265ad"
    assert len(found.bands) == 6
