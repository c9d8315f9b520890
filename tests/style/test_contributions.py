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
from whosehand.style.populations import Populations
from whosehand.style.sides import Side
from whosehand.style.weighing import Weigher
from whosehand.style.word_lists import word_list

LISTED = word_list("english")
TEXTS = [EXAMPLES / "case/letter.txt", *sorted((EXAMPLES / "case/known").iterdir())]


def compared(writers):
    letter, *works = (fold(path.read_text()) for path in TEXTS)
    sides = Side.questioned(letter, LISTED), Side.known(works, LISTED)
    return Weigher(Populations("english", LISTED, writers), sides[1:]), sides


def test_the_kinds_add_up_to_what_more_likeness_would_add_to_the_ratio():
    weigher, sides = compared(None)
    scores = weigher.compare(*sides).at_large
    closer = scores._replace(products=scores.products * (1 + (np.arange(8) < 2)[:, None] / 100))
    gain = shipped()(closer, None).ratios.mean() - shipped()(scores, None).ratios.mean()
    likeness = contributions(weigher, *sides, NOTHING).likeness
    assert likeness.sum() == pytest.approx(100 * gain, rel=0.05)


def test_a_learnt_metrics_features_add_up_to_the_last_facts():
    """If this fails, the facts have moved, and the wrong ones are being nudged."""
    weigher, sides = compared(writers := background.shipped("english").writers)
    tables = [side.tables(NOTHING, LISTED.kept) for side in sides]
    products = _learnt(writers, weigher.blend(NOTHING).levels[0], tables).sum(axis=2, dtype=float)
    facts = comparisons(products).ravel()
    assert weigher.compare(*sides).blended.facts[0, -len(facts) :] == pytest.approx(facts, abs=1e-3)
