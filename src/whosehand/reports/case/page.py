"""The report: one HTML file that runs nothing and loads nothing."""

import os
from datetime import UTC, datetime

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from whosehand.output import REPORT
from whosehand.reports.case import charts, wording
from whosehand.reports.case.segments import draw_segments
from whosehand.reports.escaping import printable
from whosehand.studies.cases import records
from whosehand.studies.cases.records import Case, Explanation


def render(case: Case) -> str:
    """A case made without `explain` has no texts, pictures of its trials or features."""
    environment = Environment(
        loader=PackageLoader(__package__ or ""),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_inert,
    )
    environment.globals |= {"charts": charts, "wording": wording, "records": records}
    environment.globals["draw_segments"] = draw_segments
    explanations = case.explanations or [Explanation("")] * len(case.findings)
    return environment.get_template("report.html").render(
        case=case,
        kind=case.request.kind,
        findings=list(zip(case.findings, explanations, strict=True)),
        used=set(case.outcome.used),
        written=f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC",
    )


def write_report(case: Case, path: str | os.PathLike[str]) -> None:
    """Readable by its owner only. It replaces nothing but an earlier report."""
    REPORT.write(path, render(case))


def _inert(value: object) -> object:
    """Escaping keeps markup out; this also keeps out controls that reorder or hide text."""
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value
