"""A result with all that its page and its downloads need. Reports are imported on first use."""

from base64 import b64encode
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from typing import Any

import whosehand
from whosehand.reports.cells import Row
from whosehand.workspace.holdings import Thing

MATRICES = (
    ("", "Measure each run instead"),
    *(("auc", "By AUC"), ("c_at_1", "By c@1"), ("f1", "By F1"), ("f05u", "By F0.5u")),
    *(("brier", "By Brier"), ("overall", "By overall"), ("final", "By final"), ("cllr", "By Cllr")),
)

_LEADING = "final", "Cllr"  # the measures that a narrow screen shows first


@dataclass(frozen=True)
class Answer:
    """`template` shows the `values`, above the report of the `case` if there is one."""

    name: str
    json: Any
    rows: Sequence[Row]
    template: str | None = None
    values: Mapping[str, Any] = field(default_factory=dict)
    case: "whosehand.Case | None" = None
    reports: Mapping[str, Callable[[], str | bytes]] = field(default_factory=dict)
    """By format."""
    plots: Mapping[str, Callable[[str], bytes]] = field(default_factory=dict)
    """By name. Each is given a format."""
    about: Sequence[Thing] = ()
    """The stored things with which it is erased."""

    def headed(self, heading: "whosehand.Heading") -> "Answer":
        """After an edit of the stored case."""
        if not self.case or (new := self.case.headed(heading)).heading == self.case.heading:
            return self
        edited = case(new)
        return replace(self, case=edited.case, reports=edited.reports)


def case(found: "whosehand.Case") -> Answer:
    from whosehand.reports.case.summary import case_rows

    def figure(format: str) -> bytes:
        from whosehand.reports.case import plot

        return plot.content(plot.figure_of(found), format)

    return Answer(
        found.name,
        found.as_json(),
        case_rows(found),
        case=found,
        reports=_reports(found),
        plots={"figure": figure} if found.findings else {},
        about=[("case", found.name)],
    )


def term(found: "whosehand.Term") -> Answer:
    return Answer("class", found.as_json(), list(found), reports=_reports(found))


def replay(replayed: "whosehand.Replay") -> Answer:
    json = replayed.as_json()
    return replace(case(replayed.case), json=json, rows=[json], template="replay", values=json)


def exploration(found: "whosehand.Exploration", title: str, corpora: Sequence[str]) -> Answer:
    from whosehand.reports.corpus.page import CorpusPage

    page = CorpusPage(found, title)
    return Answer(
        "collection",
        found.as_json(),
        list(found),
        "exploration",
        {"body": page.body, "notes": found.notes},
        reports={"html": page.whole},
        plots={name: plot.content for name, plot in page.plots.items()},
        about=[("corpus", name) for name in corpora],
    )


def record(found: "whosehand.Record", about: Thing) -> Answer:
    return Answer("result", found.as_json(), [found], "stored", found, about=[about])


def removal(done: "whosehand.Removal") -> Answer:
    json = asdict(done)
    return Answer("removal", json, [json], "removal", json)


def evaluation(
    workspace: "whosehand.Workspace",
    runs: Sequence[str],
    intervals: bool = False,
    by: str | None = None,
    summary: "whosehand.RunSummary | None" = None,
) -> Answer:
    """The JSON of a run that has just been made is its `summary`, as on the command line."""
    from whosehand.reports import evaluation as tables
    from whosehand.reports.plots import NAMES, run_plot

    measured = workspace.evaluate(*runs, intervals=intervals, by=by)
    values: dict[str, Any] = {"runs": runs, "summary": summary, "comparisons": {}, "remarks": []}
    values["table"] = list(map(_leading_first, tables.evaluation_table(measured)))
    values["notes"] = tables.evaluation_notes(measured)
    if len(set(runs)) > 1:
        try:
            differences = workspace.compare(*runs, by=by)
            values["comparisons"] = tables.comparison_tables(differences)
            values["remarks"] = tables.comparison_notes(differences)
        except whosehand.WhosehandError as error:  # as when they have no problem in common
            values["remarks"] = [str(error)]
    labels = {each.run: tables.run_label(each.run, each.conditions) for each in measured}
    results = {label: workspace.results(run) for run, label in labels.items()}
    plots = {name: partial(run_plot, results, name) for name in NAMES}
    values["plots"] = {name: b64encode(plot("svg")).decode() for name, plot in plots.items()}
    json, about = (summary or measured).as_json(), [("run", run) for run in runs]
    return Answer("evaluation", json, measured, "evaluation", values, plots=plots, about=about)


def matrix(
    workspace: "whosehand.Workspace", runs: Sequence[str], measure: str, by: str | None
) -> Answer:
    from whosehand.reports.evaluation import matrix_notes, matrix_table

    cells = workspace.matrix(*runs, measure=measure, by=by)
    values: dict[str, Any] = {"runs": runs, "summary": None, "remarks": [], "plots": {}}
    values |= {"table": matrix_table(cells), "notes": matrix_notes(cells)}
    about = [("run", run) for run in runs]
    return Answer("matrix", cells.as_json(), cells, "evaluation", values, about=about)


def _reports(found: "whosehand.Case | whosehand.Term") -> dict[str, Callable[[], str | bytes]]:
    return {"html": lambda: whosehand.render(found), "docx": lambda: whosehand.render_word(found)}


def _leading_first(row: Row) -> Row:
    """What the row is about, then the measures that sum it up, then the rest."""
    names = list(row)
    return {name: row[name] for name in (*names[: 1 + ("run" in row)], *_LEADING, *names)}
