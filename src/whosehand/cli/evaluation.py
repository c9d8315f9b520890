"""whosehand evaluate, whosehand export"""

from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from whosehand.cli.options import Db, Format
from whosehand.cli.session import opened
from whosehand.reports.tables import show

if TYPE_CHECKING:
    from whosehand.workspace.evaluation import Evaluation

app = Typer()


@app.command()
def evaluate(
    runs: Annotated[list[str], Argument(metavar="RUN...")], db: Db = None, format: Format = "table"
) -> None:
    """Measure runs against the truth: one row per group, then macro and micro."""
    with opened(db) as workspace:
        evaluation = workspace.evaluate(*runs)
    print_evaluation(evaluation, format)


@app.command()
def export(
    run: Annotated[str, Argument(metavar="RUN")],
    raw: Annotated[bool, Option("--raw", help="The method's own score.")] = False,
    db: Db = None,
) -> None:
    """Print a run's answers in PAN's form."""
    with opened(db) as workspace:
        results = workspace.results(run)
    for result in results:
        print(result.problem, (0.5 if result.raw is None else result.raw) if raw else result.score)


def print_evaluation(evaluation: Sequence["Evaluation"], format: str) -> None:
    rows = [{"run": row.run, "group": row.group, **asdict(row.measures)} for row in evaluation]
    show(rows, format, columns=["run", "group", "problems", "accuracy", "auc", "c_at_1", "final"])
