from math import hypot

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.events.vectors import ARTICLE_TERMS, EVENT_TERMS, dot_products, heaviest_terms, total, vector_of

WORDS = ["flood", "sea wall", "øy", "Москва", "ferry", "vote", "5g"]
bags = st.dictionaries(st.sampled_from(WORDS), st.floats(0.01, 1), min_size=1)


def vector(bag):
    return vector_of(list(bag), list(bag.values()))


def cosine(one, other):
    return sum(one[term] * other.get(term, 0) for term in one) / hypot(*one.values()) / hypot(*other.values())


@settings(derandomize=True, max_examples=50, deadline=None)
@given(bags, st.lists(bags, min_size=1, max_size=4))
def test_products_are_cosines_and_a_total_adds_them_up(own, others):
    cosines = [cosine(own, other) for other in others]
    vectors = [*map(vector, others)]
    assert dot_products(vector(own), [*vectors, total(vectors)]) == pytest.approx([*cosines, sum(cosines)], abs=1e-5)


def test_a_total_keeps_the_heaviest_terms_and_no_more():
    vectors = [vector({"shared": 1} | {f"{n} {term}": 1 for term in range(100)}) for n in range(5)]
    assert len(heaviest_terms(vectors[0], 1000)) == ARTICLE_TERMS
    kept = heaviest_terms(total(vectors), 1000)
    assert len(kept) == EVENT_TERMS
    assert kept[:1] == heaviest_terms(vector({"shared": 1}), 1)
