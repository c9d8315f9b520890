import random
import tracemalloc

import numpy as np
import pytest
from support import prose

from whosehand.corpus.copies import (
    NEIGHBOURS,
    SHINGLES,
    CopyIndex,
    are_copies,
    count_shingles,
    near_copies,
    redundant,
    variety,
)
from whosehand.features.counts import Counts
from whosehand.features.folding import fold
from whosehand.features.text import Text


def shingles(keys):
    return Counts.tally(np.array(list(keys), np.uint64), len(keys))


@pytest.mark.parametrize("seed", range(20))
def test_every_way_to_find_copies_follows_the_one_rule(seed):
    draw = random.Random(seed)
    sets = [set(draw.sample(range(70), draw.randrange(35))) for _ in range(NEIGHBOURS + 1)]
    texts, places = list(map(shingles, sets)), range(len(sets))
    copies = [[len(a & b) >= max(6, min(len(a), len(b)) / 3) for b in sets] for a in sets]
    assert [[are_copies(a, b) for b in texts] for a in texts] == copies
    assert near_copies(texts) == [(i, j) for i in places for j in places if i < j and copies[i][j]]
    for text, row in zip(texts, copies, strict=True):
        assert CopyIndex(texts).copies_of(text).tolist() == np.flatnonzero(row).tolist()


def test_a_stock_phrase_makes_no_copy():
    for seed in range(30):
        phrase = " ".join(prose(1, seed, 40).split()[:10])
        assert not are_copies(*count_shingles([phrase, f"{prose(2, seed, 40)} {phrase}"]))


def test_thai_texts_of_the_same_few_words_are_no_copies():
    draw = random.Random(0)
    words = ["".join(draw.choices("กขคงจชดตนบปมยรลวสอ", k=4)) for _ in range(30)]
    long, short = ("".join(draw.choices(words, k=size)) for size in (20_000, 200))
    whole, other, excerpt = count_shingles([long, short, long[4000:4800]])
    assert (are_copies(whole, other), are_copies(whole, excerpt)) == (False, True)


def test_counting_many_texts_at_once_changes_nothing():
    texts = [fold(prose(1, seed, 10 ** (seed % 5))) for seed in range(12)] + ["", "一二三四五" * 9]
    for text, counts in zip(texts, count_shingles(texts), strict=True):
        alone = SHINGLES.count(Text(text))
        assert (counts.keys.tolist(), counts.length) == (alone.keys.tolist(), alone.length)


def test_the_shorter_copy_goes_and_both_go_if_their_authors_differ():
    texts = [prose(1, 0, 300), prose(1, 0, 300)[:900], prose(2, 0, 300), "Yes.", "Yes."]
    assert redundant(count_shingles(texts), texts, "aabcc") == {1, 4}
    assert redundant(count_shingles(texts), texts, "axbcd") == {0, 1, 3, 4}


def test_a_large_family_takes_linear_memory():
    family = [shingles([*range(20), 100 + number]) for number in range(5_000)]
    tracemalloc.start()
    pairs, found = near_copies(family), CopyIndex(family).copies_of(family[0])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 40e6  # a table of all pairs would take 200 MB
    assert len(found) == 5_000
    assert {(number, number + 1) for number in range(4_999)} <= set(pairs)


def test_repeating_a_text_adds_no_variety():
    text = " ".join(map(str, range(100)))
    assert (variety(text), variety(f"{text} " * 10)) == pytest.approx((100, 100), abs=2)
