import numpy as np
import pytest

from whosehand.metrics.scopes import Scopes
from whosehand.metrics.selection import select
from whosehand.metrics.shortcuts import shortcut_auc

pytestmark = pytest.mark.filterwarnings("error")

TRUTH = np.arange(200) % 2 == 0
SCOPES = Scopes(TRUTH, ["a"] * 100 + ["b"] * 100)
FOLD = np.arange(200) // 2 % 5


def test_the_best_of_many_guesses_is_worth_nothing_when_held_out():
    random = np.random.default_rng(0)
    trials = [select(SCOPES, random.random((100, 200)), "accuracy", FOLD) for _ in range(10)]
    assert np.mean([each.figures[each.best[0], 0] for each in trials]) > 0.6
    assert np.mean([each.held_out for each in trials]) == pytest.approx(0.5, abs=0.03)


@pytest.mark.parametrize("measure", ["auc", "cllr"])
def test_each_group_gets_the_run_that_is_right_on_it(measure):
    right, in_a = np.where(TRUTH, 0.9, 0.1), np.arange(200) < 100
    runs = np.array([np.where(in_a, 0.5, right), np.where(in_a, right, 0.5)])
    selection = select(SCOPES, runs, measure, FOLD)
    assert selection.best[:2].tolist() == [1, 0]
    assert selection.held_out[:2] == pytest.approx(1 if measure == "auc" else -np.log2(0.9))


def test_with_one_fold_nothing_is_held_out():
    selection = select(SCOPES, np.full((2, 200), 0.7), "accuracy", np.zeros(200, int))
    assert np.isnan(selection.held_out).all()


def test_a_shortcut_counts_on_either_side_of_chance_and_noise_does_not():
    random = np.random.default_rng(0)
    trait = TRUTH + random.normal(size=200)
    assert shortcut_auc(TRUTH, trait, 40) > 0.7
    assert shortcut_auc(TRUTH, -trait, 40) < 0.3
    assert [shortcut_auc(TRUTH, random.random(200), 40) for _ in range(40)] == [None] * 40
    assert shortcut_auc(TRUTH | True, trait, 1) is None
