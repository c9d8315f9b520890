"""The report: one HTML file that runs nothing and loads nothing."""

import os
from collections.abc import Callable
from datetime import UTC, datetime

from whosehand.calibration.verdicts import DECISIVE
from whosehand.casework.case import Case
from whosehand.casework.findings import Claim
from whosehand.casework.habits.records import Explanation, Habit
from whosehand.output import REPORT
from whosehand.reports.case import charts, crowds, errors, figures, habits, reading, wording
from whosehand.reports.case.exhibits import Exhibits
from whosehand.reports.case.segments import draw_segments
from whosehand.reports.pages import environment


def render(
    case: Case, *, only: Claim | None = None, link: Callable[[Habit | Claim], str] | None = None
) -> str:
    """The page that `write_report` writes, or `only` the part about one text of a screen.

    `link` gives the address to which a habit, or a screened text, is to lead.
    """
    templates = environment(__package__ or "").overlay(trim_blocks=False)  # keeps the spaces
    templates.globals.update(
        charts=charts,
        crowds=crowds,
        errors=errors,
        figures=figures,
        habits=habits,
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
    name = "claim-alone" if only else "report" if case.findings else "crowd"
    return templates.get_template(f"{name}.html").render(
        claim=only,
        findings=list(zip(case.findings, explanations, strict=False)),
        written=figures.day(datetime.now(UTC)),
    )


def write_report(case: Case, path: str | os.PathLike[str]) -> None:
    """Write a case's report, readable by its owner only. It replaces nothing but a report.

    A case that was made without `explain=True` has all its figures there, but no habits or texts.
    """
    REPORT.write(path, render(case))
