"""A finding in plain words, the same on the terminal and in the report."""

from itertools import zip_longest

from whosehand.studies.attribution.records import RankValidation
from whosehand.studies.cases.records import WEAK, Evidence, Finding, Kind, Rolling, Validation

NOT_A_PROBABILITY = (
    "This is the strength of the evidence from style alone. "
    "It is not the probability that anyone wrote the text."
)


def headline(kind: Kind, finding: Finding) -> str:
    first = finding.candidates[0]
    if kind == "verify":
        return {
            "same": "The style points to the same author",
            "different": "The style points to a different author",
            "inconclusive": "The comparison is inconclusive",
        }[first.verdict]
    return _attribution_headline(finding)


def _attribution_headline(finding: Finding) -> str:
    """It claims no more than the table of candidates shows, and denies nothing that it shows."""
    first, ratios = finding.candidates[0], [each.log10_lr for each in finding.candidates]
    if finding.rolling and finding.rolling.joints:
        return "The text may be by more than one hand"
    if finding.best is not None:
        opening = "Of these candidates, the" if finding.closed else "The"
        return f"{opening} style points to {finding.best}"
    if first.score is None:
        return "The comparison is inconclusive"
    if not finding.closed and all(each.verdict == "different" for each in finding.candidates):
        return "The style points to none of the candidates"
    if not finding.closed and all(ratio is not None and ratio < WEAK for ratio in ratios):
        return "No candidate is supported"
    return f"{first.author} is nearest, but the evidence is too weak to name anyone"


def lead(finding: Finding) -> str:
    """The first candidate against the second, where there is a second."""
    first, second = (each.author for each in finding.candidates[:2])
    if (ratio := finding.log10_lr_over_next) is None:
        return (
            "The order cannot be validated, so the candidates get no ratio against each other. "
            "That needs at least two candidates with two separate works each."
        )
    if times(ratio) == "1":
        return f"The style does not tell {first} from {second}."
    return f"The style is about {times(ratio)} times as likely from {first} as from {second}."


def rank_record(validation: RankValidation) -> str:
    return (
        f"With each of {validation.works:,} known works left out in turn, the right candidate came "
        f"first for {share(validation.accuracy)} of {validation.passages:,} passages of about "
        f"{validation.words:,} words. Among these candidates, {share(validation.named)} were "
        f"strong enough to name someone, and {share(validation.misnamed)} named the wrong one. "
        f"So many trials support at most {odds(validation.bound)}."
    )


def joints(rolling: Rolling) -> list[str]:
    if not rolling.joints and not rolling.segments:
        return ["Without ratios, no change of hand can be claimed."]
    ranges = [f", between words {first:,} and {last:,}" for first, last in rolling.ranges]
    return [
        f"The hand seems to change near word {joint:,}{within}."
        for joint, within in zip_longest(rolling.joints, ranges, fillvalue="")
    ] or ["No change of hand was found."]


def meaning(kind: Kind, evidence: Evidence) -> str:
    """The ratio as a statement about the evidence, never about the author."""
    if evidence.log10_lr is None:
        return "No likelihood ratio can be given."
    who = "the author of the known texts" if kind == "verify" else evidence.author
    sides = [f"{who} wrote the questioned text", "someone else, like the reference authors, did"]
    if evidence.log10_lr < 0:
        sides = [
            "someone else, like the reference authors, wrote the questioned text",
            f"{who} did",
        ]
    factor = "" if (figure := times(evidence.log10_lr)) == "1" else f"{figure} times "
    return (
        f"This degree of likeness is about {factor}as likely if "
        f"{sides[0]} as if {sides[1]}. That is {evidence.label}."
    )


def times(log10_ratio: float) -> str:
    """To two figures, which is more than the evidence has."""
    return f"{float(f'{10 ** abs(log10_ratio):.2g}'):,g}"


def odds(log10_ratio: float) -> str:
    return f"{times(log10_ratio)} to 1" if log10_ratio >= 0 else f"1 to {times(log10_ratio)}"


def share(rate: float) -> str:
    return f"{rate:.1%}" if 0 < rate < 0.1 else f"{rate:.0%}"


def track_record(validation: Validation) -> str:
    return (
        f"In trials like this case on {validation.authors} authors, "
        f"{share(validation.false_same)} of {validation.different_trials:,} different-author "
        f"trials were wrongly called the same, and {share(validation.false_different)} of "
        f"{validation.same_trials:,} same-author trials were wrongly called different; "
        f"{share(validation.inconclusive)} were inconclusive."
    )
