"""A screen or its links in plain words, the same on the terminal and in the report."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import PurePath

from whosehand.calibration.verdicts import DECISIVE
from whosehand.casework.crowd_cases import Links, Screen
from whosehand.casework.findings import Claim, Pair
from whosehand.errors import first_few
from whosehand.reports.case.figures import counted, odds, share

NO_PROOF = (
    "A flag is a reason to talk to the writer, and no proof. Heavy editing, by a person or a "
    "language model, also changes a style. This does not detect machine-written text."
)
A_LEAD = (
    "A link is a lead, and no proof: look for other evidence before you act on it. Unmasking a "
    "pseudonym can harm someone."
)

_LONGEST_NAME, _MOST_CLAIMS, _NEXT_PAIRS = 20, 40, 10


def headline(case: Screen | Links) -> str:
    if isinstance(case, Links):
        if _is_unweighed(case):
            return "No pair could be weighed"
        among = f"{counted(case.possible_pairs, 'pair')} of {counted(case.authors, 'author')}"
        return f"{counted(len(case.links), 'link') if case.links else 'No link'} among {among}"
    weighed, flagged = _weighed(case), len(case.flagged)
    if not weighed:
        return "No text could be weighed"
    verb = "are" if flagged > 1 else "is"
    return f"{flagged or 'None'} of {counted(weighed, 'text')} {verb} flagged"


def expectation(case: Screen | Links) -> str:
    """How many of the flags or links are to be expected by chance."""
    if isinstance(case, Screen):
        return (
            f"Of {counted(_weighed(case), 'honest text')}, expect {_about(case.expected_flags)} "
            "to be flagged by chance."
        ) * bool(_weighed(case))
    if _is_unweighed(case):
        return ""
    chance = "Some pairs look alike by chance, and this allows for that."
    if not case.links:
        return f"{chance} Two authors who are not linked may still be one hand."
    return f"{chance} Expect {_about(case.expected_false)} of the links to be false."


def key(case: Screen | Links) -> str:
    if isinstance(case, Links):
        return (
            "Each ratio is for one hand against two. Its chance starts from odds of 1 to "
            f"{case.possible_pairs:,} for any one pair: about one hidden pair in the group."
        ) * (not _is_unweighed(case))
    return (
        "Each ratio is for the claimed author against another writer. "
        f"A flag needs {odds(-DECISIVE)}."
    )


def ratio(row: Claim | Pair) -> str:
    if row.log10_lr is None:
        return "not weighed"
    return odds(row.log10_lr, row.bounded) + "*" * bool(row.reason_codes)


def chance(pair: Pair) -> str:
    """No method is surer than its trials."""
    if pair.log10_lr is None:
        return ""
    if 0.01 <= pair.probability <= 0.99:
        return share(round(pair.probability, 2)).replace(".0", "")
    return "over 99%" if pair.probability > 0.5 else "under 1%"


def file_name(claim: Claim) -> str:
    return PurePath(claim.text).name


def shown_claims(case: Screen) -> list[Claim]:
    """Of many texts that were weighed, only the worst of those that are not flagged."""
    return [
        claim
        for at, claim in enumerate(case.claims)
        if claim.flagged or claim.log10_lr is None or at < _MOST_CLAIMS
    ]


def shown_pairs(case: Links) -> Sequence[Pair]:
    """The links and the next few, unless a number was asked for."""
    return case.pairs[: case.request.top or len(case.links) + _NEXT_PAIRS]


def claim_row(claim: Claim) -> dict[str, object]:
    name, half = file_name(claim), _LONGEST_NAME // 2
    return {
        "author": claim.author,
        "text": f"{name[: half - 1]}…{name[-half:]}" if name[_LONGEST_NAME:] else name,
        "ratio": ratio(claim),
        "flagged": "yes" * claim.flagged,
        "nearer": claim.nearer or "",
    }


def pair_row(pair: Pair) -> dict[str, object]:
    figures = {"ratio": ratio(pair), "chance": chance(pair), "linked": "yes" * pair.linked}
    return {"first": pair.first, "second": pair.second, **figures}


def notes(case: Screen | Links) -> Iterator[str]:
    """What was set aside, and why any text has no ratio or one that is not to be relied on."""
    by_note = defaultdict(list)
    for row in case.claims if isinstance(case, Screen) else case.links:
        who = (
            (row.author or row.text) if isinstance(row, Claim) else f"{row.first} with {row.second}"
        )
        for reason in row.reasons if isinstance(row, Claim) else ():
            opening = "Not weighed" if row.log10_lr is None else "* Not to be relied on"
            by_note[opening, reason].append(who)
        if row.set_aside:
            by_note["Compared in part", f"Set aside: {', '.join(row.set_aside)}."].append(who)
    for (opening, note), names in by_note.items():
        yield f"{opening} ({first_few(list(dict.fromkeys(names)))}). {note}"
    if pairs := [f"{each.text} with {each.other}" for each in case.outcome.parallels]:
        yield f"These texts seem to have one source: {first_few(pairs)}."
    shown = shown_pairs(case) if isinstance(case, Links) else ()
    if any(pair.reason_codes and pair.log10_lr is not None for pair in shown):
        yield "* The ratio is held down: the texts are repetitive, unfamiliar or of two genres."


def _is_unweighed(case: Links) -> bool:
    return all(pair.log10_lr is None for pair in case.pairs)


def _weighed(case: Screen) -> int:
    return sum(claim.log10_lr is not None for claim in case.claims)


def _about(number: float) -> str:
    if number < 0.1:
        return "under 0.1"
    return f"about {number:.1f}" if number < 10 else f"about {number:,.0f}"
