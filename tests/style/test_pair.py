"""Counting, populations and the scores of a pair, beside plain versions."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import EXAMPLES, prose

from whosehand.corpus.forms import NOTHING, Aspect
from whosehand.features.folding import fold
from whosehand.features.text import Text
from whosehand.style import counting, pair
from whosehand.style.counting import CAPITAL, KINDS, MARK, TRAITS_OF_KIND, count, view_keys
from whosehand.style.populations import Populations
from whosehand.style.rates import LEVEL_RATES, Rates
from whosehand.style.sides import Side
from whosehand.style.views import expected_root, feature_sets
from whosehand.style.weighing import Weigher
from whosehand.style.word_lists import word_list

ENGLISH = word_list("english")
CASE = EXAMPLES / "case"
LETTER = fold((CASE / "letter.txt").read_text())
KNOWN = [fold(path.read_text()) for path in sorted((CASE / "known").iterdir())]
OTHERS = [
    [fold(path.read_text()) for path in sorted(folder.iterdir())]
    for folder in sorted((CASE / "others").iterdir())
]
TEXTS = st.lists(st.text("ab Cé,.'!山", max_size=40).map(fold), min_size=1, max_size=4)


def compare(questioned, known, reference=()):
    sides = Side.questioned(questioned, ENGLISH), Side.known(known, ENGLISH)
    return Weigher(Populations("english", ENGLISH, None, reference), sides[1:]).compare(*sides)


@given(TEXTS)
def test_texts_that_are_counted_together_have_each_views_own_counts(texts):
    table = count(texts, ENGLISH.kept)
    for text, row in zip(texts, table.dense(), strict=True):
        plain = {}
        for view, features in enumerate(feature_sets(ENGLISH.kept).values()):
            keys, values, _ = features.count(Text(f"{text} "))
            if view == 0:
                keys, values, _ = features.count(type("Raw", (), {"folded": Text(f"{text} ")}))
            plain |= dict(zip(view_keys(view, keys).tolist(), values.tolist(), strict=True))
        assert dict(zip(table.keys[row > 0].tolist(), row[row > 0].tolist(), strict=True)) == plain


def test_a_features_kind_says_whether_it_has_a_mark_or_a_capital():
    def traits(text):
        table = count([text], ENGLISH.kept)
        characters = counting.VIEW_OF_KIND[table.kinds] < 2
        return np.bitwise_or.reduce(TRAITS_OF_KIND[table.kinds[characters]]) & (MARK | CAPITAL)

    texts = "some plain words", "some Plain words", "some, plain words", "Some words."
    assert list(map(traits, texts)) == [0, CAPITAL, MARK, MARK | CAPITAL]


def test_the_products_are_those_of_the_plain_excesses():
    tables = pair.counted(LETTER, 2, ENGLISH.kept), pair.counted(" ".join(KNOWN), 4, ENGLISH.kept)
    every = Rates.stacked([ENGLISH.rates, *map(Rates.of, tables)])
    rates = every.values[0].astype(float)
    bands = np.searchsorted([1e-9, 6e-5, 3e-4, 1.5e-3, 8e-3], rates)

    def excesses(table):
        counts = table.dense(every.keys).astype(float)
        counts, lengths = np.vstack([counts.sum(axis=0), counts]), table.lengths
        lengths = np.append(lengths.sum(), lengths)[:, None]
        return (np.sqrt(counts) - expected_root(rates * lengths)) / np.sqrt(lengths)

    def summed(one, other):
        return np.bincount(every.kinds * pair.BANDS + bands, one * other, KINDS * pair.BANDS)

    def own(rows):
        two = [summed(a, b) for at, a in enumerate(rows[1:]) for b in rows[at + 2 :]]
        return (
            summed(rows[0], rows[0]),
            np.mean(two, 0),
            np.mean([summed(a, a) for a in rows[1:]], 0),
        )

    asked, held = map(excesses, tables)
    parts = summed(asked[1:].mean(axis=0), held[1:].mean(axis=0))
    plain = np.array([summed(asked[0], held[0]), parts, *own(asked), *own(held)])
    # Parts differ by a few tokens, and the quick way gives them all their mean expectation.
    assert compare(LETTER, KNOWN).at_large.products[0] == pytest.approx(plain, abs=2e-3)


def test_a_blend_leans_to_the_writers_who_fit_the_known_texts():
    salad = [[prose(author, work) for work in range(3)] for author in range(8)]

    def share(reference):
        populations = Populations("english", ENGLISH, None, reference)
        return Weigher(populations, [Side.known(KNOWN, ENGLISH)]).blend(NOTHING).facts[1]

    assert share(salad) < 0.1 < 0.6 < share(OTHERS)


@pytest.mark.parametrize(
    ("form", "aside"),
    [
        (str.upper, Aspect.CAPITALS),
        (lambda text: "".join(filter(lambda c: c not in ".,;:!?", text)).lower(), ~Aspect.SPELLING),
    ],
)
def test_what_one_side_cannot_show_is_read_on_neither(form, aside):
    one, both = (compare(form(LETTER), known, OTHERS) for known in (KNOWN, list(map(form, KNOWN))))
    assert one.aside == both.aside == aside
    assert one.blended.products == pytest.approx(both.blended.products, abs=0.01)
    by_kind = one.at_large.products.reshape(8, KINDS, pair.BANDS).any(axis=(0, 2))
    assert (by_kind == counting.shown_without(aside)).all() and not by_kind.all()


@settings(max_examples=25)
@given(TEXTS, TEXTS)
def test_any_two_texts_get_a_finite_ratio(questioned, known):
    sides = Side.questioned(" ".join(questioned), ENGLISH), Side.known(known, ENGLISH)
    weight = Weigher(Populations("english", ENGLISH, None), sides[1:]).weigh(*sides)
    assert np.isfinite([weight.ratio, weight.spread, weight.likeness]).all()


def test_rates_come_back_from_their_arrays():
    again = Rates.from_arrays(ENGLISH.rates.arrays())
    assert all(map(np.array_equal, again, ENGLISH.rates))
    assert np.isin(again.values, LEVEL_RATES).all()


def test_candidates_weigh_the_same_together_and_however_many_texts_came_before():
    known = [Side.known(works * 4, ENGLISH) for works in [KNOWN, *OTHERS[:2]]]
    weigher = Weigher(Populations("english", ENGLISH, None, OTHERS[2:]), known)
    questioned = Side.questioned(" ".join([LETTER] * 8), ENGLISH)
    first, *later = (
        [weight.ratio for weight in weigher.weigh_each(questioned, known, NOTHING)]
        for _ in range(6)
    )
    assert later == [first] * 5
    alone = [weigher.weigh(questioned, side).ratio for side in known]
    assert first == pytest.approx(alone, abs=1e-4)
