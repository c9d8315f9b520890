"""A contest among the few candidates whom a first pass put on a text's shortlist."""

from collections.abc import Mapping, Sequence

import numpy as np

from whosehand.calibration import crowds
from whosehand.casework.contest import Contest, Entrant, Round, standings
from whosehand.casework.rank_records import Shortlist
from whosehand.casework.ranking import Ranking
from whosehand.corpus.forms import Aspect
from whosehand.corpus.passages import Work
from whosehand.style.populations import Populations
from whosehand.style.sides import Side


class Runoff(Contest):
    """The candidates have their standings from the whole crowd, so they are not ranked again."""

    ranks = False

    def __init__(
        self,
        populations: Populations,
        known: Mapping[str, Sequence[Work]],
        sides: Mapping[str, Side],
        shortlist: Shortlist,
    ) -> None:
        super().__init__(populations, known, sides)
        self._shortlist = shortlist

    def round(self, questioned: Side, aside: Aspect, ranking: Ranking | None) -> Round:
        names = self._able(aside)
        scores = np.array([self._shortlist.standings[name] for name in names])
        if not self.weighers:
            return Round(dict.fromkeys(names, Entrant(0.0, None)), False, None)
        weights = [self.weighers[n].weigh(questioned, self.sides[n], aside) for n in names]
        own, line = standings(weights, Ranking(scores)), crowds.shipped().search
        ratios = own.ratios
        # Standing out from writers of other genres says nothing.
        if own.comparable.sum() > 1:
            ratios = line(crowds.search_inputs(scores, ratios, self._shortlist.candidates))
            weights = [
                weight._replace(ratio=ratio, tested=weight.tested._replace(bounds=line.bounds))
                for weight, ratio in zip(weights, ratios.tolist(), strict=True)
            ]
        odds = ((ratios - ratios.mean()) * np.log(10)).tolist()
        return Round(dict(zip(names, map(Entrant, odds, weights), strict=True)), True, None)
