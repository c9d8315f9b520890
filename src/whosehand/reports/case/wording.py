"""A finding in plain words, the same on the terminal and in the report."""

from collections.abc import Iterator
from itertools import zip_longest

from whosehand.calibration.verdicts import DECISIVE
from whosehand.casework.case import METHOD_VERSION, Case
from whosehand.casework.findings import (
    Evidence,
    Finding,
    FirstPass,
    Location,
    Rolling,
    Segment,
    Window,
)
from whosehand.casework.naming import needed_to_name
from whosehand.casework.ranking import NAMING
from whosehand.casework.request import Kind
from whosehand.reports.case.figures import odds, times

NOT_A_PROBABILITY = (
    "A ratio gives the strength of the evidence in the wording. "
    "It is not the probability that anyone wrote the text."
)
DISGUISE = (
    "This cannot rule out disguise. Writers who hide their style, or imitate someone else's, "
    "are often called different from themselves."
)
ONLY_A_DESCRIPTION = (
    "These counts describe the two sides. Without other writers to compare, they are no evidence "
    "either way."
)
MAY_CHANGE = (
    "What is found here holds for these texts, and for the question as it is put. New information "
    "may change it: other texts, another account of who wrote them, or other possible writers."
)
EARLIER = (
    "This case was found by an earlier version of the method, and is shown as it was found. "
    "A replay of it gives today's result."
)

_ON_THE_SAME_SUBJECT = 3  # the first method whose trials had strangers who are near in subject


def is_earlier(case: Case) -> bool:
    """Whether the case was found by another method than the one that reports describe."""
    return case.versions.get("casework") != str(METHOD_VERSION)


def rival(case: Case) -> str:
    if int(case.versions["casework"]) < _ON_THE_SAME_SUBJECT:
        return "another writer like the reference authors"
    return "another writer of the same kind of text, on the same subject"


def ratio(finding: Finding, evidence: Evidence) -> str:
    if evidence.log10_lr is None:
        return "no ratio"
    return odds(evidence.log10_lr, is_bounded(finding, evidence))


def is_bounded(finding: Finding, evidence: Evidence) -> bool:
    """Version 0.1 stored only the bounds, and not whether a ratio was held at one."""
    if finding.validation and not finding.validation.errors and not evidence.reasons:
        return evidence.log10_lr in finding.validation.bounds
    return evidence.bounded


def meaning(case: Case, finding: Finding) -> str:
    """The first candidate's ratio as a statement about the evidence, never about the author."""
    evidence = finding.candidates[0]
    if evidence.log10_lr is None:
        return "No likelihood ratio can be given."
    if evidence.reasons:
        return (
            f"The likelihood ratio is given as {ratio(finding, evidence)}, but no weight should "
            "be put on it, for the reason that follows."
        )
    who = "the author of the known texts" if case.request.kind == "verify" else evidence.author
    sides = [who, rival(case)][:: 1 if evidence.log10_lr >= 0 else -1]
    about = "at least" if is_bounded(finding, evidence) else "about"
    factor = "about" if (figure := times(evidence.log10_lr)) == "1" else f"{about} {figure} times"
    opening = "The" if case.request.kind == "verify" else "Compared with an outsider, the"
    return (
        f"{opening} likelihood ratio is {ratio(finding, evidence)}, which is {evidence.label}. "
        f"This degree of likeness is {factor} as likely if the text is by {sides[0]}"
        f"{',' * (',' in sides[0])} as if it is by {sides[1]}."
    )


def uncertainty(finding: Finding) -> Iterator[str]:
    """What holds the first candidate's ratio back, and how far it might move."""
    evidence = finding.candidates[0]
    if evidence.log10_lr is None or evidence.reasons:
        return
    if bounded := is_bounded(finding, evidence):
        yield "The method's own figure was more extreme, but its trials cannot vouch for more."
    low, high = evidence.interval or (evidence.log10_lr,) * 2
    ends = [odds(low), odds(high) + " for" * (low < 0 and high > 0 and times(high) != "1")]
    ends = ends[:: 1 if evidence.log10_lr >= 0 else -1]
    if len(set(ends)) > 1:
        reach = f"as weak as {ends[0]}" if bounded else f"between {ends[0]} and {ends[1]}"
        yield (
            "The figure depends on which authors the method was fitted on, and on any who were "
            f"brought to compare. With others, it could have been {reach} (a 90% interval"
            f"{', which takes in 1 to 1' * (low < 0 < high)})."
        )
    if evidence.verdict == "inconclusive" and abs(evidence.log10_lr) < DECISIVE:
        yield f"A verdict needs {odds(DECISIVE)} either way."
    elif evidence.verdict == "inconclusive" and low <= 0 <= high:
        yield "Since that range takes in both sides, no verdict is given."


def unnamed(finding: Finding) -> str:
    """Why a ratio that would give a verdict on one suspect names nobody here; or else nothing."""
    if finding.obstacle == "crowd" and finding.log10_lr_needed:
        return (
            "That is not enough for a name. The more candidates are tried, the likelier it is that "
            f"one fits by chance, and among these a name needs {odds(finding.log10_lr_needed)}."
        )
    if finding.obstacle == "rivals" and _is_passed_over(finding, finding.candidates[0]):
        return (
            f"That is not enough for a name, which also needs {odds(NAMING)} against all the other "
            "candidates together."
        )
    return ""


