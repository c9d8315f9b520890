"""Sets a finding's first candidate against the others, and decides whether to name them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from math import log10

import numpy as np

from whosehand.calibration.verdicts import DECISIVE
from whosehand.casework.contest import ContestResult
from whosehand.casework.findings import Evidence, Finding, Obstacle
from whosehand.casework.ranking import NAMING, over_rest
from whosehand.errors import first_few

# If an outsider is as likely as all the candidates together, the first must be so much likelier.
_ODDS_OVER_NOBODY = 5


def attributed(finding: Finding, result: ContestResult, nameable: bool = True) -> Finding:
    """`finding` has each candidate's evidence against an outsider, in the result's order."""
    weighed, rest = finding.candidates[: len(result.own)], finding.candidates[len(result.own) :]
    if not weighed[1:]:
        needed = _needed(finding, 1) if finding.first_pass else 0
        return _named(finding, _against_outsider(weighed[0], needed), needed)

    first = weighed[0]
    validation = result.rounds[result.own[first.author]].validation
    leads = [result.lead(first.author, each.author) for each in weighed[1:]]
    behind = np.array([0, *(lead or 0 for lead in leads)], float)
    bound = validation.bound if validation else np.inf
    ordered, ahead = None not in leads, min(float(over_rest(behind)), bound) >= NAMING
    scores = accumulate((result.score(each.author) for each in weighed), min)
    ranked = [
        replace(each, score=score, log10_lr_behind=min(lead, bound) if ordered else None)
        for each, score, lead in zip(weighed, scores, behind.tolist(), strict=True)
    ]
    needed = _needed(finding, len(ranked))
    obstacle = _against_outsider(first, needed)
    # A lead that no trial on these candidates bears out needs the first's own verdict beside it.
    if finding.closed and (validation or obstacle == "outsider"):
        obstacle = None if validation else "untested"
    finding = replace(
        finding,
        candidates=[*ranked, *rest],
        log10_lr_over_next=ranked[1].log10_lr_behind,
        warnings=[*finding.warnings, *_cautions(finding, ranked, ahead)],
        rank_validation=validation,
    )
    if not ahead and obstacle != "texts":
        obstacle = "rivals"
    return _named(finding, obstacle if nameable else "texts", needed)


def _named(finding: Finding, obstacle: Obstacle | None, needed: float) -> Finding:
    """Only a candidate who is named keeps the verdict "same". No ratio changes."""
    best = None if obstacle else finding.candidates[0].author
    candidates = [
        replace(each, verdict="inconclusive")
        if each.verdict == "same" and each.author != best
        else each
        for each in finding.candidates
    ]
    return replace(
        finding,
        best=best,
        candidates=candidates,
        obstacle=obstacle,
        log10_lr_needed=round(needed, 4) or None,
    )


def _cautions(finding: Finding, ranked: Sequence[Evidence], ahead: bool) -> Iterator[str]:
    if finding.closed and all(each.verdict == "different" for each in ranked):
        yield (
            f"{finding.questioned} is unlike every candidate's texts. The ranking assumes that one "
            "of them wrote it, so make sure that nobody else could have."
        )
    fitting = [each.author for each in ranked if each.verdict == "same"]
    if fitting[1:] and not ahead:
        yield f"{finding.questioned} fits more than one candidate: {first_few(fitting)}."


def needed_to_name(candidates: int) -> float:
    """The more candidates, the likelier that one of them fits an outsider's text by chance."""
    return max(log10(_ODDS_OVER_NOBODY * candidates), DECISIVE)


def _needed(finding: Finding, candidates: int) -> float:
    if crowd := finding.first_pass:
        # Even a writer who is among the candidates may have missed the shortlist.
        return log10(crowd.candidates) if finding.closed else needed_to_name(crowd.candidates)
    return 0 if finding.closed else needed_to_name(candidates)


def _against_outsider(first: Evidence, needed: float) -> Obstacle | None:
    if first.verdict != "same":
        return "texts" if first.reasons else "outsider"
    return "crowd" if (first.log10_lr or 0) < needed else None
