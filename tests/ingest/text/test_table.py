from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.text.table import Table, pack


@settings(derandomize=True, max_examples=50)
@given(st.dictionaries(st.text(), st.integers(0, 65535)), st.text())
def test_a_table_answers_as_the_mapping_that_it_was_packed_from(entries, other):
    table = Table(pack(entries))
    assert len(table) == len(entries)
    assert [table.get(word, -1) for word in (*entries, other)] == [*entries.values(), entries.get(other, -1)]


def test_a_table_is_read_from_a_file(tmp_path):
    (tmp_path / "words").write_bytes(pack({"blåbær": 7, "bok": 300}))
    assert Table.open(tmp_path / "words").get("bok") == 300
