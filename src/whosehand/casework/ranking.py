"""Scores the candidates for a text against each other, and tests that on their own works."""

from collections.abc import Mapping, Sequence
from math import log2, log10
from typing import NamedTuple

import numpy as np

from whosehand.casework.classifier import Classifier
from whosehand.casework.rank_records import RankValidation
from whosehand.casework.samples import sample, testable
from whosehand.casework.scale import USUAL_RISE, Scale, leads
from whosehand.corpus.cuts import passages
from whosehand.corpus.passages import Work, joined
from whosehand.features.arrays import Floats

# The log10 ratio of the first candidate to all the others together that names the first.
NAMING = 1.0

_PASSAGE_WORDS = 250, 2000
_MOST_PASSAGES = 50
_TRIAL_WORDS = 150_000
_TRIALS = 100, 400
_FULL_TRIAL_WORDS = 200  # a work is worth a trial for each so many words, up to five
_MOST_TRIALS_A_WORK = 5


class Ranking(NamedTuple):
    """`scores` are by candidate, around 0. Trials on the candidates' own works give the `slope`
    from a lead in them to log odds, and the `separation` of a true author in standard deviations.
    """

    scores: Floats
    slope: float = 0.0
    separation: float = 0.0
    validation: RankValidation | None = None


class Ranker:
    """Every one of two or more candidates has a work. A text's ranking depends on no other's."""

    def __init__(self, known: Mapping[str, Sequence[Work]]) -> None:
        self.candidates = list(known)
        self._classifier = Classifier.of(known)
        sizes = np.sort([work.words for work in self._classifier.works])
        typical = sizes[sizes.cumsum().searchsorted(sizes.sum() / 2)]
        # A long text is weighed in passages no longer than those that the trials can have.
        self._passage_words = int(np.clip(typical, *_PASSAGE_WORDS))
        self._tested: dict[int, tuple[Scale, RankValidation] | None] = {}

    def rank(self, questioned: Sequence[Sequence[Work]]) -> list[Ranking]:
        """A ranking for each group of works by one hand."""
        wholes = map(joined, questioned)
        cut = [passages(whole, self._passage_words, _MOST_PASSAGES) for whole in wholes]
        scores = self._classifier.scores([passage for each in cut for passage in each])
        parts = np.split(scores, np.cumsum([len(each) for each in cut[:-1]], dtype=int))
        return list(map(self._ranking, questioned, parts))

    def follow(self, windows: Sequence[str]) -> Floats:
        """Windows by candidates, each row around 0."""
        return self._evened(self._classifier.scores(windows))

    def _ranking(self, texts: Sequence[Work], by_passage: Floats) -> Ranking:
        scores, words = by_passage.mean(axis=0), sum(text.words for text in texts)
        if (tested := self._test(min(words, self._passage_words))) is None:
            return Ranking(self._evened(scores))
        scale, validation = tested
        # Different works even out each other's accidents, which are about half of the errors.
        gain = (0.5 + 0.5 / min(len(texts), len(by_passage))) ** -0.5
        return Ranking(scale.evened(scores), gain * scale.slope, scale.separation, validation)

    def _evened(self, scores: Floats) -> Floats:
        shares = self._classifier.shares
        return np.asarray(scores + USUAL_RISE * (shares - shares.mean()))

    def _test(self, words: int) -> tuple[Scale, RankValidation] | None:
        """Texts of about one length share their trials."""
        length = min(round(1000 * 2.0 ** round(log2(max(words, 50) / 1000))), self._passage_words)
        if length not in self._tested:
            self._tested[length] = _tested(self._classifier, length)
        return self._tested[length]


def likeness(score: float) -> float:
    """A score on the scale from 0 to 1, where 0.5 favours nobody."""
    return round(float(np.clip((1 + score) / 2, 0, 1)), 4)


def _tested(classifier: Classifier, length: int) -> tuple[Scale, RankValidation] | None:
    """Parts of one work are far more alike than two works, so they make no trial."""
    authors = testable(classifier.authors)
    if (candidates := len(np.unique(authors[authors >= 0]))) < 2:
        return None
    most = max(int(np.clip(_TRIAL_WORDS / length, *_TRIALS)), 2 * candidates)
    trials = classifier.trials(sample(classifier.works, authors, length, most))
    scale = Scale.fit(trials, classifier.shares)

    # No error in n independent comparisons shows only that errors are rarer than about one in n.
    sizes = np.array([classifier.works[work].words for work in np.unique(trials.works)])
    support = np.clip(sizes // _FULL_TRIAL_WORDS, 1, _MOST_TRIALS_A_WORK).sum()
    bound = log10(support * (len(classifier.shares) - 1) + 1)

    evened = scale.evened(trials.scores + scale.rise * (trials.shares - classifier.shares))
    right = evened.argmax(axis=1) == trials.authors
    named = np.minimum(over_rest(leads(scale.slope * evened)), bound) >= NAMING
    weights = 1 / np.bincount(trials.authors)[trials.authors] / candidates
    shares = [round(float(weights @ flags), 4) for flags in (right, named, named & ~right)]
    words = min(length, int(np.median(sizes)))
    counts = candidates, len(sizes), len(right), words
    return scale, RankValidation(*counts, shares[0], shares[1], shares[2], round(bound, 4))


def over_rest(behind: Floats) -> Floats:
    """From the first candidate's log10 ratio to each, that to all the others together."""
    rivals = np.sort(behind, axis=-1)[..., 1:]
    return np.asarray(-np.log10(np.sum(10.0**-rivals, axis=-1)))
