import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.text.arrays import MAX_OWNERS, HashSet, group, hashes

WORDS = st.lists(st.integers(0, 300).map(str), max_size=200)


@settings(derandomize=True)
@given(WORDS, WORDS)
def test_a_hash_set_holds_what_it_was_given_and_no_more(held, wanted):
    assert HashSet(hashes(held)).holds(hashes(wanted)).tolist() == [word in held for word in wanted]


@settings(derandomize=True)
@given(st.lists(st.tuples(st.sampled_from([0, 1, MAX_OWNERS - 1]), st.sampled_from("abcde"))))
def test_groups_come_by_owner_and_hash_and_keep_their_entries_in_order(entries):
    owners, hashed = np.array([owner for owner, _ in entries], np.intp), hashes(word for _, word in entries)
    found = group(owners, hashed)
    assert found.order.tolist() == np.lexsort((hashed, owners)).tolist()
    assert len(set(zip(found.ids().tolist(), entries, strict=True))) == len(set(entries)) == len(found.sizes)
