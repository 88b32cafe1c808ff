from ingest.stoplist.learn import MIN_ARTICLES
from ingest.stoplist.schedule import DAY, HOUR, fold_is_due, version_is_due


def test_first_statistics_come_at_once_and_large_counts_are_folded_seldom():
    assert fold_is_due(MIN_ARTICLES - 1, 1, 0, 2000)
    assert not fold_is_due(200_000, 100, 300, 2000)
    assert fold_is_due(200_000, 1, 600, 2000)
    assert fold_is_due(200_000, 2000, 0, 2000)


def test_versions_follow_growth_and_age():
    assert not version_is_due(MIN_ARTICLES - 1, 1, DAY)
    assert version_is_due(MIN_ARTICLES, MIN_ARTICLES - 1, 0)
    assert [version_is_due(n, 1000, 0) for n in (1400, 1500, 600)] == [False, True, True]
    assert [version_is_due(n, 1000, HOUR) for n in (1010, 1100)] == [False, True]
    assert version_is_due(1001, 1000, DAY)
