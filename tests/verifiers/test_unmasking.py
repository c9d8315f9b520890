"""Unmasking's closed form against a classifier that is really trained fold by fold."""

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import Ridge

from whosehand.verifiers.contract.samples import SyntheticCorpus, prose
from whosehand.verifiers.unmasking import Unmasking


@pytest.mark.parametrize("author", range(3))
def test_the_curve_is_ten_fold_accuracy_as_the_best_words_go(author):
    sides = [prose(each, seed, 700).split()[:600] for each, seed in [(0, "q"), (author, "k")]]
    chunks = [" ".join(side[at : at + 30]) for at in range(0, 600, 30) for side in sides]
    counts = CountVectorizer().fit_transform(chunks).toarray()
    counts, labels = counts - counts.mean(axis=0), np.resize([1, -1], 40)
    classifier, expected = Ridge(np.square(counts).sum() / 40, fit_intercept=False), []
    for _ in range(6):
        right = []
        for held in np.arange(40) // 4 == np.arange(10)[:, None]:
            classifier.fit(counts[~held], labels[~held])
            right += list(np.sign(classifier.predict(counts[held])) == labels[held])
        expected.append(np.mean(right))
        counts = counts[:, classifier.fit(counts, labels).coef_.argsort()[3:-3]]

    sample = SyntheticCorpus(impostors=1)
    found = sample.scores(Unmasking(chunk=30, steps=6), [sample.trial(*map(" ".join, sides))])
    assert found.details[0] == pytest.approx(expected)
    assert found.raw[0] == pytest.approx(1 - np.mean(expected))


def test_a_text_without_words_is_unanswered_and_words_may_run_out():
    sample = SyntheticCorpus(impostors=1)
    trials = [sample.trial("?! " * 50, prose(0, 0)), sample.trial("so " * 50, "so " * 60)]
    np.testing.assert_array_equal(sample.scores(Unmasking(), trials).raw, [np.nan, 0.5])
