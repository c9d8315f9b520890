"""The report: one HTML file that runs nothing and loads nothing."""

import os
from collections.abc import Callable, Sequence
from datetime import UTC, datetime

from whosehand.calibration.verdicts import DECISIVE
from whosehand.output import REPORT
from whosehand.reports.case import charts, crowds, errors, figures, reading, wording
from whosehand.reports.case.exhibits import Exhibits
from whosehand.reports.case.segments import draw_segments
from whosehand.reports.pages import environment
from whosehand.studies.cases.records import Case, Explanation, Habit

HabitLink = Callable[[Habit, Sequence[str]], str]  # is also given the exhibits' labels


def render(case: Case, link: HabitLink | None = None) -> str:
    """The page that `write_report` writes. `link` gives the address that each habit leads to."""
    templates = environment(__package__ or "").overlay(trim_blocks=False)  # keeps the spaces
    templates.globals.update(
        charts=charts,
        crowds=crowds,
        errors=errors,
        figures=figures,
        reading=reading,
        wording=wording,
        draw_segments=draw_segments,
        exhibits=Exhibits(case),
        case=case,
        link=link,
        kind=case.request.kind,
        decisive=figures.odds(DECISIVE),
    )
    templates.filters["number"] = "{:,}".format
    explanations = case.explanations or [Explanation("")] * len(case.findings)
    return templates.get_template("report.html" if case.findings else "crowd.html").render(
        findings=list(zip(case.findings, explanations, strict=False)),
        written=figures.day(datetime.now(UTC)),
    )


def write_report(case: Case, path: str | os.PathLike[str]) -> None:
    """Write a case's report, readable by its owner only. It replaces nothing but a report.

    A case that was made without `explain=True` has all its figures there, but no habits or texts.
    """
    REPORT.write(path, render(case))
