"""Follows the likeness along a text, window by window, and divides the text into segments."""

from collections.abc import Callable, Mapping, Sequence
from math import ceil

import numpy as np

from whosehand.casework.cleaning.questions import Question
from whosehand.casework.contest import Contest, ContestResult
from whosehand.casework.evidence import evidence_of
from whosehand.casework.findings import WEAK, Rolling, Segment, Window
from whosehand.casework.positions import starting_words
from whosehand.casework.ranking import Ranker, Ranking, likeness
from whosehand.casework.request import SMALLEST_WINDOW
from whosehand.casework.scale import USUAL_RISE, leads
from whosehand.casework.segments import Hands, Stretch, find_stretches
from whosehand.corpus.cuts import cut, passage_spans
from whosehand.corpus.forms import Aspect
from whosehand.corpus.passages import Work
from whosehand.features.arrays import Floats
from whosehand.style.sides import Side
from whosehand.style.weighing import Weight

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
        self._exhibits = [part.exhibit for part in parts]
        self._originals = [originals[each.digest] for each in self._exhibits]
        self._edges = [0, *starting_words(self.texts, "\n".join(self._originals))[1:]]

    def among(self, ranker: Ranker, contest: Contest, aside: Aspect) -> Rolling:
        """Each candidate against the others, in the form that all can show."""
        windows = contest.reduced([Work("", "", text) for text in self.texts], aside)
        scores, names = ranker.follow([each.text for each in windows]), ranker.candidates
        # Scores sum to 0, so they span one dimension fewer than there are candidates.
        axes = np.linalg.eigh(np.eye(len(names)) - 1 / len(names))[1][:, 1:]
        hands = Hands(USUAL_RISE * axes, _NOISE, _DRIFT)
        stretches = find_stretches(scores @ axes, hands)
        rankings = ranker.rank([contest.reduced([w], aside) for w in self._works(stretches)])
        segments = [
            Segment(*self._span(each), names[each.hand], None, _lead(ranking, each.hand))
            for each, ranking in zip(stretches, rankings, strict=True)
        ]
        rows = [
            Window(start, stop, likeness(max(row)), None, dict(zip(names, row, strict=True)))
            for start, stop, row in zip(
                self._edges, self._edges[1:], scores.round(4).tolist(), strict=False
            )
        ]
        return self._rolling(rows, stretches, segments)

    def against_others(self, name: str, weigh: Callable[[str], Weight]) -> Rolling:
        """One candidate against writers at large."""
        weights = list(map(weigh, self.texts))
        weighed = [evidence_of(name, weight) for weight in weights]
        windows = [
            Window(start, stop, each.score, each.log10_lr, {name: each.log10_lr or 0.0})
            for start, stop, each in zip(self._edges, self._edges[1:], weighed, strict=False)
        ]
        stretches = _stretches(np.array([weight.ratio for weight in weights]))
        wholes = (weigh(work.text) for work in self._works(stretches))
        segments = [
            Segment(
                *self._span(each),
                None if each.hand else name,
                evidence_of(name, whole).log10_lr,
                None,
            )
            for each, whole in zip(stretches, wholes, strict=True)
        ]
        return self._rolling(windows, stretches, segments)

    def _works(self, stretches: Sequence[Stretch]) -> list[Work]:
        return [Work("", "", " ".join(self.texts[each.start : each.stop])) for each in stretches]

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
        # A step from strong support to weak support is no change of sides.
        mean = ratios[each.start : each.stop].mean()
        hand = int(mean < 0) if abs(mean) >= WEAK else each.hand
        if merged and merged[-1].hand == hand:
            merged[-1] = merged[-1]._replace(stop=each.stop)
        else:
            merged.append(each._replace(hand=hand))
    return merged


def rolled(
    windows: Windows, name: str, contest: Contest, result: ContestResult
) -> tuple[Rolling | None, list[str]]:
    """The windows and segments of the text of this `name`, and any warning."""
    if len(windows.texts) < _FEWEST_WINDOWS:
        return None, [f"{name} is too short to follow in windows of {windows.size} words."]
    if ranker := contest.ranker(result.aside):
        rolling = windows.among(ranker, contest, result.aside)
        untested = rolling.joints and not result.rounds[result.aside].validation
        return rolling, [_SINGLE_WORKS] * bool(untested)
    if not contest.weighers:
        return None, []
    ((author, weigher),) = contest.weighers.items()

    def weigh(text: str) -> Weight:
        window = Side.questioned(text, contest.populations.word_list)
        return weigher.weigh(window, contest.sides[author], result.aside)

    return windows.against_others(author, weigh), []


def _lead(ranking: Ranking, hand: int) -> float | None:
    if ranking.validation is None:
        return None
    behind = leads(ranking.slope * ranking.scores).clip(max=ranking.validation.bound)
    return round(float(np.delete(behind, hand).min() - behind[hand]), 4)
