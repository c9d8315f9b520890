"""A result with all that its page and its downloads need. Reports are imported on first use."""

import re
from base64 import b64encode
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from itertools import count
from typing import Any

from markupsafe import Markup

import whosehand
from whosehand.reports.cells import Row


@dataclass(frozen=True)
class Answer:
    """`template` shows the `values`, above the report if there is one.

    `about` and `erased` name stored things as `remove` does, such as "case case-0123456789".
    """

    name: str
    json: Any
    rows: Sequence[Row]
    template: str | None = None
    values: Mapping[str, Any] = field(default_factory=dict)
    page: str = ""
    """The report as it is shown, with its links."""
    report: Callable[[], str] | None = None
    linked: "Linked | None" = None
    about: Sequence[str] = ()
    erased: Sequence[str] = ()

    @property
    def style(self) -> str:
        return self.page.partition("<style>")[2].partition("</style>")[0]


class Linked:
    """The habits and the screened texts of a case that have a page of their own, by number."""

    def __init__(self, case: "whosehand.Case") -> None:
        self.case, self.parts = case, dict[str, "whosehand.Habit | whosehand.Claim"]()
        self._numbers = count()

    def page(self, only: "whosehand.Claim | None" = None) -> str:
        return whosehand.render(self.case, only=only, link=self._address)

    def _address(self, part: Any) -> str:
        self.parts[number := str(next(self._numbers))] = part
        return f"?part={number}"


def body_of(page: str) -> Markup:
    """A report has escaped its users' text, so every tag in it is its own."""
    inside = page.partition("<main>")[2].rpartition("</main>")[0]
    return Markup(re.sub("<style[^<]*</style>", "", inside))  # a plot's, which the policy forbids


def case(found: "whosehand.Case") -> Answer:
    from whosehand.reports.case.summary import case_rows

    linked = Linked(found)
    return Answer(
        found.name,
        found.as_json(),
        case_rows(found),
        page=linked.page(),
        report=lambda: whosehand.render(found),
        linked=linked,
        about=[f"case {found.name}"],
    )


def replay(replayed: "whosehand.Replay") -> Answer:
    json = replayed.as_json()
    return replace(case(replayed.case), json=json, rows=[json], template="replay", values=json)


def exploration(found: "whosehand.Exploration", title: str) -> Answer:
    page = whosehand.render_page(found, title)
    return Answer("collection", found.as_json(), list(found), page=page, report=lambda: page)


def record(found: "whosehand.Record") -> Answer:
    return Answer("result", found.as_json(), [found], "stored", found)


def removal(done: "whosehand.Removal") -> Answer:
    json = asdict(done)
    return Answer("removal", json, [json], "removal", json, erased=done.removed)


def evaluation(
    workspace: "whosehand.Workspace",
    runs: Sequence[str],
    intervals: bool = False,
    summary: "whosehand.RunSummary | None" = None,
) -> Answer:
    """The JSON of a run that has just been made is its `summary`, as on the command line."""
    from whosehand.reports import evaluation as tables
    from whosehand.reports.plots import runs_as_svg

    measured = workspace.evaluate(*runs, intervals=intervals)
    values: dict[str, Any] = {"runs": runs, "summary": summary, "comparisons": {}, "remarks": []}
    values |= {
        "table": tables.evaluation_table(measured),
        "notes": tables.evaluation_notes(measured),
    }
    if len(set(runs)) > 1:
        try:
            differences = workspace.compare(*runs)
            values["comparisons"] = tables.comparison_tables(differences)
            values["remarks"] = tables.comparison_notes(differences)
        except whosehand.WhosehandError as error:  # as when they have no problem in common
            values["remarks"] = [str(error)]
    plots = runs_as_svg({run: workspace.results(run) for run in runs})
    values["plots"] = [f"data:image/svg+xml;base64,{b64encode(p.encode()).decode()}" for p in plots]
    json, about = (summary or measured).as_json(), [f"run {run}" for run in runs]
    return Answer("evaluation", json, measured, "evaluation", values, about=about)
