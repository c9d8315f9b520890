"""The one method by which a questioned text is weighed against a candidate's, in five steps.

1. Set aside what either side's form cannot show, such as capitals.
2. Count every feature of every writer's texts, in short pieces.
3. Compare the two sides against the language at large. This ratio needs no other writer.
4. Take away what the other writers account for, and set the likeness of what is left beside those
   writers' own trials at the same lengths.
5. Turn these scores into the likelihood ratio, by one logistic regression.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from whosehand.calibration.logistic import sigmoid
from whosehand.calibration.model import Alone, Calibration, shipped
from whosehand.calibration.network import PairScores
from whosehand.calibration.regression import MEMBERS, Inputs
from whosehand.calibration.trials import Tested
from whosehand.calibration.verdicts import DECISIVE, DOUBTFUL, Reason
from whosehand.corpus.forms import NOTHING, Aspect
from whosehand.features.arrays import Floats
from whosehand.features.vocabulary import Vocabulary
from whosehand.style import pair
from whosehand.style.own_trials import OwnTrials, Questioned, questioned_texts, step
from whosehand.style.panel import Panel, Texts
from whosehand.style.population import Population
from whosehand.style.sides import Pieces, Side

MOST_WRITERS = 50  # in one panel
FEWEST_ALONE = 3  # other writers, where there is neither a word list nor a background
FEWEST_ON_TRIAL = 8  # other writers that a case needs before their trials are reported


class Standing(NamedTuple):
    """How far each shortlisted writer stands out from the crowd, and the size of that crowd."""

    of_writers: Mapping[Side, float]
    crowd: int


class Ratio(NamedTuple):
    """How one questioned text bears on one candidate. `log10` is not yet bounded.

    `likeness` is a bare cosine. `fitted` says whether the other writers are of the texts' kind.
    """

    likeness: float
    log10: float
    spread: float
    fitted: bool
    doubts: Collection[Reason]
    aside: Aspect
    tested: Tested


class Weigher:
    """All the writers of a case. Any of them can be the candidate, and the rest are the others."""

    def __init__(
        self,
        population: Population,
        writers: Sequence[Side],
        standing: Standing | None = None,
        calibration: Calibration | None = None,
    ) -> None:
        self.population, self.standing = population, standing
        self.writers = sorted(writers, key=lambda side: side.digest)
        self.calibration = calibration or shipped()
        self.kept = population.kept([side.works for side in self.writers])
        self._counted: dict[Aspect, Counted] = {}
        self._latest: dict[Aspect, dict[Side, Comparison]] = {}

    def weigh(self, questioned: Side, candidate: Side, aside: Aspect = NOTHING) -> Ratio | None:
        """None if there is no word list or background, and there are too few other writers.

        `aside` is set aside in addition to what the two sides cannot show.
        """
        return self.weigh_each(questioned, [candidate], aside).get(candidate)

    def weigh_each(
        self, questioned: Side, candidates: Iterable[Side], aside: Aspect = NOTHING
    ) -> dict[Side, Ratio]:
        """Candidates of one form and length share their trials, and are weighed at once."""
        alike, ratios = defaultdict(list), dict[Side, Ratio]()
        for side in candidates:
            form = aside | questioned.lacking | side.lacking  # step 1
            alike[form, step(side.words)].append(side)
        for (form, _), sides in alike.items():
            comparison = self.compare(questioned, form)  # steps 2 and 3
            alone = comparison.alone_of(*sides)
            if alone or len(comparison.counted.sides) > FEWEST_ALONE:
                inputs = comparison.inputs(*sides)  # step 4
                figures, fits = self.calibration(alone, inputs)  # step 5
                ratios.update(zip(sides, comparison.ratios(sides, figures, fits), strict=True))
        return ratios

    def counted(self, aside: Aspect) -> "Counted":
        """The writers' texts, counted without these aspects.

        A writer whose texts cannot show some further aspect is left out.
        """
        if aside not in self._counted:
            able = [side for side in self.writers if side.lacking in aside]
            self._counted[aside] = Counted(able, aside, self.kept, self.population)
        return self._counted[aside]

    def compare(self, questioned: Side, aside: Aspect) -> "Comparison":
        """Steps 2 and 3. The latest comparisons are cached, since every candidate needs them."""
        if questioned not in self._latest.get(aside, ()):
            self.compare_each([questioned], aside)
        return self._latest[aside][questioned]

    def compare_each(self, texts: Sequence[Side], aside: Aspect) -> None:
        """Compare several texts before they are weighed. It is quicker, with the same figures."""
        counted = self.counted(aside)
        self._latest[aside] = {
            side: Comparison(side, counted, self.calibration, self.standing, pairs, placed)
            for side, pairs, placed in zip(
                texts, counted.pairs(texts), counted.placed(texts), strict=True
            )
        }

    def forget(self) -> None:
        self._counted, self._latest = {}, {}


class Counted:
    """The writers' texts with the same aspects set aside, and the trials among them.

    The trials run once for each pair of a questioned and a known length.
    """

    def __init__(
        self, sides: Sequence[Side], aside: Aspect, kept: Vocabulary, population: Population
    ) -> None:
        self.sides, self.aside, self.kept, self.population = sides, aside, kept, population
        self.panel = Panel(sides, aside, kept) if sides[1:] else None
        self._questioned: dict[int, Questioned] = {}
        self._trials: dict[tuple[int, int], OwnTrials] = {}
        self._ratios: dict[OwnTrials, Floats] = {}

    def pieces(self, side: Side) -> Pieces:
        if not self.panel:
            return side.pieces(self.aside, self.kept, np.inf)
        return side.pieces(self.aside, self.kept, self.panel.size, 1 + (side in self.sides))

    def profile(self, side: Side) -> pair.Profile:
        return pair.profile(side, self.pieces(side), self.population, self.aside)

    @cached_property
    def known(self) -> pair.Known:
        return pair.Known(list(map(self.profile, self.sides)), self.population, self.aside)

    def pairs(self, texts: Sequence[Side]) -> Sequence[PairScores | None]:
        """Each text's scores against every writer.

        All the profiles are made first, so that each stage's tables stay in the processor's cache.
        """
        if not self.population:
            return [None] * len(texts)
        profiles = list(map(self.profile, texts))
        return list(map(self.known.scores, profiles))

    def placed(self, texts: Sequence[Side]) -> Sequence[Texts | None]:
        if not self.panel:
            return [None] * len(texts)
        pieces = list(map(self.pieces, texts))
        halves = np.concatenate([2 * at + own.halves for at, own in enumerate(pieces)])
        placed = self.panel.place([own.table for own in pieces], halves)
        return list(map(placed.where, np.arange(len(texts))[:, None]))

    def questioned(self, words: int) -> Questioned:
        assert self.panel
        if (length := step(words)) not in self._questioned:
            self._questioned[length] = questioned_texts(self.panel, length)
        return self._questioned[length]

    def trials(self, questioned: int, known: int) -> OwnTrials:
        assert self.panel
        if (key := (step(questioned), step(known))) not in self._trials:
            self._trials[key] = OwnTrials(self.panel, self.questioned(questioned), key[1])
        return self._trials[key]

    def trial_ratios(self, trials: OwnTrials, calibration: Calibration) -> Floats:
        """Each trial's log10 ratio, judged by the trials that involve neither of its writers."""
        if trials not in self._ratios:
            shares = 1 - np.eye(len(self.sides))[trials.writers].max(axis=0)
            own = trials.beside(trials.products, trials.words, shares)
            facts, none = (len(self.sides) - 1, trials.across_works, bool(self.aside)), 0 * own[0]
            inputs = Inputs.of(own, *facts, none[:2], none[:3])
            self._ratios[trials] = calibration.unlisted(inputs)[0].mean(axis=0)
        return self._ratios[trials]

    @cached_property
    def resamples(self) -> Floats:
        """Resamples by writers: their weights. The first row is even, and the rest are random."""
        shares = np.random.default_rng(0).exponential(size=(1 + MEMBERS, len(self.sides)))
        shares[0] = 1
        return shares


