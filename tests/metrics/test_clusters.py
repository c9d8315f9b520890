import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from whosehand.metrics.clusters import clusters, folds

quick = settings(derandomize=True, max_examples=60, deadline=None)
text = st.integers(0, 150).map(str)
corpus = st.lists(st.lists(text, min_size=2, max_size=3), min_size=1, max_size=40)


@quick
@given(corpus)
def test_clusters_are_the_closure_of_sharing_a_text(problems):
    linked = np.array([[bool(set(a) & set(b)) for a in problems] for b in problems])
    for _ in range(6):
        linked = linked @ linked
    labels = clusters(problems)
    assert (linked == (labels[:, None] == labels)).all()


@quick
@given(corpus, st.integers(2, 6), st.randoms(use_true_random=False))
def test_folds_ignore_order_and_report_recurring_texts(problems, k, random):
    order = random.sample(range(len(problems)), len(problems))
    dealt, shuffled = folds(problems, k, 1), folds([problems[i] for i in order], k, 1)
    assert (dealt.assignment[order] == shuffled.assignment).all()
    placed = {(t, f) for texts, f in zip(problems, dealt.assignment, strict=True) for t in texts}
    assert dealt.texts_recur == (len(placed) > len({t for t, _ in placed}))
    if np.bincount(clusters(problems)).max() <= len(problems) / 5:
        assert not dealt.texts_recur


def test_one_long_chain_is_split_evenly_and_by_the_seed():
    chain = [[str(i), str(i + 1)] for i in range(20_000)]
    dealt = folds(chain, 5, 0)
    assert dealt.texts_recur
    assert np.bincount(dealt.assignment).tolist() == [4_000] * 5
    assert (dealt.assignment != folds(chain, 5, 1).assignment).any()
