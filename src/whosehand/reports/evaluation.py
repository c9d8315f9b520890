"""Evaluations and comparisons as tables. Those for people have headings of their own."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from whosehand.metrics.bootstrap import CONFIDENCE, ENOUGH_CLUSTERS, Difference, Interval, Support
from whosehand.metrics.measures import Measures
from whosehand.metrics.scopes import MACRO, MICRO
from whosehand.reports.cells import Estimate, Figure, Row
from whosehand.reports.tables import FOR_PAPERS, show, show_one
from whosehand.workspace.conditions import Conditions
from whosehand.workspace.evaluation import Evaluation
from whosehand.workspace.matrix import MatrixCell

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
_UNLIKE = (
    "Not like with like: only some of these runs are known to have had the measured problems' own "
    "texts in their pool, which can decide a comparison."
)
_UNDEFINED = Figure("undefined")
_MANY_PROBLEMS = 2000


def heading(measure: str) -> str:
    return _HEADINGS.get(measure, measure)


def show_measures(measures: Measures, format: str) -> None:
    show_one(measures if format in ("json", "csv") else _headed(measures), format)


def show_evaluation(evaluation: Sequence[Evaluation], format: str, without: str = "") -> None:
    """`without` is a measure to leave out of the table format."""
    notes = evaluation_notes(evaluation)
    if format == "table":
        rows = evaluation_table(evaluation)
        show(rows, format, columns=[c for c in rows[0] if c != heading(without)], notes=notes)
    elif format in FOR_PAPERS:
        # Macro and micro say nothing new of a single group.
        sizes = Counter(row.run for row in evaluation)
        kept = [row for row in evaluation if sizes[row.run] > 3 or row.group not in (MACRO, MICRO)]
        show([_for_paper(row) for row in kept], format, notes=notes)
    else:
        show(evaluation, format, notes=[note for note in notes if note != _BRACKETS])


def evaluation_table(evaluation: Sequence[Evaluation]) -> list[Row]:
    """A single run's name and conditions are left to the notes."""
    several = len({row.run for row in evaluation}) > 1
    return [
        {
            **({"run": run_label(row.run, row.conditions)} if several else {}),
            row.by or "group": _starred(row.group, row.support),
            **(_condition_cells([row.conditions]) if several else {}),
            **_headed(row.measures, row.intervals),
        }
        for row in evaluation
    ]


def evaluation_notes(evaluation: Sequence[Evaluation]) -> list[str]:
    last = {row.run: row for row in evaluation}
    notes = [
        f"Scores of {run}: {row.calibration}. {_said(row.conditions)}" for run, row in last.items()
    ]
    notes += _unlike([row.conditions for row in last.values()])
    notes += [_FEW] * any(row.support and row.support.too_few for row in evaluation)
    return notes + [_BRACKETS] * bool(evaluation[0].intervals)


def run_label(run: str, conditions: Conditions) -> str:
    return f"{run} (outside)" if conditions.outside else run


def show_matrix(cells: Sequence[MatrixCell], format: str) -> None:
    rows: Sequence[Row] = cells if format in ("json", "csv") else matrix_table(cells)
    if format in FOR_PAPERS:
        rows = [
            {_capital(key) if at < 3 else key: row[key] for at, key in enumerate(row)}
            for row in rows
        ]
    show(rows, format, notes=matrix_notes(cells), whole=True)


def matrix_table(cells: Sequence[MatrixCell]) -> list[Row]:
    corpora = list(dict.fromkeys(cell.corpus for cell in cells))
    split = any(cell.group != MACRO for cell in cells)

    def place(cell: MatrixCell) -> tuple[int, bool, str]:
        return corpora.index(cell.corpus), cell.group in (MACRO, MICRO), cell.group

    headings, by_method = {}, defaultdict(list)
    for cell in sorted(cells, key=place):
        name = " ".join([cell.corpus] * (len(corpora) > 1) + [cell.group] * split)
        headings[place(cell)] = _starred(name, cell.support)
    for cell in cells:
        by_method[cell.method].append(cell)
    return [
        {
            f"method ({heading(own[0].measure)})": run_label(method, own[0].conditions),
            **_condition_cells([each.conditions for each in sorted(own, key=place)]),
            **dict.fromkeys(headings.values()),
            **{headings[place(c)]: _estimate(c.value, c.interval, c.problems, c.best) for c in own},
        }
        for method, own in by_method.items()
    ]


