"""Sets a finding's candidates against each other, and decides whether to name the first."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from math import log10
from typing import NamedTuple, Self

import numpy as np

from whosehand.calibration.logistic import sigmoid
from whosehand.calibration.verdicts import DECISIVE
from whosehand.casework.findings import WEAK, Evidence, Obstacle, RankValidation
from whosehand.casework.ranking import NAMING, Ranking, over_rest
from whosehand.corpus.forms import Aspect
from whosehand.errors import first_few

# If an outsider is as likely as all the candidates together, a name needs these odds over one.
_ODDS_OVER_NOBODY = 5
_SCORE_SCALE = 1.75  # log10 odds


class Order(NamedTuple):
    """The candidates, best first, each with the log10 ratio by which the first leads them."""

    behind: Mapping[str, float]
    validation: RankValidation | None

    @classmethod
    def of(cls, asides: Mapping[str, Aspect], rank: Callable[[Aspect], Ranking]) -> Self:
        """Two candidates are compared only in what both can show, so each form has a ranking.

        The first candidate is the one whose smallest lead over any rival is the largest.
        """
        names, own = list(asides), np.array([aside.value for aside in asides.values()])
        leads, validations = np.zeros((len(names), len(names))), {}
        for aside in {one | other for one, other in product({*asides.values()}, repeat=2)}:
            able = [at for at, name in enumerate(names) if asides[name] in aside]
            if able[1:]:
                odds, validations[aside] = rank(aside)
                here = own[able, None] | own[able] == aside.value
                leads[np.ix_(able, able)] += here * (odds[:, None] - odds)
        first = (leads + np.diag(np.full(len(names), np.inf))).min(axis=1).argmax()
        behind = leads[first].clip(min=0).round(4)
        order = sorted(range(len(names)), key=lambda at: (at != first, behind[at]))
        forms = (asides[names[first]] | asides[names[at]] for at in order)
        validation = next((validations[form] for form in forms if form in validations), None)
        return cls({names[at]: float(behind[at]) for at in order}, validation)


class Naming(NamedTuple):
    """`needed` is the ratio against an outsider that a name needs."""

    candidates: Sequence[Evidence]
    obstacle: Obstacle | None
    needed: float
    warnings: Sequence[str]


def named(
    text: str,
    evidence: Sequence[Evidence],
    order: Order,
    *,
    closed: bool,
    crowd: int | None,
    is_tested: bool,
    is_mixed: bool,
) -> Naming:
    """`evidence` has each candidate against an outsider, best first. No ratio is changed here.

    A lead `is_tested` if there were trials among rivals of the text's genre. If it is not, a name
    also needs the first candidate's own verdict.
    """
    first, *rivals = evidence
    needed = _needed(len(evidence), closed, crowd) if rivals or crowd else 0
    obstacle, warnings = _against_outsider(first, needed), list[str]()
    if rivals:
        behind = np.array(list(order.behind.values()))
        bound = order.validation.bound if order.validation else np.inf
        ahead = min(float(over_rest(behind)), bound) >= NAMING
        scores = sigmoid((behind.mean() - behind) / _SCORE_SCALE).round(4).tolist()
        evidence = [
            replace(each, score=score, log10_lr_behind=min(lead, bound))
            for each, score, lead in zip(evidence, scores, behind.tolist(), strict=True)
        ]
        highest = max(evidence, key=lambda each: each.log10_lr or 0)
        disagree = (highest.log10_lr or 0) > max(first.log10_lr or 0, WEAK)
        warnings = list(_cautions(text, evidence, closed, ahead, highest if disagree else None))
        if closed and (is_tested or obstacle == "outsider"):
            obstacle = None if is_tested else "untested"
        if not ahead and obstacle != "texts":
            obstacle = "rivals"
        if disagree and not closed and obstacle != "texts":
            obstacle = "disagreement"
        obstacle = "texts" if is_mixed else obstacle
    # Only a candidate who is named keeps the verdict "same".
    candidates = [
        replace(each, verdict="inconclusive")
        if each.verdict == "same" and (at or obstacle)
        else each
        for at, each in enumerate(evidence)
    ]
    return Naming(candidates, obstacle, needed, warnings)


def needed_to_name(candidates: int) -> float:
    """The more candidates, the likelier that one of them fits an outsider's text by chance."""
    return max(log10(_ODDS_OVER_NOBODY * candidates), DECISIVE)


def _cautions(
    text: str, ranked: Sequence[Evidence], closed: bool, ahead: bool, higher: Evidence | None
) -> Iterator[str]:
    if closed and all(each.verdict == "different" for each in ranked):
        yield (
            f"{text} is unlike every candidate's texts. The ranking assumes that one "
            "of them wrote it, so make sure that nobody else could have."
        )
    fitting = [each.author for each in ranked if each.verdict == "same"]
    if fitting[1:] and not ahead:
        yield f"{text} fits more than one candidate: {first_few(fitting)}."
    if higher:
        yield (
            f"The order and the ratios disagree on {text}: {ranked[0].author} is nearest among "
            f"the candidates, but {higher.author} has the higher ratio against an outsider."
        )


def _needed(candidates: int, closed: bool, crowd: int | None) -> float:
    if crowd:
        # Even a writer who is among the candidates may have missed the shortlist.
        return log10(crowd) if closed else needed_to_name(crowd)
    return 0 if closed else needed_to_name(candidates)


def _against_outsider(first: Evidence, needed: float) -> Obstacle | None:
    if first.verdict != "same":
        return "texts" if first.reasons else "outsider"
    return "crowd" if (first.log10_lr or 0) < needed else None
