import numpy as np
import pytest
from sklearn.metrics import auc as area
from sklearn.metrics import roc_auc_score

from whosehand.metrics.bootstrap import RESAMPLES, Bootstrap
from whosehand.metrics.curves import reliability, roc
from whosehand.metrics.scopes import Scopes

pytestmark = pytest.mark.filterwarnings("error")


def noisy(truth, random, signal=1.0):
    return 1 / (1 + np.exp(-signal * (truth - 0.5) - random.normal(size=len(truth))))


def bootstrap(truth, cluster=None, groups=None):
    cluster = np.arange(len(truth)) if cluster is None else cluster
    return Bootstrap(Scopes(truth, groups or ["all"] * len(truth)), cluster)


def test_the_interval_of_accuracy_is_the_binomial_one():
    truth = np.arange(400) % 2 == 0
    scores = np.where(truth ^ (np.arange(400) < 100), 0.9, 0.1)
    interval = bootstrap(truth).intervals(scores)[0]["accuracy"]
    half = 1.96 * np.sqrt(0.75 * 0.25 / 400)
    assert (interval.low, interval.high) == pytest.approx((0.75 - half, 0.75 + half), abs=0.005)


def test_copies_of_a_problem_add_no_certainty():
    truth = np.arange(40) % 2 == 0
    scores = noisy(truth, np.random.default_rng(0))
    once = bootstrap(truth).intervals(scores)[0]["auc"]
    copied = bootstrap(truth.repeat(9), np.arange(40).repeat(9)).intervals(scores.repeat(9))
    assert (copied[0]["auc"].low, copied[0]["auc"].high) == pytest.approx((once.low, once.high))


def test_a_real_difference_is_found_and_p_is_never_zero():
    random, truth = np.random.default_rng(0), np.arange(200) % 2 == 0
    strong = noisy(truth, random, 5)
    runs = {"strong": strong, "weak": noisy(truth, random, 0), "twin": strong}
    found = {
        (d.run, d.against, d.measure): d for d in bootstrap(truth).compare(runs, ["auc", "cllr"])
    }
    assert found["strong", "weak", "auc"].p == 1 / (RESAMPLES + 1)
    assert found["strong", "weak", "auc"].interval.low > 0
    assert found["strong", "weak", "cllr"].difference < 0
    assert found["strong", "weak", "cllr"].verdict == "better"
    assert found["weak", "twin", "auc"].verdict == "worse"
    assert (found["strong", "twin", "auc"].p, found["strong", "twin", "auc"].verdict) == (
        1,
        "no clear difference",
    )


def test_many_comparisons_of_equal_runs_rarely_find_any_difference():
    """Uncorrected, the 36 comparisons of a trial would raise a false alarm in most trials."""
    random, truth = np.random.default_rng(1), np.arange(120) % 2 == 0
    resamples = bootstrap(truth, groups=list("abcd" * 15 + "badc" * 15))
    alarms = 0
    for _ in range(40):
        found = resamples.compare({name: noisy(truth, random) for name in "wxyz"}, ["auc"])
        alarms += any(d.verdict != "no clear difference" for d in found)
    assert alarms <= 4


def test_few_clusters_give_no_verdict_and_one_gives_no_interval():
    random, truth = np.random.default_rng(0), np.arange(200) % 2 == 0
    cluster = np.concatenate([np.zeros(100, int), np.ones(70, int), np.arange(2, 32)])
    resamples = bootstrap(truth, cluster, ["one"] * 100 + ["uneven"] * 100)
    runs = {"strong": noisy(truth, random, 5), "weak": noisy(truth, random, 0)}
    one, uneven, *_ = resamples.compare(runs, ["auc"])
    assert (one.interval, one.p, one.verdict) == (None, None, "too few clusters")
    assert (uneven.support.clusters, uneven.verdict) == (31, "too few clusters")
    assert resamples.intervals(runs["weak"])[0]["auc"] is None


def test_one_class_has_no_interval_for_auc():
    truth, random = np.ones(30, bool), np.random.default_rng(0)
    runs = {"a": noisy(truth, random), "b": noisy(truth, random)}
    assert {d.verdict for d in bootstrap(truth).compare(runs, ["auc"])} == {"undefined"}
    assert bootstrap(truth).intervals(runs["a"])[0]["auc"] is None


def test_curves():
    random = np.random.default_rng(0)
    scores = random.random(20_000).round(2)
    truth = random.random(20_000) < scores
    assert area(*roc(truth, scores)) == pytest.approx(roc_auc_score(truth, scores))
    np.testing.assert_allclose(*reliability(truth, scores), atol=0.03)
