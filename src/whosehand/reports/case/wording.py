"""A finding in plain words, the same on the terminal and in the report."""

from whosehand.studies.cases.records import Evidence, Finding, Kind, Validation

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
    if finding.best is not None:
        decided = [each for each in finding.candidates if each.verdict == "same"] == [first]
        return f"The style points to {finding.best}" if decided else f"{finding.best} is nearest"
    if all(each.verdict == "different" for each in finding.candidates):
        return "The style points to none of the candidates"
    return "The comparison is inconclusive" if first.reasons else "No candidate is supported"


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