def matrix_notes(cells: Sequence[MatrixCell]) -> list[str]:
    notes = [f"{_BRACKETS} Each column's best is marked, which does not show that it is better."]
    if all(cell.group == MACRO for cell in cells):
        notes.append("A corpus's figure is the mean of its groups.")
    matched = {
        f"{cell.corpus} {cell.group} on {cell.conditions.trained_on} "
        + " and ".join(cell.conditions.training_groups): None
        for cell in cells
        if cell.conditions.training_groups and (len(notes) > 1 or cell.group not in (MACRO, MICRO))
    }
    notes += [f"Trained by language: {'; '.join(matched)}."] * bool(matched)
    notes += _unlike([cell.conditions for cell in cells])
    return notes + [_FEW] * any(cell.support.too_few for cell in cells)


def show_comparison(
    differences: Sequence[Difference], format: str, conditions: Mapping[str, Conditions]
) -> None:
    """`conditions` are by run."""
    notes = condition_notes(conditions) + comparison_notes(differences)
    if format in ("json", "csv"):
        show(differences, format, notes=notes)
    elif format in FOR_PAPERS:
        label = {run: run_label(run, had) for run, had in conditions.items()}
        rows = [
            {
                "Run": label[each.run],
                "Against": label[each.against],
                "Measure": heading(each.measure),
            }
            | {
                key if key == "p" else _capital(key): cell
                for key, cell in _difference(each).items()
            }
            for each in differences
        ]
        show(rows, format, notes=notes, whole=True)
    else:
        for title, table in comparison_tables(differences).items():
            show(table, format, title=title)
            print()
        show([], format, notes=notes)


def condition_notes(conditions: Mapping[str, Conditions]) -> list[str]:
    notes = [
        f"Run {run}{' came from outside' * had.outside}. {_said(had)}"
        for run, had in conditions.items()
    ]
    return notes + _unlike([*conditions.values()])


def comparison_tables(differences: Sequence[Difference]) -> dict[str, list[Row]]:
    """By title."""
    tables: dict[str, list[Row]] = {}
    for each in differences:
        title = f"{heading(each.measure)} of {each.run} minus {each.against}"
        tables.setdefault(title, []).append(_difference(each))
    return tables


def comparison_notes(differences: Sequence[Difference]) -> list[str]:
    note = (
        f"The {CONFIDENCE:.0%} intervals and p come from resampling clusters of problems that "
        "share texts, and are corrected for the number of comparisons."
    )
    return [note] + [_FEW] * any(each.support.too_few for each in differences)


def _difference(each: Difference) -> Row:
    return {
        "group": _starred(each.group, each.support),
        "difference": None if each.difference is None else Figure(f"{each.difference:+.3f}"),
        "interval": each.interval and Figure(_bracketed(each.interval, "+.3f")),
        "p": each.p and Figure(f"{each.p:.4f}"),
        "verdict": each.verdict,
    }


def _for_paper(row: Evaluation) -> Row:
    cells = {
        "run": run_label(row.run, row.conditions),
        (row.by or "group").replace("_", " "): _starred(row.group, row.support),
        **_condition_cells([row.conditions]),
        **_headed(row.measures, row.intervals),
    }
    return {_capital(key): cell for key, cell in cells.items()}


def _capital(words: str) -> str:
    return words if words.startswith(heading("c_at_1")) else words[:1].upper() + words[1:]


def _condition_cells(conditions: Sequence[Conditions]) -> Row:
    """Where a row's runs differ, their conditions come in the order of the columns."""
    return {
        "trained on": " / ".join(dict.fromkeys(each.trained_on for each in conditions)),
        "pool": " / ".join(dict.fromkeys(each.pool for each in conditions)),
    }


def _said(conditions: Conditions) -> str:
    return f"Trained on: {conditions.trained_on}. Pool: {conditions.pool}."


def _unlike(conditions: Sequence[Conditions]) -> list[str]:
    return [_UNLIKE] * (len({bool(each.own_pool) for each in conditions}) > 1)


def _headed(measures: Measures, intervals: Mapping[str, Interval | None] | None = None) -> Row:
    cells = {}
    for name, value in measures.items():
        if intervals and name in intervals:
            value = _estimate(value, intervals[name], measures.problems)
        cells[heading(name)] = _UNDEFINED if value is None else value
    return cells


def _estimate(
    value: float | None, interval: Interval | None, problems: int, best: bool = False
) -> Figure:
    if value is None:
        return _UNDEFINED
    # Among thousands of problems, two decimals would give both ends alike.
    digits = ".3f" if problems >= _MANY_PROBLEMS else ".2f"
    return Estimate.of(f"{value:.3f}", _bracketed(interval, digits) if interval else "", best)


def _bracketed(interval: Interval, digits: str) -> str:
    return f"[{interval.low:{digits}}, {interval.high:{digits}}]"


def _starred(group: str, support: Support | None) -> str:
    return f"{group} *" if support and support.too_few else group
