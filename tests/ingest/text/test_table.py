import gc

from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.text.table import Table, pack


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.dictionaries(st.text(), st.text()), st.text())
def test_a_table_answers_as_the_mapping_that_it_was_packed_from(entries, other):
    table = Table(pack(entries), str)
    assert dict(table.items()) == entries
    assert table.get(other, None) == entries.get(other)


def test_the_longest_ending_decides():
    table = Table(pack({"er": "1", "bøker": "2", "^ker": "3"}), int)
    gc.collect()
    assert [table.by_ending(word, 0) for word in ("biler", "kokebøker", "ker", "baker", "bil")] == [1, 2, 3, 1, 0]


def test_a_table_may_have_more_labels_than_a_byte_holds():
    assert Table(pack({f"w{number}": str(number) for number in range(300)}), int).get("w299", 0) == 299
