"""Follows the likeness along a text, window by window, and divides the text into segments."""

from collections.abc import Callable, Mapping, Sequence
from math import ceil

import numpy as np

from whosehand.casework.cleaning.questions import Question
from whosehand.casework.evidence import evidence_of
from whosehand.casework.findings import WEAK, Rolling, Segment, Window
from whosehand.casework.positions import starting_words
from whosehand.casework.ranking import USUAL_RISE, Ranking
from whosehand.casework.request import SMALLEST_WINDOW
from whosehand.casework.segments import Hands, Stretch, find_stretches
from whosehand.casework.writers import CaseWriters
from whosehand.corpus.cuts import cut, passage_spans
from whosehand.corpus.forms import Aspect, reduced
from whosehand.corpus.passages import Work
from whosehand.features.arrays import Floats
from whosehand.progress import Progress, followed
from whosehand.style.sides import Side
from whosehand.style.weighing import Ratio

_SINGLE_WORKS = (
    "With a single work by a candidate, a change of subject can pass for a change of hand. "
    "Bring a second work by each."
)

_USUAL_WINDOW = 250
_FEWEST_WINDOWS = 3
_MOST_WINDOWS = 600
# The spread of a window's score within a work, and of a work's around its author's.
_NOISE, _DRIFT = 0.14, 0.11
_LEAST_NOISE = 0.1  # of a window's log10 ratio


