"""The examiner's own words. They are shown as they were typed, and nothing is added to them."""

from collections.abc import Iterator

from whosehand.casework.case import Case
from whosehand.casework.statement import Statement
from whosehand.reports.case import wording
from whosehand.reports.case.content import (
    Blanks,
    Block,
    Break,
    Heading,
    Items,
    Paragraph,
    Span,
    Text,
    own,
    section,
)


def typed(text: str) -> Span:
    lines = text.replace("\t", " ").splitlines()
    pieces: list[Text] = [piece for line in lines for piece in (Break(), line)]
    return Span("own", pieces[1:])


def instructions(case: Case) -> Iterator[Block]:
    if said := _of(case).instructions:
        yield section("", Heading("The instructions received"), Paragraph(typed(said).text, "own"))


def question(case: Case) -> Iterator[Block]:
    said = _of(case)
    if said.same_author:
        yield Heading("The propositions, in the examiner's words", 3)
        yield Items([typed(said.same_author), typed(said.different_author)], True, "own")
        yield Paragraph(
            "This wording changes no figure. The figures bear on it only as far as it means the "
            "same as the comparison that the program made.",
            "quiet",
        )
    if said.assumed:
        yield Heading("The information that the examiner assumed", 3)
        yield Items(list(map(typed, said.assumed)), style="own")
        yield Paragraph("The program neither used nor checked this information.", "quiet")
    yield Paragraph(wording.MAY_CHANGE)


def declaration(case: Case) -> Iterator[Block]:
    said, examiner = _of(case), case.heading.examiner
    if said.qualifications:
        words = Paragraph(typed(said.qualifications).text, "own")
        yield section("", Heading("The examiner's qualifications"), words)
    if said.declaration:
        yield section(
            "declaration whole",
            Heading("The examiner's declaration"),
            Paragraph(typed(said.declaration).text, "own"),
            Blanks(
                [["Signature of ", own(examiner)] if examiner else "Signature", "Place and date"]
            ),
            Paragraph(
                "These words were supplied to the program, which has not checked them and signs "
                "nothing.",
                "quiet",
            ),
        )


def _of(case: Case) -> Statement:
    return case.heading.statement or Statement()
