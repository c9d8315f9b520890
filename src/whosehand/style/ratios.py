"""The likelihood ratio of a case, from a background, a reference, or both."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from whosehand.calibration.reference import ReferenceCalibration, formula
from whosehand.corpus.draws import feasible, rounded_length, two_or_more
from whosehand.corpus.passages import Lengths, Work, joined
from whosehand.corpus.subjects import subject_likeness
from whosehand.corpus.templates import Templates
from whosehand.features.arrays import Floats, Integers
from whosehand.style.background import (
    LONGEST_KNOWN,
    LONGEST_QUESTIONED,
    SHORTEST,
    UNLEARNT,
    Background,
)
from whosehand.style.likeness import Profiles, Space
from whosehand.style.model import compare
from whosehand.style.reference import READINGS, folds_of
from whosehand.style.reference_trials import try_out
from whosehand.style.sides import Side
from whosehand.style.weight import DOUBTFUL, Tested, Weight

FEWEST_AUTHORS = 4  # for a model of the reference; fewer only check a background
MOST_AUTHORS = 24

_LONGEST_TRIALS = Lengths(1024, 1625, 4)
_FAR = 2.0  # from the nearest genre of a background, in its reaches


class _Design(NamedTuple):
    calibration: ReferenceCalibration
    tested: Tested
    bounds: tuple[float, float]
    novel: float


class RatioModel:
    def __init__(
        self, background: Background | None, reference: Mapping[str, Sequence[Work]]
    ) -> None:
        """A candidate who is also in the reference is weighed in the folds that leave them out."""
        # Authors who can show how a hand varies between works come first.
        self.names = sorted(reference, key=lambda name: len(reference[name]) < 2)[:MOST_AUTHORS]
        self.background, self._authors = background, [reference[name] for name in self.names]
        self.folds, self._designs = [], dict[Lengths, _Design | None]()
        if len(self.names) > 1:
            self._nearest = subject_likeness(self._authors).argmax(axis=1)
        if len(self.names) >= FEWEST_AUTHORS:
            self.folds = folds_of(
                self._authors, self._nearest, background.space if background else None
            )

    def against(self, known: Mapping[str, Sequence[Work]]) -> "Candidates":
        return Candidates(self, known)

    def design(self, wanted: Lengths) -> _Design | None:
        """The reference's trials, as near to these lengths as its works allow."""
        if wanted not in self._designs:
            self._designs[wanted] = self._design(wanted) if len(self.names) > 1 else None
        return self._designs[wanted]

    def _design(self, wanted: Lengths) -> _Design | None:
        if not (self.folds or self.background):
            return None
        several = np.array([len(works) > 1 for works in self._authors])
        fewest = min(FEWEST_AUTHORS, len(several))
        across_works = bool(several.sum() >= fewest)
        alike, authors = several | (not across_works), list(map(two_or_more, self._authors))
        able = [works for works, gives in zip(authors, alike, strict=True) if gives]
        if (lengths := feasible(able, wanted, max(fewest, len(able) // 2))) is None:
            return None
        trials, readings, novelty = try_out(
            authors, alike, self._nearest, lengths, self.folds, self.background
        )
        if trials.same.all() or not trials.same.any():
            return None
        weights = formula().with_background if self.background else formula().alone
        calibration = ReferenceCalibration(
            trials, readings, lengths[:2], weights if self.folds else None, across_works
        )
        tested = Tested(calibration.trials, lengths, None, across_works)
        return _Design(
            calibration,
            tested,
            tested.trials.bounds(),
            max(1.2, 1.5 * float(np.quantile(novelty, 0.95))),
        )


class Candidates:
    """Known texts, placed once, against which any questioned text is weighed by itself."""

    def __init__(self, model: RatioModel, known: Mapping[str, Sequence[Work]]) -> None:
        self._model, self._known = model, known
        texts = list(map(joined, known.values()))
        self._side, self._templates = Side.known(texts), list(map(Templates, texts))
        self._profiles: dict[int, Profiles] = {}
        self._alone: Candidates | None = None

    def weigh(self, text: str, like: Lengths | None = None) -> list[Weight]:
        """One for each candidate. `like` are the lengths of the trials, if not the texts' own."""
        weights = zip(self._weigh(text, like), self._templates, strict=False)
        return [
            replace(each, ratio=each.ratio * templates.kept(text))
            if each.ratio and each.ratio > 0
            else each
            for each, templates in weights
        ]

    def _weigh(self, text: str, like: Lengths | None) -> list[Weight]:
        model, side = self._model, Side.questioned([text])
        spaces = {id(fold.space): fold.space for fold in model.folds}
        if not spaces and model.background:
            spaces = {id(model.background.space): model.background.space}
        if not spaces:
            return []
        sides = {key: (side.profiles(space), self._held(space)) for key, space in spaces.items()}
        products = {key: compare(asked.wholes, held.wholes) for key, (asked, held) in sides.items()}
        asked, held = sides[first := next(iter(sides))]
        words = np.array([(asked.words.mean(), own) for own in self._mean(held.words * 1.0)])
        words = words.clip(SHORTEST, [LONGEST_QUESTIONED, LONGEST_KNOWN]).astype(int)
        firsts = (
            self._by_background(asked, held, products[first], words) if model.background else []
        )
        design = model.design(like or self.lengths(words[0, 0]))
        if design is None and firsts:
            return self._without_reference(text) if model.folds else firsts
        readings = self._by_folds(sides, products)
        if design is None:
            return [Weight(float(row[0])) for row in readings]
        firsts = firsts or [Weight(float(row[0]), 0.0) for row in readings]
        found = [self._checked(design, *each) for each in zip(firsts, readings, words, strict=True)]
        if model.background and any(each.unlike_reference for each in found):
            alone = (replace(each, unlike_reference=True) for each in self._without_reference(text))
            return [b if a.unlike_reference else a for a, b in zip(found, alone, strict=True)]
        return found

    def lengths(self, questioned: int) -> Lengths:
        """Those of trials like the case, for the candidate of whom least is known."""
        sizes = min((np.array([w.words for w in own]) for own in self._known.values()), key=sum)
        known = int(np.clip(sizes.sum(), SHORTEST, _LONGEST_TRIALS.known))
        # One long text and two notes are more like one text than three.
        texts = round(known * sizes.sum() / (sizes**2).sum())
        asked = rounded_length(np.clip(questioned, SHORTEST, _LONGEST_TRIALS.questioned))
        return Lengths(
            asked, rounded_length(known), min(max(texts, 1), _LONGEST_TRIALS.known_texts)
        )

    def _by_background(
        self, asked: Profiles, held: Profiles, products: Floats, words: Integers
    ) -> list[Weight]:
        background = self._model.background
        assert background
        reading = background.read(asked, held, products)
        likeness, ratios, distance, kept = (
            self._mean(array.mean(axis=0))
            for array in (reading.likeness, reading.ratios, reading.distance, reading.kept)
        )
        novelty = np.maximum(asked.novelty.mean(), self._mean(held.novelty))
        genres = reading.genre[0, self._side.sizes.cumsum() - 1]
        weights = []
        for at, genre in enumerate(genres.tolist()):
            trials, lengths = background.trials_like(genre, words[at])
            name = "" if genre == UNLEARNT else background.sources[genre].genre
            tested = Tested(trials, Lengths(*lengths, 1), name) if len(trials.kinds) else None
            weights.append(
                Weight(
                    float(likeness[at]),
                    float(ratios[at].mean()),
                    ratios[at],
                    trials.bounds() if tested else (-DOUBTFUL, DOUBTFUL),
                    tested,
                    novel=bool(novelty[at] > background.novel),
                    far=bool(distance[at] > _FAR),
                    other_register=bool(kept[at] < 0.5),
                )
            )
        return weights

    def _by_folds(
        self, sides: Mapping[int, tuple[Profiles, Profiles]], products: Mapping[int, Floats]
    ) -> Floats:
        """Candidates by the folds' readings, and lastly the texts' novelty."""
        model, sums = self._model, np.zeros((len(self._known), READINGS + 1))
        times = np.zeros((len(sums), 1))
        for fold in model.folds:
            asked, held = sides[id(fold.space)]
            readings = fold.read(asked, held, products[id(fold.space)]).mean(axis=0)
            novelty = np.maximum(asked.novelty.mean(), held.novelty)
            met = {name for name, out in zip(model.names, fold.left_out, strict=True) if not out}
            strangers = np.array([[name not in met] for name in self._known])
            sums += strangers * self._mean(np.column_stack([readings, novelty]))
            times += strangers
        return np.asarray(sums / times.clip(min=1))

    def _checked(self, design: _Design, first: Weight, row: Floats, words: Integers) -> Weight:
        """Where there are folds, the reference's trials take the place of the background's."""
        calibration, readings, lengths = design.calibration, row[:READINGS], (words[0], words[1])
        ratio, others = calibration(readings, first.others, lengths)
        if not self._model.folds:
            return replace(first, ratio=ratio, others=others)
        own, unlike = design.bounds, bool(row[READINGS] > design.novel)
        return Weight(
            first.likeness,
            ratio,
            others,
            (min(own[0], first.supported[0]), max(own[1], first.supported[1])),
            design.tested,
            calibration.inputs(readings[None], first.others.mean(keepdims=True), lengths)[0],
            novel=unlike,
            unlike_reference=unlike,
            other_register=first.other_register or calibration.kept(readings[None])[0] < 0.5,
        )

    def _without_reference(self, text: str) -> list[Weight]:
        self._alone = self._alone or RatioModel(self._model.background, {}).against(self._known)
        return self._alone._weigh(text, None)

    def _held(self, space: Space) -> Profiles:
        if id(space) not in self._profiles:
            self._profiles[id(space)] = self._side.profiles(space)
        return self._profiles[id(space)]

    def _mean(self, values: Floats) -> Floats:
        return self._side.means(values)