class Windows:
    """The questioned texts as they were handed in, one after another, cut into equal windows."""

    def __init__(self, question: Question, originals: Mapping[str, str], size: int) -> None:
        parts = [part for work in question.questioned for part in work.parts]
        parts.sort(key=lambda part: part.place)
        whole = Work("", "", " ".join(part.text for part in parts if part.text))
        usual = int(np.clip(whole.words // 6, SMALLEST_WINDOW, _USUAL_WINDOW))
        self.size = max(size or usual, ceil(whole.words / _MOST_WINDOWS))
        self.texts = cut(whole.text, passage_spans(whole.words, self.size))
        self._name, self._exhibits = question.name, [part.exhibit for part in parts]
        self._originals = [originals[each.digest] for each in self._exhibits]
        self._edges = [0, *starting_words(self.texts, "\n".join(self._originals))[1:]]

    def followed(
        self, writers: CaseWriters, aside: Aspect, progress: Progress
    ) -> tuple[Rolling | None, list[str]]:
        """The windows and segments, in the form that all the texts can show; and any warning."""
        if len(self.texts) < _FEWEST_WINDOWS:
            return None, [f"{self._name} is too short to follow in windows of {self.size} words."]
        if len(writers.known) > 1:
            return self._among(writers, aside)
        ((name, known),), weigher = writers.known.items(), writers.weigher

        def weigh(text: str) -> Ratio | None:
            return weigher.weigh(Side([text], weigher.population.word_list), known, aside)

        return self._against_others(name, weigh, progress), []

    def _among(self, writers: CaseWriters, aside: Aspect) -> tuple[Rolling, list[str]]:
        """Each candidate against the others."""
        ranker, names = writers.ranker(aside), list(writers.known)
        listed = writers.weigher.population.word_list
        spelt, lexicon = (listed.spelt, listed.lexicon) if listed else (str, None)
        scores = ranker.follow([reduced(spelt(text), aside, lexicon) for text in self.texts])
        # Scores sum to 0, so they span one dimension fewer than there are candidates.
        axes = np.linalg.eigh(np.eye(len(names)) - 1 / len(names))[1][:, 1:]
        stretches = find_stretches(scores @ axes, Hands(USUAL_RISE * axes, _NOISE, _DRIFT))
        wholes = (Side([text], listed) for text in self._texts(stretches))
        rankings = [ranker.rank(writers.weigher.compare(whole, aside)) for whole in wholes]
        segments = [
            Segment(*self._span(each), names[each.hand], None, _lead(ranking, each.hand))
            for each, ranking in zip(stretches, rankings, strict=True)
        ]
        rows = [
            Window(start, stop, _likeness(max(row)), None, dict(zip(names, row, strict=True)))
            for start, stop, row in zip(
                self._edges, self._edges[1:], scores.round(4).tolist(), strict=False
            )
        ]
        untested = bool(stretches[1:]) and not rankings[0].validation
        return self._rolling(rows, stretches, segments), [_SINGLE_WORKS] * untested

    def _against_others(
        self, name: str, weigh: Callable[[str], Ratio | None], progress: Progress
    ) -> Rolling | None:
        """One candidate against writers at large."""
        texts = followed(self.texts, "Looking for a change of hand", progress)
        if len(ratios := list(filter(None, map(weigh, texts)))) < len(self.texts):
            return None
        weighed = [evidence_of(name, ratio) for ratio in ratios]
        windows = [
            Window(start, stop, each.score, each.log10_lr, {name: each.log10_lr or 0.0})
            for start, stop, each in zip(self._edges, self._edges[1:], weighed, strict=False)
        ]
        stretches = _stretches(np.array([ratio.log10 for ratio in ratios]))
        wholes = (evidence_of(name, weigh(text)).log10_lr for text in self._texts(stretches))
        segments = [
            Segment(*self._span(each), None if each.hand else name, whole, None)
            for each, whole in zip(stretches, wholes, strict=True)
        ]
        return self._rolling(windows, stretches, segments)

    def _texts(self, stretches: Sequence[Stretch]) -> list[str]:
        return [" ".join(self.texts[each.start : each.stop]) for each in stretches]

    def _span(self, stretch: Stretch) -> tuple[int, int]:
        return self._edges[stretch.start], self._edges[stretch.stop]

    def _rolling(
        self, windows: Sequence[Window], stretches: Sequence[Stretch], segments: Sequence[Segment]
    ) -> Rolling:
        """A change can lie inside a window, so its range takes in half of one on either side."""
        from whosehand.casework.divisions import Divisions  # its patterns are slow to compile

        middles = [(window.start + window.stop) // 2 for window in windows]
        ranges = [(middles[each.begins[0] - 1], middles[each.begins[1]]) for each in stretches[1:]]
        points, located = [each.start for each in segments[1:]], []
        if points and (divisions := Divisions(self._exhibits, self._originals)):
            located = [divisions.locate(at, *ends) for at, ends in zip(points, ranges, strict=True)]
        return Rolling(self.size, windows, points, ranges, segments, located)


def _stretches(ratios: Floats) -> list[Stretch]:
    """Hand 0 is the candidate, and hand 1 anyone else.

    Ratios are large in blogs and small in novels, but in units of their own noise they are alike.
    """
    noise = max(float(np.diff(ratios).std()) / 2**0.5, _LEAST_NOISE)
    merged: list[Stretch] = []
    for each in find_stretches(ratios[:, None] / noise, Hands(np.array([[1.0], [-1.0]]), 1, 1)):
        # A step from strong support to weak support still favours the same writer, so it is no
        # change.
        mean = ratios[each.start : each.stop].mean()
        hand = int(mean < 0) if abs(mean) >= WEAK else each.hand
        if merged and merged[-1].hand == hand:
            merged[-1] = merged[-1]._replace(stop=each.stop)
        else:
            merged.append(each._replace(hand=hand))
    return merged


def _likeness(score: float) -> float:
    """A score on the scale from 0 to 1, where 0.5 favours nobody."""
    return round(float(np.clip((1 + score) / 2, 0, 1)), 4)


def _lead(ranking: Ranking, hand: int) -> float | None:
    if ranking.validation is None:
        return None
    behind = (ranking.odds.max() - ranking.odds).clip(max=ranking.validation.bound)
    return round(float(np.delete(behind, hand).min() - behind[hand]), 4)
