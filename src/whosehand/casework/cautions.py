"""What a reader of a finding should know of its material, beyond what was left out."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from whosehand.calibration.verdicts import DECISIVE, Reason
from whosehand.casework.cleaning.notes import paths
from whosehand.casework.cleaning.questions import Question
from whosehand.casework.cleaning.works import CaseWork
from whosehand.casework.evidence import BRING
from whosehand.casework.findings import WEAK
from whosehand.casework.writers import CaseWriters
from whosehand.corpus.cuts import passages
from whosehand.corpus.forms import describe
from whosehand.errors import first_few
from whosehand.style.metric import PASSAGE
from whosehand.style.population import Population
from whosehand.style.sides import Side
from whosehand.style.weighing import Ratio, Weigher

# With fewer named reference authors than this, each text with no author counts as an author.
FEWEST_NAMED = 4

_LONG = 1000  # words on each side, from which a reference adds much
_MOST_CHECKED = 12  # known works that are each set against the rest
_SHORTEST_CHECKED = 100


def cautions(
    question: Question, questioned: Side, writers: CaseWriters, first: str, ratio: Ratio | None
) -> Iterator[str]:
    brought, used = len(question.reference), len(writers.weigher.writers) - len(writers.known)
    if question.nameless and brought >= FEWEST_NAMED:
        yield f"{len(question.nameless)} reference texts have no author and went unused."
    if brought > used:
        yield f"Of the reference's {brought:,} authors, {used} were used."
    yield from _set_aside(question.name, questioned, writers)
    if ratio and used and not ratio.fitted:
        yield "The reference is of another kind than the case's texts, so it counts for little."
    elif ratio and not ratio.doubts and len(writers.weigher.writers) == 1:
        is_long = min(questioned.words, writers.known[first].words) >= _LONG
        if WEAK <= ratio.log10 < DECISIVE or (is_long and abs(ratio.log10) < DECISIVE):
            yield (
                "What this case lacks is a reference. Writers of one school can be very alike, and "
                f"only their texts can show whether these two are more so. {BRING}"
            )


def misfits(known: Sequence[CaseWork], population: Population) -> Iterator[str]:
    """A warning if one known work seems not to be by the writer of the rest, while those agree."""
    checked = [work for work in known if work.words >= _SHORTEST_CHECKED]
    checked = sorted(checked, key=lambda work: -work.words)[:_MOST_CHECKED]
    if len(checked) < 3 or not population:
        return
    samples, ratios = [" ".join(passages(work.text, PASSAGE, 3)) for work in checked], []
    for at, sample in enumerate(samples):
        rest = Side((samples[at + 1 :] + samples[:at])[:4], population.word_list)
        ratio = Weigher(population, [rest]).weigh(Side([sample], population.word_list), rest)
        assert ratio
        ratios.append(ratio)
    (lowest, work), *others = sorted(
        zip(ratios, checked, strict=True), key=lambda two: two[0].log10
    )
    unfit = lowest.log10 <= -DECISIVE or (lowest.log10 < 0 and Reason.OTHER_GENRE in lowest.doubts)
    if unfit and others[len(others) // 2][0].log10 > 0:
        yield (
            f"{paths(work.parts)} does not fit the other known texts. It was used all "
            "the same: check that it is the candidate's own, and of the same kind."
        )


def _set_aside(text: str, questioned: Side, writers: CaseWriters) -> Iterator[str]:
    by_aside = defaultdict(list)
    for name, side in writers.known.items():
        by_aside[side.lacking | questioned.lacking].append(name)
    for aside, names in by_aside.items():
        if aside:
            whom = f" for {first_few(names)}" if len(by_aside) > 1 else ""
            known = all(writers.known[name].lacking == aside for name in names)
            yield (
                f"Set aside{whom}: {describe(aside)}. The form of "
                f"{'the known texts' if known else text} may be a typist's, a machine's "
                "or an editor's, so the two sides were compared only in what both can show."
            )
