"""Orders a finding's candidates by what separates them, and decides whether to name the first."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from math import log10
from typing import NamedTuple

from whosehand.corpus.copies import variety
from whosehand.corpus.passages import Work, joined
from whosehand.errors import first_few
from whosehand.studies.attribution.ranking import NAMING, Ranker, Ranking, likeness
from whosehand.studies.cases.records import DECISIVE, Evidence, Finding, Verdict
from whosehand.studies.cases.screening import Comparison

FEWEST_WORDS = 30  # on either side

# If a stranger is as likely as all the candidates together, the first must be so much likelier.
_ODDS_OVER_NOBODY = 5
# The two ratios against a stranger overlap, so each counts for less than it says.
_OF_RANKING, _OF_LIKENESS = 0.85, 0.55
_LOWEST = -2.0  # now and then a true author writes quite unlike their known texts


class Rivals(NamedTuple):
    ranker: Ranker
    ranking: Ranking


def rivals_of(comparisons: Sequence[Comparison]) -> Iterator[tuple[int, Rivals | None]]:
    """Each comparison's place, and any ranking. The same known texts are learnt once."""
    alike = defaultdict(list)
    for place, comparison in enumerate(comparisons):
        alike[id(comparison.known)].append(place)
    for places in alike.values():
        rivals, known = {}, comparisons[places[0]].known
        known = {name: works for name, works in known.items() if _is_enough(works)}
        usable = [at for at in places if _can_rank(comparisons[at])] if len(known) > 1 else []
        if usable:
            ranker = Ranker(known)
            rankings = ranker.rank([comparisons[at].questioned for at in usable])
            rivals = {at: Rivals(ranker, each) for at, each in zip(usable, rankings, strict=True)}
        yield from ((place, rivals.get(place)) for place in places)


def attributed(finding: Finding, ranking: Ranking | None) -> Finding:
    """`finding` has each candidate's evidence against writers at large, in any order."""
    candidates, closed = list(finding.candidates), finding.closed
    if ranking is None:
        candidates.sort(key=lambda each: each.score is None)
        named = candidates[0].verdict == "same"
        return replace(finding, best=candidates[0].author if named else None, candidates=candidates)

    by_name = {each.author: each for each in candidates}
    ranked = [_ranked(by_name[name], ranking) for name in ranking.scores]
    at_large = None if ranking.at_large else _behind_at_large(ranked)
    behind = ranking.behind or at_large
    if behind:
        ranked = [replace(each, log10_lr_behind=round(behind[each.author], 4)) for each in ranked]
    leads = ranking.over_rest is not None and ranking.over_rest >= NAMING
    if at_large and not (closed and ranking.behind):
        leads = leads or sum(10**-ratio for ratio in at_large.values()) <= 1 + 10**-NAMING
    named = leads and (closed or _stands_out(ranked))
    return replace(
        finding,
        best=ranked[0].author if named else None,
        candidates=[*ranked, *(each for each in candidates if each.author not in ranking.scores)],
        log10_lr_over_next=ranked[1].log10_lr_behind,
        warnings=[*finding.warnings, *_cautions(finding.questioned, ranked, closed, leads)],
        rank_validation=ranking.validation,
    )


def _can_rank(comparison: Comparison) -> bool:
    return not comparison.fault and _is_enough(comparison.questioned)


def _is_enough(works: Sequence[Work]) -> bool:
    return variety(joined(works)) >= FEWEST_WORDS


def _cautions(name: str, ranked: Sequence[Evidence], closed: bool, leads: bool) -> Iterator[str]:
    if closed and all(each.verdict == "different" for each in ranked):
        yield (
            f"{name} is unlike every candidate's texts. The ranking assumes that one of them "
            "wrote it, so make sure that nobody else could have."
        )
    fitting = [each.author for each in ranked if each.verdict == "same"]
    if fitting[1:] and not leads:
        yield f"{name} fits more than one candidate: {first_few(fitting)}."


def _ranked(evidence: Evidence, ranking: Ranking) -> Evidence:
    """Among many candidates, standing out from them is itself evidence against a stranger."""
    evidence = replace(evidence, score=likeness(ranking.scores[evidence.author]))
    if not ranking.at_large or not ranking.validation or evidence.log10_lr is None:
        return evidence
    if evidence.reasons:
        return evidence
    pooled = _OF_RANKING * ranking.at_large[evidence.author] + _OF_LIKENESS * evidence.log10_lr
    ratio = round(min(max(pooled, _LOWEST), ranking.validation.bound), 4)
    side: Verdict = "same" if ratio > 0 else "different"
    verdict = side if abs(ratio) >= DECISIVE else "inconclusive"
    bounded = not _LOWEST <= pooled <= ranking.validation.bound
    return replace(evidence, log10_lr=ratio, interval=None, verdict=verdict, bounded=bounded)


def _behind_at_large(ranked: Sequence[Evidence]) -> Mapping[str, float] | None:
    """Two ratios against the same writers give one of the first candidate to the other."""
    ratios = {each.author: each.log10_lr for each in ranked if each.log10_lr is not None}
    if len(ratios) < len(ranked) or ranked[0].reasons:
        return None
    return {name: max(ratios[ranked[0].author] - ratio, 0) for name, ratio in ratios.items()}


def _stands_out(ranked: Sequence[Evidence]) -> bool:
    """The more candidates, the likelier that one of them fits a stranger's text by chance."""
    first, needed = ranked[0], max(log10(_ODDS_OVER_NOBODY * len(ranked)), DECISIVE)
    return first.verdict == "same" and (first.log10_lr or 0) >= needed
