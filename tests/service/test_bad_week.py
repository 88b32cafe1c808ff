"""The short form of `python -m benchmarks.bad_week`. It checks what is stored; only the long form judges waits."""

from benchmarks.bad_week.blows import KILLS
from benchmarks.bad_week.plot import Plot
from benchmarks.bad_week.simulation import Form, Week


def test_after_a_week_of_faults_and_kills_each_story_is_stored_once_and_nothing_else(tmp_path):
    week = Week(Form(seed=1, publishers=20, stories=1, blows=KILLS, week_seconds=7, overtime_seconds=120))
    week.play(tmp_path)
    assert {name: cases for name, cases in week.faults.items() if cases} == {}
    assert sorted(kind for kind, _, _ in week.blows_dealt) == sorted(KILLS)
    assert all(any(spell.answers for spell in site.spells) for site in week.sites if site.spells)


def test_a_seed_always_gives_the_same_week():
    def drawn(seed):
        plot = Plot(seed, publishers=20, stories=1, blows=KILLS, day_seconds=1)
        return [(str(site), [story.versions for story in site.stories]) for site in plot.sites]

    assert drawn(1) == drawn(1) != drawn(2)
