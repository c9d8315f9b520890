"""Sketches, and which of many pairs to believe."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from whosehand.calibration.chances import FALSE_LINKS, believed, chances
from whosehand.casework.search.sketches import Sketch, Sketcher, tables
from whosehand.corpus.forms import NOTHING


@settings(max_examples=30)
@given(st.text(st.characters(exclude_categories=["Cs"]), max_size=200))
def test_a_sketch_comes_back_as_it_was_stored(text):
    sketch = Sketcher("english", NOTHING).sketch([text])
    assert all(map(np.array_equal, sketch, Sketch.unpack(sketch.pack())))


def test_a_sketch_keeps_the_counts():
    _, phrases, *_ = tables([Sketcher("english", NOTHING).sketch(["one two one two one"])])
    assert sorted(phrases.counts[phrases.counts > 0]) == [2, 2, 2, 3]


def test_links_hold_their_share_of_false_ones_and_say_how_many_those_are():
    """Normal scores that lie `apart` have a known ratio."""
    chance, apart, links, false, expected = np.random.default_rng(0), 4.5, [], [], []
    for true in [30] * 20 + [0] * 20:
        scores = chance.normal(size=45_000) + apart * (np.arange(45_000) < true)
        first = np.argsort(-scores)[:200]
        found = chances(apart * (scores[first] - apart / 2) / np.log(10), len(scores))
        linked = believed(found)
        links.append(linked.sum())
        false.append((first[linked] >= true).sum())
        expected.append((1 - found[linked]).sum())
    assert sum(links[:20]) > 300 and sum(false[:20]) < 1.3 * FALSE_LINKS * sum(links[:20])
    assert 0.6 < sum(false[:20]) / sum(expected[:20]) < 1.5
    assert sum(links[20:]) <= 2


def test_the_same_ratio_convinces_less_among_more_pairs():
    assert [believed(chances(np.array([3.0]), pairs))[0] for pairs in (10, 45_000)] == [True, False]


@given(st.integers(3, 30), st.floats(0, 0.9))
def test_a_small_group_cannot_inflate_its_prior(writers, ratio):
    """Writers of one school, every pair of whom looks somewhat alike."""
    pairs = writers * (writers - 1) // 2
    assert chances(np.zeros(pairs), pairs).max() < 1.5 / (1 + pairs)
    assert not believed(chances(np.full(pairs, ratio), pairs)).any()
