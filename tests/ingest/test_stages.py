from ingest.stages import first_changed, version_string, versions_in


def test_the_version_string_keeps_its_released_form():
    versions = {"parse": "split3", "keyphrases": "ranked-1-5a1c09e2"}
    assert version_string(versions) == "ranked-1-5a1c09e2/split3"
    assert versions_in("ranked-1-5a1c09e2/split3") == versions


def test_a_redo_starts_at_the_earliest_stage_that_changed():
    assert first_changed("rake-1/split3", "rake-1/split3") is None
    assert first_changed("rake-1/split3", "rake-2/split3") == "keyphrases"
    assert first_changed("rake-1/split3", "rake-2/split4") == "parse"
