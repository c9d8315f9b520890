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
from whosehand.style.population import Population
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


def weigher_of(known, reference=()):
    sides = [Side(works, ENGLISH) for works in (known, *reference)]
    return Weigher(Population("english", None), sides), sides[0]


def compare(questioned, known):
    (weigher, side), asked = weigher_of(known), Side([questioned], ENGLISH)
    return weigher.compare(asked, asked.lacking | side.lacking)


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
    known = [" ".join(KNOWN)]  # one work, so that its halves are of one length
    pieces = (
        Side(works, ENGLISH).pieces(NOTHING, ENGLISH.kept, np.inf) for works in ([LETTER], known)
    )
    tables = [own.table.merged(own.halves) for own in pieces]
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
    assert compare(LETTER, known).pairs.products[0] == pytest.approx(plain, abs=2e-3)


def test_other_writers_fit_only_if_they_are_of_the_texts_kind():
    salad = [[prose(author, work) for work in range(3)] for author in range(8)]

    def fitted(reference):
        weigher, known = weigher_of(KNOWN, reference)
        return weigher.weigh(Side([LETTER], ENGLISH), known).fitted

    assert fitted(OTHERS) and not fitted(salad)


@pytest.mark.parametrize(
    ("form", "aside"),
    [
        (str.upper, Aspect.CAPITALS),
        (lambda text: "".join(filter(lambda c: c not in ".,;:!?", text)).lower(), ~Aspect.SPELLING),
    ],
)
def test_what_one_side_cannot_show_is_read_on_neither(form, aside):
    one, both = (compare(form(LETTER), known) for known in (KNOWN, list(map(form, KNOWN))))
    assert one.counted.aside == both.counted.aside == aside
    assert one.pairs.products == pytest.approx(both.pairs.products, abs=0.01)
    by_kind = one.pairs.products.reshape(8, KINDS, pair.BANDS).any(axis=(0, 2))
    assert (by_kind == counting.shown_without(aside)).all() and not by_kind.all()


@settings(max_examples=25)
@given(TEXTS, TEXTS)
def test_any_two_texts_get_a_finite_ratio(questioned, known):
    weigher, side = weigher_of(known)
    ratio = weigher.weigh(Side(questioned, ENGLISH), side)
    assert np.isfinite([ratio.log10, ratio.spread, ratio.likeness]).all()


def test_rates_come_back_from_their_arrays():
    again = Rates.from_arrays(ENGLISH.rates.arrays())
    assert all(map(np.array_equal, again, ENGLISH.rates))
    assert np.isin(again.values, LEVEL_RATES).all()


def test_texts_and_candidates_weighed_together_get_the_figures_that_each_gets_alone():
    (together, _), (apart, _) = weigher_of(KNOWN, OTHERS), weigher_of(KNOWN, OTHERS)
    texts = [Side([text], ENGLISH) for text in (LETTER, *(own[0][:900] for own in OTHERS[:6]))]
    together.compare_each(texts, NOTHING)
    for text in texts:
        ratios = together.weigh_each(text, together.writers)
        for one, other in zip(together.writers, apart.writers, strict=True):
            assert ratios[one][:3] == pytest.approx(apart.weigh(text, other)[:3], abs=1e-8)


def test_a_ratio_depends_neither_on_the_writers_order_nor_on_earlier_texts():
    weigher, known = weigher_of(KNOWN, OTHERS)
    for works in OTHERS[:3]:
        weigher.weigh(Side(works[:1], ENGLISH), known)
    fresh, again = weigher_of(KNOWN, OTHERS[::-1])
    ratios = (w.weigh(Side([LETTER], ENGLISH), k) for w, k in ((weigher, known), (fresh, again)))
    assert next(ratios)[:3] == next(ratios)[:3]
