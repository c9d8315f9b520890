"""Among the texts of a screen that fit their authors worst, the pairs that may be by one hand.

They are weighed as `link` weighs accounts, with the other authors as the reference. A pair is
named at the ratio that a verdict needs, unless the pairs are so many that its chance is slight.
"""

from collections.abc import Mapping
from dataclasses import replace
from itertools import combinations, islice

import numpy as np

from whosehand.calibration.chances import chances
from whosehand.casework.cleaning.questions import Works
from whosehand.casework.cleaning.works import CaseWork, by_author
from whosehand.casework.examination import FEWEST_WORDS
from whosehand.casework.findings import WEAK, Claim, Pair
from whosehand.casework.links import Linker
from whosehand.progress import Progress
from whosehand.style.population import Population

_MOST_TEXTS = 10
_OTHERS = 12  # authors
_LEAST_CHANCE = 0.25


def common_hands(
    claims: Mapping[CaseWork, Claim], everyone: Works, population: Population, progress: Progress
) -> tuple[list[CaseWork], list[Pair]]:
    """The texts that were paired, and their pairs by the claimed authors. `claims` are in order."""
    worst = [work for work, claim in claims.items() if (claim.log10_lr or 0) < 0][:_MOST_TEXTS]
    doubted = by_author(worst)
    leaning = {work.author for work in worst if (claims[work].log10_lr or 0) <= -WEAK}
    if not (pairs := [two for two in combinations(sorted(doubted), 2) if leaning & {*two}]):
        return [], []
    best_first = dict.fromkeys(w.author for w in reversed(list(claims)) if claims[w].log10_lr)
    others = (
        (name, everyone[name])
        for name in best_first
        if name not in doubted and sum(work.used for work in everyone[name]) >= FEWEST_WORDS
    )
    linker = Linker({**doubted, **dict(islice(others, _OTHERS))}, population, progress)
    found = sorted(linker.weigh(pairs), key=lambda pair: -(pair.log10_lr or 0))
    likely = chances(np.array([pair.log10_lr for pair in found]), len(pairs)).round(4).tolist()
    return worst, [
        replace(pair, linked=pair.linked and chance >= _LEAST_CHANCE, probability=chance)
        for pair, chance in zip(found, likely, strict=True)
    ]
