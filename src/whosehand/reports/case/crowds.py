"""A screen or its links in plain words, the same on the terminal and in the report."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import PurePath

from whosehand.calibration.verdicts import DECISIVE
from whosehand.casework.crowd_cases import Links, Screen
from whosehand.casework.findings import Claim, Pair
from whosehand.reports.case.figures import counted, odds, share
from whosehand.reports.case.wording import is_earlier

NO_PROOF = (
    "A flag is a reason to talk to the writer, and no proof. Heavy editing, by a person or a "
    "language model, also changes a style. This does not detect machine-written text."
)
A_PAIR = (
    "A pair is a lead, and no proof. Two students who work together, or who use one tutor or one "
    "language model, may also write alike."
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
    texts, copied = case.outcome.claims, len(case.copied)
    if is_first(case) and not copied:
        return f"The class begins with {counted(len(texts), 'text')}"
    unweighed = sum(each.log10_lr is None and not each.copied for each in texts)
    said = [f"{len(case.flagged) or 'none'} flagged"]
    said += [f"{copied or 'none'} copied"] * (not is_earlier(case))  # which paired no copies
    said += [f"{unweighed} not weighed"] if unweighed else ["all weighed"] * (not copied)
    return f"Of {counted(len(texts), 'text')}: {', '.join(said)}"


def is_first(case: Screen) -> bool:
    """Whether a class had nothing before these texts."""
    return bool(case.request.class_name) and not case.request.students and not _weighed(case)


def expectation(case: Screen | Links) -> str:
    """How many of the flags or links are to be expected by chance, and what a screen misses."""
    if isinstance(case, Screen):
        if not _weighed(case):
            return "The next assignment will be weighed against them." * is_first(case)
        return f"{false_flags(case)} {_passing(case)}"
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
        if isinstance(row, Claim) and (row.copied or not row.text):
            return "copied" if row.copied else "no text"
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
    """A whole class. Of many other texts, only the worst of those that need no look."""
    return [
        claim
        for at, claim in enumerate(case.rows)
        if case.request.class_name
        or at < _MOST_CLAIMS
        or claim.flagged
        or claim.copied
        or (claim.text and claim.log10_lr is None)
    ]


def shown_pairs(case: Links) -> Sequence[Pair]:
    """The links and the next few, unless a number was asked for."""
    return case.pairs[: case.request.top or len(case.links) + _NEXT_PAIRS]


def short_name(claim: Claim) -> str:
    name, half = file_name(claim), _LONGEST_NAME // 2
    return f"{name[: half - 1]}…{name[-half:]}" if name[_LONGEST_NAME:] else name


def claim_row(case: Screen, claim: Claim) -> dict[str, object]:
    row: dict[str, object] = {"author": claim.author or "", "text": short_name(claim)}
    row |= {"ratio": ratio(claim), "flagged": "yes" * claim.flagged, "nearer": claim.nearer or ""}
    return row | ({"copied with": "; ".join(sources(case, claim))} if case.copied else {})


def sources(case: Screen, claim: Claim) -> list[str]:
    """Whose text it copies or rewords. Of two new texts, either may be the source."""
    said = []
    for each in case.sources(claim):
        whose = f"{each.other_author}'s" if each.other_author else "an unnamed"
        whose = "their own" if each.other_author == claim.author else whose
        is_new = case.exhibits[each.exhibits[1]].role == "questioned"
        text = "new text" if is_new else f"earlier {PurePath(each.other).name}"
        said.append(f"{whose} {text}" + ", reworded" * (not each.is_copy))
    return list(dict.fromkeys(said))


def common_hands(case: Screen) -> Iterator[str]:
    """Which of the texts that fit worst seem to be by one hand."""
    tried = counted(len(case.outcome.common_hands), "pair")
    for pair in case.common_hands:
        yield (
            f"The texts of {pair.first} and {pair.second} are among those that fit worst, and may "
            f"be by one hand: {ratio(pair)}. Allowing for the {tried} tried, its chance is "
            f"{chance(pair)}."
        )
    if (pairs := case.outcome.common_hands) and not case.common_hands:
        authors = {name for pair in pairs for name in (pair.first, pair.second)}
        yield (
            f"No two of the {len(authors)} texts that fit worst could be shown to be by one hand. "
            "One writer for several students is mostly missed."
        )


def in_class(case: Screen) -> Iterator[str]:
    """What has become of the texts."""
    if case.request.class_name:
        yield (
            f"The class '{case.request.class_name}' has these texts as '{case.request.assignment}'."
            + " Those that are flagged or copied serve as earlier work only once you accept them."
            * bool(case.flagged or case.copied)
        )


def pair_row(pair: Pair) -> dict[str, object]:
    figures = {"ratio": ratio(pair), "chance": chance(pair), "linked": "yes" * pair.linked}
    return {"first": pair.first, "second": pair.second, **figures}


def notes(case: Screen | Links) -> Iterator[str]:
    """What was set aside, and why any text has no ratio or one that is not to be relied on."""
    by_note = defaultdict(list)
    for row in case.outcome.claims if isinstance(case, Screen) else case.links:
        who = (
            (row.author or row.text) if isinstance(row, Claim) else f"{row.first} with {row.second}"
        )
        for reason in row.reasons if isinstance(row, Claim) else ():
            opening = "Not weighed" if row.log10_lr is None else "* Not to be relied on"
            by_note[opening, reason].append(who)
        if row.set_aside:
            by_note["Compared in part", f"Set aside: {', '.join(row.set_aside)}."].append(who)
    for (opening, note), names in by_note.items():
        yield f"{opening} ({', '.join(dict.fromkeys(names))}). {note}"
    told = (
        {s.exhibits for c in case.copied for s in case.sources(c)}
        if isinstance(case, Screen)
        else ()
    )
    if pairs := [
        f"{p.text} with {p.other}" for p in case.outcome.parallels if p.exhibits not in told
    ]:
        yield f"These texts seem to have one source, in whole or in part: {'; '.join(pairs)}."
    shown = shown_pairs(case) if isinstance(case, Links) else ()
    if any(pair.reason_codes and pair.log10_lr is not None for pair in shown):
        yield "* The ratio is held down: the texts are repetitive, unfamiliar or of two genres."


def false_flags(case: Screen) -> str:
    return (
        f"Of {counted(_weighed(case), 'honest text')}, expect {_about(case.expected_flags)} to be "
        "flagged by chance."
    )


def _passing(case: Screen) -> str:
    if case.outsiders_passing is None:
        return "A text that is not flagged is not cleared: many by an outsider pass."
    percent = 5 * round(20 * case.outsiders_passing)
    about = {0: "under 5%", 100: "nearly all"}.get(percent, f"about {percent}%")
    return (
        f"A text that is not flagged is not cleared: here {about} of outsiders' texts would pass, "
        f"by {case.outcome.outsiders[1]:,} trials of these texts under other authors' names."
    )


def _is_unweighed(case: Links) -> bool:
    return all(pair.log10_lr is None for pair in case.pairs)


def _weighed(case: Screen) -> int:
    return sum(claim.log10_lr is not None for claim in case.claims)


def _about(number: float) -> str:
    if number < 0.1:
        return "under 0.1"
    return f"about {number:.1f}" if number < 10 else f"about {number:,.0f}"
