"""What release 1.0 stored for `newsroom.articles(4)`: their tallies, their counts in both forms, and the statistics."""

from dataclasses import replace
from pathlib import Path

import pytest

from ingest.analysis import Knowledge, analyse
from ingest.keyphrases.extractor import Extractor
from ingest.keyphrases.options import KeyphraseOptions
from ingest.stoplist.corpus import Corpus
from ingest.stoplist.counts import Counts
from ingest.stoplist.statistics import Statistics
from ingest.stoplist.tally import Tally, tallies_of
from ingest.text.arrays import hashes
from tests.newsroom import articles

STORED = Path(__file__).with_name("first_format")
OLD = [bytes.fromhex(line) for line in (STORED / "tallies.hex").read_text().split()]
NEW = tallies_of(replace(article, tags=("league", "market")) for article in articles(140, seed=1))


def folded(added):
    counts = Counts("en")
    counts.fold(added)
    return counts


def test_a_tally_holds_the_same_words_as_todays():
    for old, new in zip(OLD, tallies_of(articles(4)), strict=True):
        assert (old[0], new[0]) == (1, 2)
        assert Tally.from_bytes(old) == Tally.from_bytes(new)._replace(habits=b"", tags=b"")


@pytest.mark.parametrize("name", ["listed.bin", "summed.bin"])
@pytest.mark.parametrize("added", [3, 140])
def test_counts_fold_and_subtract_exactly_among_new_tallies(name, added):
    counts = Counts.from_bytes("en", (STORED / name).read_bytes())
    assert (counts.articles, counts.digest()) == (4, folded(OLD).digest())
    counts.fold(NEW[:added])
    counts = Counts.from_bytes("en", counts.to_bytes())
    assert counts.digest() == folded(NEW[:added] + OLD).digest()
    counts.fold([], OLD)
    assert (counts.articles, counts.digest()) == (added, folded(NEW[:added]).digest())


def test_statistics_load_and_rank():
    stored = Statistics.from_bytes((STORED / "statistics.bin").read_bytes())
    assert stored.to_bytes() == folded(OLD).statistics().to_bytes()
    assert stored.stems(hashes(["leagu", "absent"])).df.tolist() == [1, 0]
    analysis = analyse(articles(1)[0], Extractor(KeyphraseOptions()), Knowledge(Corpus("en", [], stored)))
    assert analysis.keyphrases
