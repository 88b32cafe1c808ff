from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.text.memo import Allowance, Memo


@settings(derandomize=True)
@given(st.lists(st.tuples(st.booleans(), st.text(max_size=3))))
def test_memos_answer_rightly_and_stay_within_their_shared_allowance(asked):
    allowance = Allowance(4)
    upper, lower = Memo(str.upper, allowance), Memo(str.lower, allowance)
    for shout, text in asked:
        assert (upper if shout else lower)[text] == (text.upper() if shout else text.lower())
        assert len(upper) + len(lower) <= 4
