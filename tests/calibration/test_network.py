"""The networks' fit, the record of trials, and the one rule for a verdict."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from whosehand.calibration import fitting, model, pooling
from whosehand.calibration.network import COMPARISONS, Network, PairScores
from whosehand.calibration.pooling import Standings
from whosehand.calibration.trials import NEAR, RANDOM, SAME, Trials
from whosehand.calibration.verdicts import DOUBTFUL, Reason, decide


def made_up(number, random):
    """Products in three groups, of which only the first tells whether two texts share a hand."""
    same = random.random(number) < 0.5
    products = np.array([0.2, 0.2, 1, 0.3, 1.5, 1, 0.3, 1.5])[:, None] * np.ones((number, 8, 3))
    products += 0.05 * random.standard_normal(products.shape)
    products[:, :2, 0] += 0.1 * same[:, None]
    facts = random.standard_normal((number, 3))
    facts[::7, 2] = np.nan
    return PairScores(products.astype("f4"), facts.astype("f4")), same


def test_the_gradients_are_those_of_the_loss():
    random = np.random.default_rng(0)
    (products, facts), same = made_up(12, random)
    batch, width = PairScores(products.astype(float), facts), 2 * COMPARISONS + 3
    arrays = [0.3 * random.standard_normal((2, *s)) for s in ((3, 2), (width + 1, 6), (4, 1))]
    weights = random.random((2, 12, 1))

    def network():
        return Network(np.exp(arrays[0]), np.zeros(3), np.ones(3), *arrays[1:])

    def loss():
        inputs = network().inputs(network().mixed(batch.products), np.nan_to_num(facts))
        own = inputs[..., :-3] - inputs[..., :-3].mean(axis=1, keepdims=True)
        inputs[..., :-3] = own / np.sqrt(own.var(axis=1, keepdims=True) + 1e-6)
        odds = network().layers(inputs).odds - 0.5
        return (weights * np.logaddexp(0, np.where(same[:, None], -odds, odds))).sum()

    found = fitting.gradients(network(), batch, same, weights, np.zeros(1), -0.5)
    for array, gradient in zip(arrays, found, strict=True):
        step, before = 1e-6 * random.standard_normal(array.shape), loss()
        array += step
        assert loss() - before == pytest.approx((gradient * step).sum(), rel=1e-3)


def test_a_fit_finds_the_telling_group_and_gives_ratios_whatever_the_odds(monkeypatch):
    monkeypatch.setattr(fitting, "_MEMBERS", 2)
    random = np.random.default_rng(1)
    scores, same = made_up(3000, random)
    network = fitting.fit(scores, same, np.where(same, 1.0, 4), np.arange(3000), 200)
    scores, same = made_up(2000, random)
    ratios = network(scores).mean(axis=0)
    assert ((ratios > 0) == same).mean() > 0.85
    assert ratios[same].mean() == pytest.approx(-ratios[~same].mean(), abs=0.35)


def test_the_shipped_calibration_comes_back_from_its_bytes():
    assert model.shipped().packed() == model.FILE.read_bytes()
    for kind, file in pooling.FILES.items():
        assert pooling.shipped(kind).packed() == file.read_bytes()


def test_error_rates_are_borrowed_only_for_a_language_that_was_not_tried():
    record = model.shipped().record
    german, czech = (record.like(each, False, (250, 1000)) for each in ("german", "czech"))
    assert (german.borrowed, german.corpora) == (False, ["german-forum", "german-speeches"])
    assert czech.borrowed and len(czech.corpora) == 19 and czech.bounds == german.bounds
    assert record.like("czech", False, (50, 200)).words[0] < 100 < czech.words[0]


def test_trials_bear_out_no_more_than_their_number_and_their_errors_allow():
    def highest(pairs, misleading):
        kinds = np.repeat([SAME, RANDOM, NEAR], pairs)
        ratios = np.where(kinds == SAME, 3.0, -3.0)
        ratios[len(kinds) - misleading :] = 3
        authors = np.arange(len(kinds))
        return Trials(kinds, authors, authors + 1, ratios).bounds()[1]

    assert highest(50, 0) == 2.0 < highest(5000, 0)
    assert highest(5000, 200) < 1.7


@given(
    st.floats(-5, 5),
    st.floats(0, 1),
    st.sets(st.sampled_from(Reason)),
    st.floats(-3, 3) | st.just(np.inf),
)
def test_a_verdict_agrees_with_its_ratio_bounds_and_reasons(ratio, spread, doubts, ceiling):
    held, (low, high), verdict, reasons, _ = decide(ratio, spread, (-2, 2.5), doubts, ceiling)
    assert low <= held <= high <= min(2.5, ceiling + 1e-4)
    assert (verdict == "same") == (not reasons and held >= 1 and low > 0)
    assert (verdict == "different") == (not reasons and held <= -1 and high < 0)
    assert not reasons or held <= DOUBTFUL
    assert set(reasons) == doubts - ({Reason.OTHER_GENRE} if ratio >= 0 else set())


@given(st.integers(2, 40), st.integers(0, 99), st.none() | st.floats(0, 20))
def test_pooled_ratios_rise_with_the_order(number, seed, slope):
    random = np.random.default_rng(seed)
    comparable = (random.random(number) < 0.7) | (np.arange(number) == 0)
    standings = Standings(
        *random.normal(0, [[1], [0.2]], (2, number)), slope, 2, comparable, 30 * 2 ** (seed % 9)
    )
    odds, ratios = pooling.shipped()(standings)
    assert (odds.argsort() == ratios.argsort()).all()


def test_the_only_candidate_in_a_texts_genre_gains_nothing_from_the_others():
    ratios, scores = np.array([0.2, -1, -1]), np.array([0.6, -0.3, -0.3])
    crowd = Standings(ratios, scores, 10, 4, np.ones(3, bool), 1000)
    lone = crowd._replace(comparable=np.array([True, False, False]))
    assert pooling.shipped()(lone)[1][0] == 0.2 < pooling.shipped()(crowd)[1][0]
