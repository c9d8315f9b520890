"""Weighs a text against each of several candidates, and the candidates against each other.

Two candidates are compared only in what both can show. So there is a round for each form that the
texts come in, among the candidates who can take part in it.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial, reduce
from itertools import product
from operator import or_
from typing import NamedTuple

import numpy as np

from whosehand.calibration import pooling
from whosehand.calibration.logistic import sigmoid
from whosehand.calibration.verdicts import DOUBTFUL, Reason
from whosehand.casework.rank_records import RankValidation
from whosehand.casework.ranking import Ranker, Ranking
from whosehand.casework.scale import USUAL_RISE, leads
from whosehand.corpus.cuts import passages
from whosehand.corpus.forms import Aspect, reduced
from whosehand.corpus.passages import Work, joined
from whosehand.style.populations import FEWEST_ALONE, Populations
from whosehand.style.sides import Side
from whosehand.style.weighing import Weigher, Weight

# Candidates lend their texts as each other's reference in folds. Two will do among many.
_FOLDS, _MANY = 5, 16
_SAMPLE = 1000  # words
_SCORE_SCALE = 4  # log odds


class Entrant(NamedTuple):
    """A candidate in one round. `odds` is their log odds among the candidates, around 0."""

    odds: float
    weight: Weight | None


class Round(NamedTuple):
    """`ordered` says whether anything bears out the differences between the entries' odds."""

    entries: Mapping[str, Entrant]
    ordered: bool
    validation: RankValidation | None


class ContestResult(NamedTuple):
    """`own` has what is set aside between the questioned text and each candidate."""

    own: Mapping[str, Aspect]
    rounds: Mapping[Aspect, Round]

    @property
    def aside(self) -> Aspect:
        """What not all of the texts can show."""
        return reduce(or_, self.own.values())

    @property
    def order(self) -> list[str]:
        """The candidates, best first."""
        entries = {name: self.entry(name) for name in self.own}
        figures = {
            name: weight.ratio if weight else odds for name, (odds, weight) in entries.items()
        }
        return sorted(figures, key=figures.__getitem__, reverse=True)

    def entry(self, name: str) -> Entrant:
        return self.rounds[self.own[name]].entries[name]

    def score(self, name: str) -> float:
        """From 0 to 1, where 0.5 favours nobody."""
        return round(float(sigmoid(np.array(self.entry(name).odds / _SCORE_SCALE))), 4)

    def lead(self, first: str, other: str) -> float | None:
        """The log10 ratio of one candidate to another, in the form that both can show."""
        entries, ordered, _ = self.rounds[self.own[first] | self.own[other]]
        (odds, weight), (rival_odds, rival) = entries[first], entries[other]
        lead = float(leads(np.array([odds, rival_odds]))[1])
        if weight and rival and Reason.OTHER_GENRE in {*rival.doubts} - {*weight.doubts}:
            # Sharing the text's genre is no evidence, so only the first's own ratio counts.
            lead = min(lead, max(weight.ratio + DOUBTFUL, 0))
        return round(lead, 4) if ordered else None


