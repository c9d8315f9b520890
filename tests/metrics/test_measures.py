import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics as oracle
from sklearn.isotonic import IsotonicRegression

from whosehand.metrics.measures import MEASURES, macro, measure

quick = settings(derandomize=True, max_examples=60, deadline=None)
score = st.sampled_from([0.0, 0.25, 0.5, 0.75, 1.0]) | st.floats(0.001, 0.999)
answers = st.tuples(score, score, st.lists(st.tuples(st.booleans(), score), max_size=30)).map(
    lambda drawn: (
        np.array([True, False] + [same for same, _ in drawn[2]]),
        np.array([drawn[0], drawn[1]] + [value for _, value in drawn[2]]),
    )
)


def balanced_bits(truth, scores):
    weights = np.where(truth, 1 / truth.sum(), 1 / (~truth).sum())
    return oracle.log_loss(truth, scores, sample_weight=weights) / np.log(2), weights


@quick
@given(answers)
def test_measures_agree_with_scikit_learn(case):
    truth, scores = case
    ours = measure(truth, scores)
    answered, said_same = scores != 0.5, scores > 0.5
    assert ours.auc == pytest.approx(oracle.roc_auc_score(truth, scores))
    assert ours.brier == pytest.approx(1 - oracle.brier_score_loss(truth, scores))
    assert ours.accuracy == pytest.approx(
        oracle.accuracy_score(truth, np.where(answered, said_same, ~truth))
    )
    if (truth | said_same)[answered].any():
        assert ours.f1 == pytest.approx(oracle.f1_score(truth[answered], said_same[answered]))
    else:
        assert ours.f1 is None
    # F0.5u is F0.5 with every unanswered problem turned into a missed same-author one.
    assert ours.f05u == pytest.approx(oracle.fbeta_score(truth | ~answered, said_same, beta=0.5))
    bits, weights = balanced_bits(truth, scores)
    assert ours.cllr == pytest.approx(bits, abs=1e-9)
    best = IsotonicRegression().fit_transform(scores, truth, sample_weight=weights)
    assert ours.cllr_min == pytest.approx(balanced_bits(truth, best)[0], abs=1e-9)


@quick
@given(answers, st.integers(0, 99))
def test_weights_count_as_repeated_problems(case, seed):
    truth, scores = case
    counts = np.random.default_rng(seed).integers(0, 3, (4, len(truth)))
    for function in MEASURES.values():
        repeated = [function(truth.repeat(row), scores.repeat(row), None) for row in counts]
        np.testing.assert_allclose(function(truth, scores, counts.astype(float)), repeated)


def test_a_worked_example():
    result = measure([True, True, False, False, True], [0.9, 0.5, 0.2, 0.6, 0.7])
    assert (result.problems, result.unanswered) == (5, 1)
    assert result.c_at_1 == pytest.approx((3 + 1 * 3 / 5) / 5)
    assert result.final == pytest.approx(5 / 6 * 0.72)
    assert result.overall == pytest.approx((5 / 6 + 0.72 + 0.8 + 2 / 3 + 0.85) / 5)


@pytest.mark.filterwarnings("error")
def test_undefined_measures_are_none():
    one_class = measure([True, True], [0.9, 0.2])
    undefined = {name for name, value in one_class.items() if value is None}
    assert undefined == {"auc", "final", "overall", "cllr", "cllr_min"}
    assert set(measure([], []).values()) == {0, None}
    both = macro([one_class, measure([True, False], [0.9, 0.2])])
    assert (both.problems, both.accuracy, both.auc) == (4, 0.75, None)


@pytest.mark.parametrize(
    ("team", "expected"),
    [
        ("boenninghoff20-large", (0.969237, 0.928269, 0.936349, 0.918191)),
        ("halvani20-small", (0.877568, 0.796195, 0.806912, 0.820444)),
        ("ordonez20-large", (0.696281, 0.640416, 0.748214, 0.654691)),
    ],
)
def test_the_published_figures_of_pan_2020(corpora, team, expected):
    def read(name, key):
        lines = (corpora / "pan20-scores" / f"{name}.jsonl").read_text().splitlines()
        return {record["id"]: record[key] for record in map(json.loads, lines)}

    truth, given_answers = read("truth", "same"), read(team, "value")
    result = measure(list(truth.values()), np.ravel([given_answers[name] for name in truth]))
    assert (result.auc, result.c_at_1, result.f1, result.f05u) == pytest.approx(expected, abs=5e-7)
