"""Invented articles on known subjects, for classifiers. Each subject has more words than a few examples can show."""

import random
from itertools import product

from ingest.article.model import Article
from ingest.labels.bag import bag_of
from ingest.text.document import Document

SUBJECTS = ("sport", "money", "health")
FILLER = [f"{a}{b}ow" for a, b in product(("bl", "cr", "dr", "fl", "gr", "st"), "abdgklmnpt")]


def words_of(subject, count=60):
    return [f"{subject}{a}{b}x" for a, b in product("bdfgklmnpr", repeat=2)][:count]


def text(number, *subjects, words=8):
    """A hundred words, of which `words` are on each subject."""
    chance = random.Random(f"{number}{subjects}")
    chosen = [word for subject in subjects for word in chance.choices(words_of(subject), k=words)]
    chosen += chance.choices(FILLER, k=50 - len(chosen))
    chance.shuffle(chosen)
    return "The " + " and ".join(chosen) + "."


def document(body, language="en"):
    return Document(Article("", "", body, language))


def bag(number, *subjects, **options):
    return bag_of(document(text(number, *subjects, **options)))


def row(number, subject=None, **fields):
    """An article as `import` reads it. Its subject follows from its number, unless it is given."""
    body = text(number, subject or subject_of(number), words=15)
    return {"id": f"a{number}", "language": "en", "title": f"Story {number}", "body": body} | fields


def subject_of(number):
    return SUBJECTS[number % len(SUBJECTS)]
