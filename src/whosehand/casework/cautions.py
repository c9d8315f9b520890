"""What a reader of a finding should know of its material, beyond what was left out."""

from collections import defaultdict
from collections.abc import Iterator

from whosehand.calibration.verdicts import DECISIVE, Reason
from whosehand.casework.cleaning.notes import paths
from whosehand.casework.cleaning.questions import Question
from whosehand.casework.contest import Contest, ContestResult
from whosehand.corpus.cuts import passages
from whosehand.corpus.forms import describe
from whosehand.errors import first_few
from whosehand.style.metric import PASSAGE
from whosehand.style.populations import FEWEST_ALONE, MOST_AUTHORS
from whosehand.style.sides import Side

_MOST_CHECKED = 12  # known works that are each set against the rest
_SHORTEST_CHECKED = 100


def cautions(
    question: Question, contest: Contest, result: ContestResult, first: str
) -> Iterator[str]:
    if question.nameless and len(question.reference) >= FEWEST_ALONE:
        yield f"{len(question.nameless)} reference texts have no author and went unused."
    if len(question.reference) > MOST_AUTHORS:
        yield f"Of the reference's {len(question.reference):,} authors, {MOST_AUTHORS} were used."
    yield from _set_aside(question, contest, result)
    populations, weight = contest.populations, result.entry(first).weight
    if weight and populations.brought and not populations.reference and populations:
        yield "The reference has a single author, which is too few to learn from. It went unused."
    elif weight and populations.reference and not has_fitting_reference(contest, result, first):
        yield "The reference is of another kind than the case's texts, so it counts for little."


def has_fitting_reference(contest: Contest, result: ContestResult, name: str) -> bool:
    """Whether the population fits the texts, and owes at least a fair share of that to it."""
    weight = result.entry(name).weight
    if not (weight and weight.fitted and contest.populations.reference):
        return False
    blend = contest.weighers[name].blend(weight.aside)
    return bool(blend and blend.shares[-1] >= 1 / (2 * len(blend.shares)))


def misfits(question: Question, contest: Contest) -> Iterator[str]:
    """The known work, if there is one, that the others speak against while they agree."""
    ((author, weigher),), listed = contest.weighers.items(), contest.populations.word_list
    checked = [work for work in question.known[author] if work.words >= _SHORTEST_CHECKED]
    checked = sorted(checked, key=lambda work: -work.words)[:_MOST_CHECKED]
    if len(checked) < 3:
        return
    samples, weights = [" ".join(passages(work.text, PASSAGE, 3)) for work in checked], []
    for at, sample in enumerate(samples):
        rest = Side.known((samples[at + 1 :] + samples[:at])[:4], listed)
        weights.append(weigher.weigh(Side.questioned(sample, listed), rest))
    (lowest, work), *others = sorted(
        zip(weights, checked, strict=True), key=lambda two: two[0].ratio
    )
    unfit = lowest.ratio <= -DECISIVE or (lowest.ratio < 0 and Reason.OTHER_GENRE in lowest.doubts)
    if unfit and others[len(others) // 2][0].ratio > 0:
        yield (
            f"{paths(work.parts)} does not fit the other known texts. It was used all "
            "the same: check that it is the candidate's own, and of the same kind."
        )


def _set_aside(question: Question, contest: Contest, result: ContestResult) -> Iterator[str]:
    by_aside = defaultdict(list)
    for name, aside in result.own.items():
        by_aside[aside].append(name)
    for aside, names in by_aside.items():
        if aside:
            whom = f" for {first_few(names)}" if len(by_aside) > 1 else ""
            known = all(contest.sides[name].lacking == aside for name in names)
            yield (
                f"Set aside{whom}: {describe(aside)}. The form of "
                f"{'the known texts' if known else question.name} may be a typist's, a machine's "
                "or an editor's, so the two sides were compared only in what both can show."
            )
