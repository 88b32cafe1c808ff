"""An invented corpus whose statistics are known: filler spread evenly, and subjects that keep to a section."""

import random
from datetime import UTC, datetime, timedelta

from ingest.article.model import Article
from ingest.stoplist.counts import Counts
from ingest.stoplist.tally import tallies_of

FILLER = ["new", "expected", "recently", "likely", "announced", "earlier", "possible", "continued"]
SUBJECTS = {
    "sport": ["goalkeeper", "league", "striker", "stadium", "referee", "penalty"],
    "business": ["market", "shares", "profit", "investor", "merger", "dividend"],
    "politics": ["government", "ballot", "senator", "coalition", "veto", "cabinet"],
}


def articles(count, seed=0):
    chance = random.Random(seed)
    made = []
    for number in range(count):
        section = list(SUBJECTS)[number % len(SUBJECTS)]
        subject = chance.sample(SUBJECTS[section], 3)
        rare = [f"item{chance.randrange(10**6)}x" for _ in range(8)]
        words = subject * 3 + chance.sample(FILLER, 2) + rare
        chance.shuffle(words)
        made.append(
            Article(
                title=f"The {subject[0]}",
                lead="",
                body="It is the " + " and the ".join(words) + ".",
                language="en",
                id=number,
                published=datetime(2026, 1, 1, tzinfo=UTC) + timedelta(hours=7 * number),
                categories=(section,),
            )
        )
    return made


def counted(made):
    counts = Counts(made[0].language)
    counts.fold(tallies_of(made))
    return counts