class Contest:
    """In a class, or where nothing else is like their texts, the candidates serve each other."""

    ranks = True

    def __init__(
        self,
        populations: Populations,
        known: Mapping[str, Sequence[Work]],
        sides: Mapping[str, Side],
        is_class: bool = False,
    ) -> None:
        self.populations, self.known, self.sides = populations, known, sides
        self._is_class = is_class and len(known) >= FEWEST_ALONE
        self._rankers: dict[Aspect, Ranker] = {}
        self.weighers: dict[str, Weigher] = {}
        names = list(known)
        if populations:
            self.weighers = dict.fromkeys(names, Weigher(populations, list(sides.values())))
        may_lend = names[1:] and len(names) + len(populations.brought) >= FEWEST_ALONE
        if may_lend and (self._is_class or not populations or is_lost(self.weighers[names[0]])):
            folds = min(_FOLDS, len(names)) if len(names) < _MANY else 2
            for fold in (names[start::folds] for start in range(folds)):
                others = [[work.text for work in known[name]] for name in names if name not in fold]
                weigher = Weigher(populations.lent(others), [sides[name] for name in fold])
                self.weighers |= dict.fromkeys(fold, weigher)

    def results(self, questioned: Sequence[Sequence[Work]]) -> Iterator[ContestResult]:
        """One for each group of works by one hand. None depends on another."""
        sides = [Side.questioned(joined(works), self.populations.word_list) for works in questioned]
        owns = [
            {name: side.lacking | k.lacking for name, k in self.sides.items()} for side in sides
        ]
        asides = [
            {one | other for one, other in product({*own.values()}, repeat=2)} for own in owns
        ]
        rankings: dict[tuple[int, Aspect], Ranking] = {}
        for aside in set().union(*asides):
            places = [at for at, own in enumerate(asides) if aside in own]
            if self.ranks and (ranker := self.ranker(aside)):
                found = ranker.rank(
                    [self.reduced(questioned[at], aside, sides[at]) for at in places]
                )
                rankings |= {(at, aside): each for at, each in zip(places, found, strict=True)}
        for at, own in enumerate(owns):
            side = sides.pop(0)  # and so its counts are let go
            rounds = {a: self.round(side, a, rankings.get((at, a))) for a in asides[at]}
            yield ContestResult(own, rounds)

    def ranker(self, aside: Aspect) -> Ranker | None:
        """Among the candidates whose texts show all but these aspects, if they are several."""
        if aside not in self._rankers and (names := self._able(aside))[1:]:
            known = {
                name: self.reduced(self.known[name], aside, self.sides[name]) for name in names
            }
            self._rankers[aside] = Ranker(known)
        return self._rankers.get(aside)

    def reduced(
        self, works: Sequence[Work], aside: Aspect, side: Side | None = None
    ) -> Sequence[Work]:
        """The works' `side` may have reduced them already."""
        if not aside:
            return works
        listed = self.populations.word_list
        texts = (listed.spelt(work.text) if listed else work.text for work in works)
        plain = (
            side.reduced if side else partial(reduced, lexicon=listed.lexicon if listed else None)
        )
        return [
            Work(work.author, work.name, plain(text, aside) or text)
            for work, text in zip(works, texts, strict=True)
        ]

    def round(self, questioned: Side, aside: Aspect, ranking: Ranking | None) -> Round:
        names = self._able(aside)
        weights = self._weights(questioned, names, aside)
        if ranking is None:
            return Round({names[0]: Entrant(0.0, next(iter(weights), None))}, False, None)
        if not weights:
            odds = ranking.scores * (ranking.slope or _SCORE_SCALE / USUAL_RISE / 2)
            entries = {n: Entrant(float(each), None) for n, each in zip(names, odds, strict=True)}
            return Round(entries, bool(ranking.slope), ranking.validation)
        fitted = pooling.shipped(pooling.CLASS if self._is_class else pooling.DISPUTE)
        found = standings(weights, ranking)
        odds, ratios = fitted(found)
        words = questioned.words, int(found.words)
        crowd = len(names) >= pooling.A_CROWD
        tested = fitted.record.like(self.populations.language, crowd, words)
        entries = {
            name: Entrant(
                float(own - odds.mean()), weight._replace(ratio=float(ratio), tested=tested)
            )
            for name, own, weight, ratio in zip(names, odds, weights, ratios, strict=True)
        }
        return Round(entries, True, ranking.validation)

    def _weights(self, questioned: Side, names: Sequence[str], aside: Aspect) -> list[Weight]:
        """Candidates who share a weigher are weighed together."""
        found: dict[str, Weight] = {}
        for weigher in dict.fromkeys(self.weighers.values()):
            if own := [name for name in names if self.weighers[name] is weigher]:
                weights = weigher.weigh_each(questioned, [self.sides[name] for name in own], aside)
                found |= zip(own, weights, strict=True)
        return [found[name] for name in names] if found else []

    def _able(self, aside: Aspect) -> list[str]:
        return [name for name, side in self.sides.items() if side.lacking in aside]


def is_lost(weigher: Weigher) -> bool:
    """Whether the population knows nothing like one of the first few candidates' texts."""
    listed, (first, *others) = weigher.populations.word_list, weigher.known[:4]
    sides = (Side.questioned(passages(side.text, _SAMPLE, 1)[0], listed) for side in others)
    return any(Reason.UNFAMILIAR in weigher.weigh(side, first).doubts for side in sides)


def standings(weights: Sequence[Weight], ranking: Ranking) -> pooling.Standings:
    """Where no candidate writes in the text's genre, they are all on a par."""
    comparable = np.array([Reason.OTHER_GENRE not in weight.doubts for weight in weights])
    return pooling.Standings(
        np.array([weight.ratio for weight in weights]),
        ranking.scores,
        ranking.slope if ranking.validation else None,
        ranking.separation,
        comparable | ~comparable.any(),
        float(np.median([weight.known_words for weight in weights])),
    )
