"""Among the texts of a screen that fit their authors worst, the pairs that may be by one hand.

They are weighed as `link` weighs accounts, with the other authors as the reference.
"""

from collections.abc import Mapping
from itertools import combinations, islice

from whosehand.casework.cleaning.questions import Works
from whosehand.casework.cleaning.works import CaseWork, by_author
from whosehand.casework.examination import FEWEST_WORDS
from whosehand.casework.findings import WEAK, Claim, Pair
from whosehand.casework.links import Linker, judged
from whosehand.progress import Progress
from whosehand.style.population import Population

MOST_DOUBTED = 8  # texts
_OTHERS = 16  # authors


def common_hands(
    claims: Mapping[CaseWork, Claim], everyone: Works, population: Population, progress: Progress
) -> tuple[list[CaseWork], list[Pair]]:
    """The texts that were paired, and their pairs by the claimed authors. `claims` are in order."""
    worst = [w for w, claim in claims.items() if (claim.log10_lr or 0) <= -WEAK][:MOST_DOUBTED]
    doubted = by_author(worst)
    if not (pairs := list(combinations(sorted(doubted), 2))):
        return [], []
    best_first = dict.fromkeys(w.author for w in reversed(list(claims)) if claims[w].log10_lr)
    others = (
        (name, everyone[name])
        for name in best_first
        if name not in doubted and sum(work.used for work in everyone[name]) >= FEWEST_WORDS
    )
    linker = Linker({**doubted, **dict(islice(others, _OTHERS))}, population, progress)
    return worst, judged(list(linker.weigh(pairs)), len(pairs))
