"""The order of a report's sections, for each kind of case."""

from collections.abc import Iterator
from datetime import UTC, datetime

from whosehand.casework.case import Case
from whosehand.casework.classes import Term
from whosehand.casework.crowd_cases import Links, Screen
from whosehand.casework.findings import Claim
from whosehand.casework.habits.records import Explanation
from whosehand.reports.case import wording
from whosehand.reports.case.content import (
    Block,
    Column,
    Heading,
    Paragraph,
    Report,
    Row,
    Section,
    Table,
    Text,
    joined,
    own,
    section,
)
from whosehand.reports.case.exhibits import Exhibits
from whosehand.reports.case.figures import day
from whosehand.reports.case.sections import (
    appendix,
    crowds,
    material,
    method,
    parallels,
    statement,
    terms,
)
from whosehand.reports.case.sections.finding import FindingSections

_REPLAY = (
    "This is a replay: the case was worked out again for this report. Its figures are not the "
    "ones that were found and stored under this name."
)


def report_of(case: Case | Term, only: Claim | None = None) -> Report:
    """The whole report, or `only` the page about one text of a screen."""
    if isinstance(case, Term):
        byline = [f"As the class stood on {day(datetime.now(UTC))}"]
        return Report(case.name, case.name, None, byline, list(terms.sections(case)))
    exhibits, blocks = Exhibits(case), list[Block]()
    if case.revised or wording.is_earlier(case):
        blocks.append(Paragraph(_REPLAY if case.revised else wording.EARLIER, "reason"))
    if only and isinstance(case, Screen):
        blocks.append(crowds.claim_page(case, exhibits, only, new_page=False))
    elif isinstance(case, Screen | Links):
        blocks += _of_crowd(case, exhibits)
    else:
        blocks += _of_findings(case, exhibits)
    title, examiner, _ = case.heading
    return Report(case.name, title, examiner, list(_byline(case)), blocks)


def _byline(case: Case) -> Iterator[Text]:
    _, examiner, said = case.heading
    if said and said.case_reference:
        yield ["Case reference: ", statement.typed(said.case_reference)]
    found = f"found on {day(case.found_at)}, and " if case.found_at else ""
    written = f"{found}written on {day(datetime.now(UTC))}"
    yield joined([["Examiner: ", own(examiner)] if examiner else "", case.name, written], " · ")


def _of_findings(case: Case, exhibits: Exhibits) -> Iterator[Block]:
    explanations = case.explanations or [Explanation("")] * len(case.findings)
    findings = [
        FindingSections(case, exhibits, *each)
        for each in zip(case.findings, explanations, strict=False)
    ]
    if several := len(findings) > 1:
        columns = Column("Exhibit", "label"), Column("Text", "path", 3), Column("Finding", "", 4)
        rows = [
            Row([exhibits.questioned(each), each.questioned, each.conclusion("attribute")])
            for each in case.findings
        ]
        yield section(
            "",
            Heading(f"{len(findings):,} questioned texts", 1),
            Paragraph("Each was weighed by itself."),
            Table(columns, rows),
            *statement.question(case),
        )
        told = {said for each in findings for said in each.warnings}
        yield from material.notices([w for w in case.cautions if w not in told], exhibits)
        yield from statement.instructions(case)
        yield material.examined(case, exhibits)
    for each in findings:
        yield Section("one-of-many" * several, list(each.body()), article=True, new_page=several)
    yield from method.sections(case)
    yield from statement.declaration(case)
    more = (block for each in findings for block in each.appendix())
    closing = [appendix.record(case, exhibits), *more, *appendix.for_publication(case)]
    yield Section("appendix", closing, new_page=True)


def _of_crowd(case: Screen | Links, exhibits: Exhibits) -> Iterator[Block]:
    yield from crowds.answer(case, exhibits)
    yield from parallels.sections(case.outcome.parallels, exhibits)
    yield from material.notices(case.warnings, exhibits)
    yield from statement.instructions(case)
    yield section("", Heading("The question"), crowds.question(case), *statement.question(case))
    yield material.examined(case, exhibits)
    yield from method.sections(case)
    yield from statement.declaration(case)
    more = crowds.concordances(case, exhibits) if isinstance(case, Links) else ()
    closing = [appendix.record(case, exhibits), *crowds.left_out(case, exhibits), *more]
    closing += appendix.for_publication(case)
    yield Section("appendix", closing, new_page=True)
    if isinstance(case, Screen):
        yield from (crowds.claim_page(case, exhibits, claim) for claim in case.flagged)
