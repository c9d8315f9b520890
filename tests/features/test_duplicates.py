from itertools import combinations

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from whosehand.corpus.copies import COPY_OVERLAP
from whosehand.corpus.duplicates import FEWEST_SHARED, NEIGHBOURS, near_copies
from whosehand.features.counts import Counts


def shingles(keys):
    return Counts.tally(np.array(list(keys), np.uint64), len(keys))


@given(st.lists(st.sets(st.integers(0, 40), max_size=25), max_size=NEIGHBOURS + 1))
def test_near_copies_agree_with_comparing_every_pair(texts):
    expected = [
        (i, j)
        for (i, a), (j, b) in combinations(enumerate(texts), 2)
        if len(a & b) >= max(FEWEST_SHARED, COPY_OVERLAP * min(len(a), len(b)))
    ]
    assert near_copies([shingles(text) for text in texts]) == expected


def test_a_large_family_is_found_with_few_pairs():
    pairs = near_copies([shingles([*range(20), 100 + number]) for number in range(5_000)])
    assert len(pairs) <= NEIGHBOURS * 5_000
    assert {(number, number + 1) for number in range(4_999)} <= set(pairs)
