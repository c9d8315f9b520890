"""Writes a case's report, or its figure, to a file."""

from whosehand.casework.case import Case
from whosehand.casework.classes import Term
from whosehand.output import REPORT, Place


def render_word(case: Case | Term) -> bytes:
    """The Word file that `write_report` writes."""
    from whosehand.reports.case import word
    from whosehand.reports.case.sections.outline import report_of

    return word.document(report_of(case))


def write_report(case: Case | Term, path: Place) -> None:
    """Write a case's or a class's report: as a Word file if the name ends in .docx, else HTML.

    It is readable by its owner only, and replaces nothing but a report that nobody has edited.
    A case that was made without `explain=True` has all its figures there, but no habits or texts.
    """
    from whosehand.reports.case.page import render

    is_word = REPORT.check(path).suffix.lower() == ".docx"
    REPORT.write(path, render_word(case) if is_word else render(case))


def write_figure(case: Case, path: Place) -> None:
    """Draw the answer of `verify` or `attribute` in a .svg, .png or .pdf file.

    That is the likeness along the text if the case followed it, and else the candidates' ratios.
    """
    from whosehand.reports.case import plot

    plot.save(plot.figure_of(case), path)