@dataclass(eq=False)
class Comparison:
    """One questioned text beside every writer who can show the same form.

    `pairs` is None without a word list or a background. `placed` is None with only one writer.
    """

    questioned: Side
    counted: Counted
    calibration: Calibration
    standing: Standing | None
    pairs: PairScores | None
    placed: Texts | None

    @cached_property
    def alone(self) -> Alone | None:
        """For each writer as the candidate, the figures that need no other writer (step 3)."""
        return self.pairs and self.calibration.networks(self.pairs, bool(self.counted.aside))

    def alone_of(self, *candidates: Side) -> Alone | None:
        places = list(map(self.counted.sides.index, candidates))
        return self.alone and Alone._make(each[..., places] for each in self.alone)

    def products(self, candidate: Side) -> Floats:
        """The nine products between what is left of the two sides in step 4."""
        assert self.counted.panel and self.placed
        known = self.counted.panel.whole(self.counted.sides.index(candidate))
        return np.asarray(known.products(self.placed)[:, 0, 0])

    def likeness(self, candidate: Side) -> float:
        at = self.counted.sides.index(candidate)
        products = self.pairs.products[at].sum(axis=1) if self.pairs else self.products(candidate)
        return float(products[0] / np.sqrt(max(products[2] * products[5], 1e-12)))

    def inputs(self, *candidates: Side, products: Floats | None = None) -> Inputs | None:
        """A row for each candidate and each resample of the writers. None if there is no other.

        The candidates' lengths must round to the same `step`. `products` is candidates by nine, and
        if given it is used instead of the real products.
        """
        if not self.counted.panel:
            return None
        counted, resamples = self.counted, self.counted.resamples

        def by_row(by_candidate: ArrayLike) -> Floats:
            return np.repeat(by_candidate, len(resamples), axis=0)

        shares = np.tile(resamples, (len(candidates), 1))
        words = by_row([(self.questioned.words, side.words) for side in candidates])
        products = by_row([*map(self.products, candidates)] if products is None else products)
        own = counted.trials(*words[0]).beside(products.T, words.T, shares)
        others = shares * by_row([[s is not each for s in counted.sides] for each in candidates])
        others /= others.sum(axis=1, keepdims=True)
        of_others, in_crowd = np.zeros((2, len(shares))), np.zeros((3, len(shares)))
        if self.alone:
            of_kind = sigmoid(np.log(10) * self.alone.same_kind)
            of_others = np.array([self.alone.ratios.mean(axis=0), of_kind]) @ others.T
        if self.standing:
            standings, crowd = self.standing
            in_crowd[0] = by_row([standings.get(side, 0) for side in candidates])
            in_crowd[1] = others @ [standings.get(side, 0) for side in counted.sides]
            in_crowd[2] = np.log(crowd)
        across_works = by_row([side.across_works for side in candidates]) > 0
        facts = len(counted.sides) - 1, across_works, bool(counted.aside)
        return Inputs.of(own, *facts, of_others, in_crowd)

    def ratios(self, candidates: Sequence[Side], figures: Floats, fits: Floats) -> Iterator[Ratio]:
        """The calibration's figures for each candidate, with what casts doubt on them."""
        counted, alone, spreads = self.counted, self.alone_of(*candidates), figures[:, 1:].std(1)
        language, in_crowd = counted.population.language, bool(self.standing)
        for at, side in enumerate(candidates):
            fitted, words = bool(fits[at] >= 0.5), (self.questioned.words, side.words)
            doubts = {
                Reason.UNFAMILIAR: not fitted and (alone is None or alone.strangeness[at] > 1),
                Reason.OTHER_GENRE: alone is not None
                and self._may_be_other_genre(alone.same_kind[at], figures[at, 0], fitted),
            }
            yield Ratio(
                self.likeness(side),
                float(figures[at, 0]),
                float(spreads[at]),
                fitted,
                [reason for reason, holds in doubts.items() if holds],
                counted.aside,
                self.calibration.tested(language, fitted, words, in_crowd),
            )

    def _may_be_other_genre(self, same_kind: float, ratio: float, fitted: bool) -> bool:
        """The less is known of how such texts vary, the less it takes to suspect two genres.

        A word list knows nothing of that, so with it alone any clear unlikeness is suspect.
        """
        if fitted:
            return same_kind <= -DECISIVE
        return same_kind <= 0 or (ratio < -DOUBTFUL and not self.counted.population.background)