def outsider(case: Case, finding: Finding) -> str:
    """A caution if a candidate is named only because of `closed`; or else nothing."""
    first, known = finding.candidates[0], {e.author for e in case.exhibits if e.role == "known"}
    if not finding.closed or not finding.best:
        return ""
    needed = needed_to_name(finding.first_pass.candidates if finding.first_pass else len(known))
    if first.verdict == "same" and (first.log10_lr or 0) >= needed:
        return ""
    figure = (
        ""
        if first.log10_lr is None or first.reasons
        else f" Compared with one, the ratio for {first.author} is {ratio(finding, first)}."
    )
    return (
        f"The texts do not rule out an outsider.{figure} The name holds only if the writer is one "
        "of these candidates, which was assumed."
    )


def _is_passed_over(finding: Finding, evidence: Evidence) -> bool:
    is_supported = (evidence.log10_lr or 0) >= DECISIVE and not evidence.reasons
    return is_supported and evidence.author != finding.best and not finding.closed


def needs_disguise_warning(finding: Finding) -> bool:
    return not finding.closed and finding.candidates[0].verdict == "different"


def is_ranked(case: Case, finding: Finding) -> bool:
    """Whether two or more candidates were set against each other, which version 0.1 did not do."""
    scored = sum(each.score is not None for each in finding.candidates)
    return scored > 1 and (finding.log10_lr_over_next is not None or not is_earlier(case))


def lead(finding: Finding) -> str:
    """The first candidate against the second, where there is a second."""
    first, second = finding.candidates[:2]
    if (log10_lr := finding.log10_lr_over_next) is None:
        return (
            "The order cannot be validated, so the candidates get no ratio against each other. "
            "That needs at least two candidates with two separate works each."
        )
    if times(log10_lr) == "1":
        return f"The style does not tell {first.author} from {second.author}."
    about = "at least" if _at_rank_bound(finding, log10_lr) else "about"
    return (
        f"Among the candidates, the style is {about} {times(log10_lr)} times as likely from "
        f"{first.author} as from {second.author}, who comes next."
    )


def first_pass(done: FirstPass) -> str:
    return (
        f"A first pass over {done.candidates:,} candidates put {done.shortlisted} on the "
        "shortlist, and only those were weighed. Among so many, some will fit by chance, so the "
        "ratio that a name needs rises with their number."
    )


def behind(finding: Finding, evidence: Evidence) -> str:
    """The ratio of this candidate to the first."""
    if evidence is finding.candidates[0] or evidence.log10_lr_behind is None:
        return ""
    return odds(-evidence.log10_lr_behind, _at_rank_bound(finding, evidence.log10_lr_behind))


def _at_rank_bound(finding: Finding, log10_lr: float) -> bool:
    return bool(finding.rank_validation and abs(log10_lr) >= finding.rank_validation.bound)


def change_points(rolling: Rolling) -> list[str]:
    if not rolling.joints and not rolling.segments and rolling.windows[0].log10_lr is None:
        return ["Without ratios, no change of hand can be claimed."]
    ranges = [f", between words {first:,} and {last:,}" for first, last in rolling.ranges]
    places = map(_by_division, rolling.divisions)
    return [
        f"The hand seems to change near word {word:,}{within}.{place}"
        for word, within, place in zip_longest(rolling.joints, ranges, places, fillvalue="")
    ] or ["No change of hand was found."]


def _by_division(location: Location) -> str:
    likeliest, earliest, latest = (
        f"in {name}" if name else "before the first heading"
        for name in (location.likeliest, location.earliest, location.latest)
    )
    if earliest == latest and not location.opening:
        return f" That is {likeliest}."
    said = f" That is {likeliest}: at the earliest {earliest}, and at the latest {latest}."
    return said + f" The start of {location.opening} lies in that range." * bool(location.opening)


def segment_row(kind: Kind, finding: Finding, segment: Segment) -> dict[str, str]:
    row = {"words": span(segment), "nearest": segment.nearest or "someone else"}
    if kind == "verify":
        row["nearest"] = "the known author" if segment.nearest else "someone else"
        return row | {"ratio": "none" if segment.log10_lr is None else odds(segment.log10_lr)}
    over = segment.log10_lr_over_next
    said = "none" if over is None else odds(over, _at_rank_bound(finding, over))
    return row | {"ratio to the next candidate": said}


def candidate_row(finding: Finding, evidence: Evidence) -> dict[str, str]:
    """A closed case rules outsiders out, so its row has no ratio against one."""
    row = {"candidate": evidence.author}
    if finding.log10_lr_over_next is not None:
        row["compared with the first"] = behind(finding, evidence)
    if not finding.closed:
        row["compared with an outsider"] = ratio(finding, evidence)
        row["which is"] = _support(evidence)
        row["which is"] += ", but not named" * _is_passed_over(finding, evidence)
    return row


def _support(evidence: Evidence) -> str:
    return evidence.label.replace(" for the same author", "").replace(
        "support for different authors", "evidence against"
    )


def span(words: Segment | Window) -> str:
    return f"{words.start + 1:,} to {words.stop:,}"
