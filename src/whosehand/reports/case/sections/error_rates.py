"""How often the method errs: among the case's own writers first, then in the shipped trials."""

from collections.abc import Iterator

from whosehand.casework.case import Case
from whosehand.casework.error_rates import own_errors
from whosehand.casework.findings import Errors, Finding, OwnTrials, Validation
from whosehand.casework.habits.records import Explanation
from whosehand.reports.case import charts, errors
from whosehand.reports.case.content import (
    Block,
    Column,
    Figure,
    Heading,
    Paragraph,
    Row,
    Span,
    Table,
    Text,
    joined,
    section,
)
from whosehand.reports.case.figures import at_most, counted

_COLUMNS = (
    Column("When the text was really by", width=2.4),
    *(Column(name, "figure") for name in ("Trials", "Known authors", "Wrong verdicts")),
    Column("The true rate may be up to", "figure", 1.6),
)
_LIMIT = (
    "The last column is an upper limit, at 95% confidence. It counts each known author only once, "
    "since trials that share an author are not independent. With few authors it is high even if "
    "no trial went wrong."
)


def sections(case: Case, finding: Finding, explanation: Explanation) -> Iterator[Block]:
    if blocks := list(_errors(case, finding, explanation)):
        yield section("errors", Heading("How often the method errs"), *blocks)


def appendix(finding: Finding, explanation: Explanation, whose: str) -> Iterator[Block]:
    if explanation.same_scores and errors.fitting(finding):
        scores = explanation.same_scores, explanation.different_scores
        heading = Heading(f"A Tippett plot of the trials made beforehand{whose}")
        yield section("record tippett whole", heading, _tippett(finding, *scores))


def _errors(case: Case, finding: Finding, explanation: Explanation) -> Iterator[Block]:
    first, validation = finding.candidates[0], errors.fitting(finding)
    whose = " for the comparison with an outsider" * (case.request.kind == "attribute")
    if finding.rank_validation:
        yield Paragraph(errors.rank_record(finding.rank_validation))
    if finding.first_pass:
        yield Paragraph(errors.search_record(finding.first_pass))
    elif validation and validation.errors:
        if finding.own_trials:
            yield section("own-trials", *_own(case, finding, finding.own_trials))
            yield Heading("In trials made beforehand", 3)
        yield from _shipped(case, finding, validation, validation.errors, explanation)
    elif validation:
        yield Paragraph(joined(errors.track_record(case, validation)))
    elif first.log10_lr is None or finding.closed:
        return
    elif not first.reasons and not first.interval:
        yield Paragraph(
            "No error rates are given for the comparison with an outsider, because it pools two "
            "methods whose joint errors were not measured on these texts."
        )
    else:
        yield Paragraph(
            f"No error rates are given{whose}, because no trials are enough like this case to "
            "speak for it."
        )


def _own(case: Case, finding: Finding, trials: OwnTrials) -> Iterator[Block]:
    counts = own_errors(trials)
    yield Heading(f"Among this case's own {trials.writers:,} writers", 3)
    yield Paragraph(
        f"The {_what(case)} was tried on the texts of these writers, cut to about "
        f"{trials.questioned_words:,} questioned words and {trials.known_words:,} known words. "
        "Each trial was judged by the other writers' trials alone, without the word list or "
        "background that may have helped in the case itself."
    )
    yield _table(counts)
    yield Paragraph(f"{_recognised(counts)} {_LIMIT}")
    yield _tippett(finding, trials.same, trials.different)


def _shipped(
    case: Case, finding: Finding, validation: Validation, counts: Errors, explanation: Explanation
) -> Iterator[Block]:
    second = bool(finding.own_trials)
    yield Paragraph(
        f"The {_what(case)} was{' also' * second} tried on texts whose authors are known. The "
        f"trials nearest to this case in length have about {validation.questioned_words:,} "
        f"questioned words and {validation.known_words:,} known words. "
        f"{errors.population(case, validation)} {errors.corpora(validation)}".strip()
    )
    yield _table(counts)
    cllr = (
        f"A standard measure of the error in these ratios, called Cllr, is {validation.cllr:.2f}. "
        "A perfect method has 0, and one that never takes a side has 1."
    )
    yield Paragraph(joined([_recognised(counts), _LIMIT * (not second), cllr]))
    if explanation.same_scores and not second:
        scores = explanation.same_scores, explanation.different_scores
        yield Figure(
            charts.histogram(*scores, finding.candidates[0].log10_lr or 0),
            [
                *("The bars show the trials' ratios: ", Span("for", "above the line")),
                *(" when the known author wrote the text, and ", Span("against", "below it")),
                " when a stranger did.",
            ],
        )


def _what(case: Case) -> str:
    return "comparison with an outsider" if case.request.kind == "attribute" else "method"


def _table(counts: Errors) -> Table:
    tallies = {
        "Any stranger": counts.strangers,
        "Of those, the nearest in subject": counts.near_strangers,
        "The known author": counts.same_author,
    }
    rows = [
        Row([name, f"{t.trials:,}", f"{t.authors:,}", f"{t.wrong:,}", at_most(t.at_most)])
        for name, t in tallies.items()
        if t.trials
    ]
    return Table(_COLUMNS, rows)


def _recognised(counts: Errors) -> str:
    same = counts.same_author
    undecided = same.trials - counts.found - same.wrong
    return (
        f"The known author was rightly recognised in {counts.found:,} of "
        f"{counted(same.trials, 'trial')}, and {undecided:,} {'was' if undecided == 1 else 'were'} "
        "inconclusive."
    )


def _tippett(finding: Finding, same: charts.Ratios, different: charts.Ratios) -> Figure:
    caption: list[Text] = [
        "A Tippett plot. At each ratio, a curve gives the share of trials that reached it or went "
        "further to the right. The ",
        Span("for", "solid curve"),
        f" is of {counted(len(same), 'trial')} in which the known author wrote the text, and the ",
        Span("against", "dashed one"),
        f" of {len(different):,} in which a stranger did. The further apart they lie, the better "
        "the method tells the two. A curve drops straight down where ratios were held at what the "
        "trials can vouch for.",
    ]
    return Figure(charts.tippett(same, different, finding.candidates[0].log10_lr or 0), caption)
