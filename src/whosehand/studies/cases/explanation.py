"""What a report adds to the findings: the trials' ratios, and habits that a reader can check."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from whosehand.corpus.cuts import passages
from whosehand.corpus.forms import NOTHING
from whosehand.corpus.passages import joined
from whosehand.features.count_cache import CountCache
from whosehand.features.counts import orders_of
from whosehand.features.digests import text_digest
from whosehand.features.vocabulary import Vocabulary
from whosehand.features.words import count_words
from whosehand.studies.cases.cautions import has_fitting_reference
from whosehand.studies.cases.examination import Weighed
from whosehand.studies.cases.habits import Sample, Usual, habits_of, with_places
from whosehand.studies.cases.records import Explanation, Others
from whosehand.studies.cases.screening import Works
from whosehand.style.counting import VIEWS, view_keys
from whosehand.style.model import StyleModel
from whosehand.style.rates import LEVEL_RATES
from whosehand.style.views import MASKED, PHRASES, TYPED, View, ViewSpec, feature_sets
from whosehand.style.weighing import Weigher

_SIZES = {PHRASES: 20_000, MASKED: 10_000, TYPED: 12_000}
_EXPONENT = 0.4
_CANDIDATES = 8  # whose habits are shown
_PASSAGE, _PASSAGES = 250, 300
_KNOWN_PASSAGES = 8


def explain(weighed: Sequence[Weighed]) -> list[Explanation]:
    """One for each finding."""
    explainer = _Explainer()
    return [_with_trials(explainer(each), each) for each in weighed]


def _with_trials(explanation: Explanation, weighed: Weighed) -> Explanation:
    if weighed.result is None or weighed.finding.validation is None:
        return explanation
    weight = weighed.result.entry(weighed.finding.candidates[0].author).weight
    assert weight
    same = weight.tested.trials.same
    ratios = weight.tested.trials.ratios.clip(*weighed.finding.validation.bounds)
    return replace(
        explanation, same_scores=ratios[same].tolist(), different_scores=ratios[~same].tolist()
    )


class _Explainer:
    """What is one object in all comparisons is read, or fitted, once."""

    def __init__(self) -> None:
        self._samples: dict[int, Sample] = {}
        self._fitted: dict[tuple[int, int], WriterCounts] = {}

    def __call__(self, weighed: Weighed) -> Explanation:
        comparison, questioned = weighed.comparison, Sample(weighed.comparison.questioned)
        names = [each.author for each in weighed.finding.candidates if each.score is not None]
        # A text by several hands has no habits of its own.
        mixed = weighed.finding.rolling and weighed.finding.rolling.joints
        if mixed or not names or (others := self._others(weighed)) is None:
            return Explanation(questioned.text.string)
        known = {name: self._sample(weighed, name) for name in names[:_CANDIDATES]}
        habits = {
            name: habits_of(questioned, sample, others[1](name), comparison.language)
            for name, sample in known.items()
        }
        return Explanation(
            questioned.text.string,
            habits=[with_places(each, questioned, known[names[0]]) for each in habits[names[0]]],
            by_candidate=habits,
            others=others[0],
            sampled=not (questioned.whole and known[names[0]].whole),
        )

    def _sample(self, weighed: Weighed, name: str) -> Sample:
        if id(works := weighed.comparison.known[name]) not in self._samples:
            self._samples[id(works)] = Sample(works)
        return self._samples[id(works)]

    def _others(self, weighed: Weighed) -> tuple[Others, Callable[[str], Usual]] | None:
        """The writers most like the case's, and what is usual among them beside a candidate."""
        known, reference = weighed.comparison.known, weighed.comparison.reference
        contest, result, first = (
            weighed.contest,
            weighed.result,
            weighed.finding.candidates[0].author,
        )
        assert contest and result
        if has_fitting_reference(contest, result, first) and len(reference) > 1:
            return "the reference", self._writers(reference, known).without
        if sum(map(bool, known.values())) > 1:
            return "the candidates", self._writers(known, known).without
        if not (weigher := contest.weighers.get(first)) or not contest.populations.word_list:
            return None
        sides = Sample(weighed.comparison.questioned), self._sample(weighed, first)
        others: Others = "the background" if contest.populations.background else "the word list"
        return others, lambda _: _usual(weigher, sides)

    def _writers(self, authors: Works, known: Works) -> "WriterCounts":
        if (key := (id(authors), id(known))) not in self._fitted:
            self._fitted[key] = WriterCounts(authors, known)
        return self._fitted[key]


class WriterCounts:
    """A style model of some writers, and each one's counts in it."""

    def __init__(self, authors: Works, known: Works) -> None:
        """It also meets some known text, or it would not know a habit that nobody else has."""
        theirs = _passages(authors, max(_PASSAGES // len(authors), 2))
        cuts = *_passages(known, _KNOWN_PASSAGES).values(), *theirs.values()
        library = CountCache({digest: text for own in cuts for digest, text in own.items()})
        self._views = StyleModel.fit(sorted(library.texts), library, _outlines)[0].views
        self._names = np.array(list(theirs))
        self._words = np.array([sum(map(count_words, own.values())) for own in theirs.values()])
        self._counts = {}
        for name, view in self._views.items():
            counts = (library.counts(view.features, list(own)) for own in theirs.values())
            rows = [view.vocabulary.matrix(own, shares=False).sum(axis=0) for own in counts]
            self._counts[name] = np.array(rows)

    def without(self, candidate: str) -> Usual:
        others = self._names != candidate
        words = self._words[others].sum()
        rates = {name: counts[others].sum(axis=0) / words for name, counts in self._counts.items()}
        return Usual(self._views, rates)


def _passages(authors: Works, most: int) -> dict[str, dict[str, str]]:
    """By author and digest."""
    return {
        name: {text_digest(text): text for text in passages(joined(works), _PASSAGE, most)}
        for name, works in authors.items()
        if works
    }


def _outlines(kept: Vocabulary) -> dict[str, ViewSpec]:
    return {
        name: ViewSpec(feature_sets(kept)[name], size, _EXPONENT) for name, size in _SIZES.items()
    }


def _usual(weigher: Weigher, sides: Sequence[Sample]) -> Usual:
    """The population's rates of the sides' features. A word list has only single words'."""
    population, views = weigher.populations.without(NOTHING), {}
    blend = weigher.blend(NOTHING) if weigher.populations.background else None
    usual, sets = blend.usual if blend else population.at_large, feature_sets(population.kept)
    assert usual
    tokens = sum(side.read(sets[PHRASES])[0].length for side in sides)
    for name in _SIZES if blend else [PHRASES]:
        counts = [side.read(sets[name])[0] for side in sides]
        keys = Vocabulary.union(counts).keys
        columns, found = Vocabulary(population.rates.keys).find(view_keys(VIEWS.index(name), keys))
        rates = LEVEL_RATES[usual.levels[columns]] * (tokens / sum(each.length for each in counts))
        found &= (rates > 0) & (bool(blend) | (orders_of(keys) == 1))
        rates = rates[found]
        frequencies = np.rint(1e6 * rates).astype(int)
        weights = np.minimum(rates * _PASSAGE, 1) ** (_EXPONENT - 0.5)
        views[name] = View(
            sets[name], Vocabulary(keys[found]), frequencies, rates, 0 * rates, weights
        )
    return Usual(views)
