"""Evaluations and comparisons as tables. The table format has headings and wording of its own."""

from collections.abc import Mapping, Sequence

from whosehand.metrics.bootstrap import CONFIDENCE, ENOUGH_CLUSTERS, Difference, Interval, Support
from whosehand.metrics.measures import Measures
from whosehand.reports.cells import Figure, Row
from whosehand.reports.tables import show, show_one
from whosehand.workspace.evaluation import Evaluation

_HEADINGS = {
    "auc": "AUC",
    "c_at_1": "c@1",
    "f1": "F1",
    "f05u": "F0.5u",
    "brier": "Brier",
    "cllr": "Cllr",
    "cllr_min": "Cllr-min",
}
_BRACKETS = f"In brackets: {CONFIDENCE:.0%} intervals, from resampling clusters."
_FEW = (
    f"* Too few clusters: problems that share texts leave the worth of under {ENOUGH_CLUSTERS} "
    "independent ones, so an interval means little. One cluster gives none."
)


def heading(measure: str) -> str:
    return _HEADINGS.get(measure, measure)


def show_measures(measures: Measures, format: str) -> None:
    show_one(_headed(measures) if format == "table" else measures, format)


def show_evaluation(evaluation: Sequence[Evaluation], format: str, without: str = "") -> None:
    """`without` is a measure to leave out of the table format."""
    rows, notes = evaluation_table(evaluation), evaluation_notes(evaluation)
    if format != "table":
        show(evaluation, format, notes=[note for note in notes if note != _BRACKETS])
    else:
        show(rows, format, columns=[c for c in rows[0] if c != heading(without)], notes=notes)


def evaluation_table(evaluation: Sequence[Evaluation]) -> list[Row]:
    several = len({row.run for row in evaluation}) > 1
    return [
        {
            **({"run": row.run} if several else {}),
            "group": _starred(row.group, row.support),
            **_headed(row.measures, row.intervals),
        }
        for row in evaluation
    ]


def evaluation_notes(evaluation: Sequence[Evaluation]) -> list[str]:
    calibrations = {row.run: row.calibration for row in evaluation}
    notes = [f"Scores of {run}: {calibration}." for run, calibration in calibrations.items()]
    notes += [_FEW] * any(row.support and row.support.too_few for row in evaluation)
    return notes + [_BRACKETS] * bool(evaluation[0].intervals)


def show_comparison(differences: Sequence[Difference], format: str) -> None:
    if format != "table":
        show(differences, format, notes=comparison_notes(differences))
        return
    for title, rows in comparison_tables(differences).items():
        show(rows, format, title=title)
        print()
    show([], format, notes=comparison_notes(differences))


def comparison_tables(differences: Sequence[Difference]) -> dict[str, list[Row]]:
    """By title."""
    tables: dict[str, list[Row]] = {}
    for each in differences:
        title = f"{heading(each.measure)} of {each.run} minus {each.against}"
        tables.setdefault(title, []).append(
            {
                "group": _starred(each.group, each.support),
                "difference": None
                if each.difference is None
                else Figure(f"{each.difference:+.3f}"),
                "interval": each.interval and Figure(_bracketed(each.interval, "+.3f")),
                "p": each.p and Figure(f"{each.p:.4f}"),
                "verdict": each.verdict,
            }
        )
    return tables


def comparison_notes(differences: Sequence[Difference]) -> list[str]:
    note = (
        f"The {CONFIDENCE:.0%} intervals and p come from resampling clusters of problems that "
        "share texts, and are corrected for the number of comparisons."
    )
    return [note] + [_FEW] * any(each.support.too_few for each in differences)


def _headed(measures: Measures, intervals: Mapping[str, Interval | None] | None = None) -> Row:
    cells = {}
    for name, value in measures.items():
        if value is None:
            value = Figure("undefined")
        elif intervals and (interval := intervals.get(name)):
            value = Figure(f"{value:.3f} {_bracketed(interval, '.2f')}")
        elif intervals and name in intervals:
            value = Figure(f"{value:.3f}{' ' * len(' [0.00, 0.00]')}")
        cells[heading(name)] = value
    return cells


def _bracketed(interval: Interval, digits: str) -> str:
    return f"[{interval.low:{digits}}, {interval.high:{digits}}]"


def _starred(group: str, support: Support | None) -> str:
    return f"{group} *" if support and support.too_few else group
