import psutil
import pytest

from ingest.stoplist.learn import MIN_ARTICLES
from schema.corpus import counts as stored_counts
from schema.database import transact
from tests import newsroom
from worker.coordinator.folding import publish
from worker.corpora import Corpora


def published(engine, articles):
    counts = newsroom.counted(newsroom.articles(articles))
    transact(engine, stored_counts.lock, "en")
    transact(engine, publish, counts, "corpus")
    return counts.statistics().to_bytes()


def statistics(engine, corpora):
    transact(engine, corpora.refresh)
    return corpora.knowledge("en").corpus.statistics


def resident_bytes(home):
    return sum(part.rss for part in psutil.Process().memory_maps() if part.path.startswith(str(home)))


def test_workers_share_one_file_and_keep_their_version_when_it_is_replaced(engine, tmp_path):
    first, file = published(engine, MIN_ARTICLES), tmp_path / "statistics" / "en.bin"
    one, other = Corpora(engine, tmp_path), Corpora(engine, tmp_path)
    held = statistics(engine, one)
    written = file.stat().st_ino
    assert statistics(engine, other).to_bytes() == first
    assert file.stat().st_ino == written

    second = published(engine, 2 * MIN_ARTICLES)
    assert statistics(engine, other).to_bytes() == second != first
    assert held.to_bytes() == first
    assert list(file.parent.iterdir()) == [file]


def test_statistics_take_no_memory_at_rest_and_come_back_whole(engine, tmp_path):
    expected, corpora = published(engine, MIN_ARTICLES), Corpora(engine, tmp_path)
    assert statistics(engine, corpora).to_bytes() == expected
    assert resident_bytes(tmp_path) > 0
    corpora.rest()
    assert resident_bytes(tmp_path) == 0
    assert statistics(engine, corpora).to_bytes() == expected


@pytest.mark.parametrize("content", [b"", bytes(5_000_000)], ids=["empty", "zeros"])
def test_a_file_that_a_power_cut_has_damaged_is_not_believed(engine, tmp_path, content):
    (tmp_path / "statistics").mkdir()
    (tmp_path / "statistics" / "en.bin").write_bytes(content)
    expected = published(engine, MIN_ARTICLES)
    assert statistics(engine, Corpora(engine, tmp_path)).to_bytes() == expected


def test_a_home_that_cannot_be_written_stops_nothing(engine, tmp_path):
    (tmp_path / "a file").touch()
    expected = published(engine, MIN_ARTICLES)
    assert statistics(engine, Corpora(engine, tmp_path / "a file")).to_bytes() == expected
