"""whosehand evaluate, whosehand compare, whosehand export, whosehand score"""

from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from whosehand.cli.options import Db, Format, Groups
from whosehand.cli.session import opened
from whosehand.reports.escaping import printable
from whosehand.reports.tables import tell

app = Typer()

By = Annotated[
    str | None,
    Option(metavar="FIELD", help="Split by this field of the problems, such as discourse_types."),
]


@app.command()
def evaluate(
    runs: Annotated[list[str], Argument(metavar="RUN...")],
    intervals: Annotated[
        bool, Option("--intervals", help="Add 95% intervals, by resampling clusters of problems.")
    ] = False,
    matrix: Annotated[
        str | None,
        Option(metavar="MEASURE", help="Give one table of methods against corpora or groups."),
    ] = None,
    by: By = None,
    plots: Annotated[
        Path | None, Option(metavar="FOLDER", help="Write ROC, score and calibration plots here.")
    ] = None,
    db: Db = None,
    format: Format = "table",
) -> None:
    """Measure runs against the truth: one row per group, then macro and micro."""
    from whosehand.reports.evaluation import run_label, show_evaluation, show_matrix

    if plots:
        from whosehand.reports.plots import plot_runs, run_plots

        run_plots(plots)
    with opened(db) as workspace:
        if matrix is None:
            show = partial(show_evaluation, workspace.evaluate(*runs, intervals=intervals, by=by))
        else:
            show = partial(show_matrix, workspace.matrix(*runs, measure=matrix, by=by))
        results = {
            run_label(run, workspace.conditions(run)): workspace.results(run)
            for run in (runs if plots else ())
        }
    if plots:
        tell([f"Wrote {path}." for path in plot_runs(results, plots)])
    show(format)


@app.command()
def compare(
    runs: Annotated[list[str], Argument(metavar="RUN RUN...")],
    measures: Annotated[
        list[str] | None, Option("--measure", metavar="NAME", help="Else auc. May be repeated.")
    ] = None,
    groups: Groups = None,
    by: By = None,
    db: Db = None,
    format: Format = "table",
) -> None:
    """Give each pair of runs' difference, with an interval corrected for their number."""
    from whosehand.reports.evaluation import show_comparison

    with opened(db) as workspace:
        differences = workspace.compare(
            *runs, measures=measures or ["auc"], groups=groups or (), by=by
        )
        conditions = {run: workspace.conditions(run) for run in runs}
    show_comparison(differences, format, conditions)


@app.command()
def export(
    run: Annotated[str, Argument(metavar="RUN")],
    raw: Annotated[
        bool, Option("--raw", help="The method's own score, before centring or calibration.")
    ] = False,
    jsonl: Annotated[
        bool, Option("--jsonl", help="As JSON Lines, which PAN's evaluators read from 2020 on.")
    ] = False,
    db: Db = None,
) -> None:
    """Print a run's answers in PAN's form: a problem and its score on each line."""
    from whosehand.readers.pan.answers import answer_line

    with opened(db) as workspace:
        results = workspace.results(run)
    for result in results:
        score = result.raw if raw and result.raw is not None else result.score
        print(printable(answer_line(result.problem, score, jsonl)))


@app.command()
def score(
    answers: Annotated[str, Argument(metavar="ANSWERS", help="A problem and a score a line.")],
    truth: Annotated[str, Argument(metavar="TRUTH", help="A problem and Y or N a line.")],
    db: Annotated[str | None, Option(hidden=True)] = None,  # scripts give it to every command
    format: Format = "table",
) -> None:
    """Measure any system's answers. No database is needed."""
    from whosehand.reports.evaluation import show_measures

    with opened(db) as workspace:
        measures = workspace.score(answers, truth)
    show_measures(measures, format)
