"""What each feature gave to a ratio."""

import numpy as np
import pytest
from support import EXAMPLES

from whosehand.calibration.model import shipped
from whosehand.calibration.network import comparisons
from whosehand.corpus.forms import NOTHING
from whosehand.features.folding import fold
from whosehand.style import background
from whosehand.style.contributions import _learnt, contributions
from whosehand.style.population import Population
from whosehand.style.sides import Side
from whosehand.style.weighing import Weigher
from whosehand.style.word_lists import word_list

CASE = EXAMPLES / "case"


def side(*paths):
    return Side([fold(path.read_text()) for path in sorted(paths)], word_list("english"))


def compared(writers=None, reference=()):
    known, others = side(*CASE.glob("known/*")), [side(*each.iterdir()) for each in reference]
    weigher = Weigher(Population("english", writers), [known, *others])
    return weigher.compare(side(CASE / "letter.txt"), NOTHING), known


def test_the_kinds_add_up_to_what_the_likeness_added_to_the_ratio():
    comparison, known = compared()
    scores = comparison.pairs
    unlike = scores._replace(products=scores.products * (np.arange(8) >= 2)[:, None])
    before, after = (shipped().networks(each, False).ratios.mean() for each in (unlike, scores))
    likeness = contributions(comparison, known).likeness
    assert likeness.sum() == pytest.approx(after - before, rel=0.05)


def test_the_features_of_two_remainders_add_up_to_their_products():
    comparison, known = compared(reference=CASE.glob("others/*"))
    counted = comparison.counted
    pieces = counted.pieces(comparison.questioned)
    parts = counted.panel.by_feature(pieces.table, pieces.halves, counted.sides.index(known))
    between = [0, 1, 8]
    products = comparison.products(known)[between]
    assert parts.sum(axis=1)[between] == pytest.approx(products, rel=0.25)


def test_a_learnt_metrics_features_add_up_to_the_last_facts():
    """If this fails, the facts have moved, and the wrong ones are being nudged."""
    comparison, known = compared(background.shipped("english").writers)
    pieces = map(comparison.counted.pieces, (comparison.questioned, known))
    halves = [own.table.merged(own.halves) for own in pieces]
    products = _learnt(halves, comparison.counted.population).sum(axis=2, dtype=float)
    facts = comparisons(products).ravel()
    assert comparison.pairs.facts[0, -len(facts) :] == pytest.approx(facts, abs=1e-3)
