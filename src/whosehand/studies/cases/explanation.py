"""What a report adds to the findings: the trials' ratios, and habits that a reader can check."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from whosehand.corpus.cuts import passages
from whosehand.corpus.passages import Work
from whosehand.features.digests import text_digest
from whosehand.features.library import Library
from whosehand.features.vocabulary import Vocabulary
from whosehand.features.words import count_words
from whosehand.studies.cases.examination import Weighed, joined
from whosehand.studies.cases.habits import MASKED, TYPED, Sample, Usual, habits_of
from whosehand.studies.cases.records import Explanation, Others
from whosehand.style.model import StyleModel
from whosehand.style.ratios import FEWEST_AUTHORS
from whosehand.style.views import PHRASES, Outline, case_outlines

_CANDIDATES = 6  # whose habits are shown
_PASSAGE, _PASSAGES = 250, 300
_KNOWN_PASSAGES = 8


def explain(weighed: Sequence[Weighed]) -> list[Explanation]:
    """One for each finding."""
    explainer = _Explainer()
    return [_with_trials(explainer(each), each) for each in weighed]


def _with_trials(explanation: Explanation, weighed: Weighed) -> Explanation:
    weight = weighed.weights.get(weighed.finding.candidates[0].author)
    if weight is None or weight.tested is None or weighed.finding.validation is None:
        return explanation
    same = weight.tested.trials.same
    ratios = weight.tested.trials.ratios.clip(*weighed.finding.validation.bounds)
    return replace(
        explanation, same_scores=ratios[same].tolist(), different_scores=ratios[~same].tolist()
    )


class _Explainer:
    """What is one object in all comparisons is read, or fitted, once."""

    def __init__(self) -> None:
        self._samples: dict[int, Sample] = {}
        self._usual: dict[tuple[int, int], Usual] = {}

    def __call__(self, weighed: Weighed) -> Explanation:
        comparison, questioned = weighed.comparison, Sample(weighed.comparison.questioned)
        names = [each.author for each in weighed.finding.candidates if each.score is not None]
        if not names or (others := self._others(weighed)) is None:
            return Explanation(questioned.text.string)
        known = {name: self._sample(weighed, name) for name in names[:_CANDIDATES]}
        habits = {
            name: habits_of(questioned, sample, others[1], comparison.language)
            for name, sample in known.items()
        }
        return Explanation(
            questioned.text.string,
            habits=habits[names[0]],
            by_candidate=habits,
            others=others[0],
            sampled=not (questioned.whole and known[names[0]].whole),
        )

    def _sample(self, weighed: Weighed, name: str) -> Sample:
        if id(works := weighed.comparison.known[name]) not in self._samples:
            self._samples[id(works)] = Sample(works)
        return self._samples[id(works)]

    def _others(self, weighed: Weighed) -> tuple[Others, Usual] | None:
        """The writers who are most like the case's: a reference, many candidates, a background."""
        known, reference = weighed.comparison.known, weighed.comparison.reference
        background = weighed.model.background if weighed.model else None
        unlike = background and any(each.unlike_reference for each in weighed.weights.values())
        fewest = FEWEST_AUTHORS if background else 2
        choices: dict[Others, Mapping[str, Sequence[Work]]] = {
            "the reference": {} if unlike else reference,
            "the candidates": known,
        }
        for name, authors in choices.items():
            if sum(map(bool, authors.values())) >= fewest:
                if (key := (id(known), id(authors))) not in self._usual:
                    self._usual[key] = _usual_among(authors, known)
                return name, self._usual[key]
        return ("the background", Usual(background.space.model.views)) if background else None


def _usual_among(
    authors: Mapping[str, Sequence[Work]], known: Mapping[str, Sequence[Work]]
) -> Usual:
    """The model also meets some known text, or it would not know a habit that nobody else has."""
    theirs = _passages(authors, max(_PASSAGES // len(authors), 2))
    library = Library(_passages(known, _KNOWN_PASSAGES) | theirs)
    model, _ = StyleModel.fit(sorted(library.texts), library, _outlines)
    words = sum(map(count_words, theirs.values()))
    rates = {}
    for name, view in model.views.items():
        counts = view.vocabulary.matrix(library.counts(view.features, list(theirs)), shares=False)
        rates[name] = np.sum(counts, axis=0) / words
    return Usual(model.views, rates)


def _passages(authors: Mapping[str, Sequence[Work]], most: int) -> dict[str, str]:
    cuts = (passages(joined(works), _PASSAGE, most) for works in authors.values() if works)
    return {text_digest(text): text for own in cuts for text in own}


def _outlines(kept: Vocabulary) -> dict[str, Outline]:
    return {name: case_outlines(kept)[name] for name in (PHRASES, MASKED, TYPED)}
