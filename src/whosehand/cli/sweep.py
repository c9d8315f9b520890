"""whosehand sweep"""

from pathlib import Path
from typing import Annotated, Any

from typer import Option, Typer

from whosehand.cli import options
from whosehand.cli.session import opened
from whosehand.cli.shared import RUN_OPTIONS, with_options
from whosehand.output import PLOT
from whosehand.reports.tables import tell

app = Typer()


@app.command()
@with_options(RUN_OPTIONS)
def sweep(
    corpus: options.Corpus,
    grid: Annotated[
        list[str], Option(metavar="KEY=V1,V2,...", help="Values of a setting. May be repeated.")
    ],
    method: options.Method = "fusion",
    settings: options.Settings = None,
    measure: Annotated[str, Option(metavar="NAME", help="What to show and choose by.")] = "final",
    heat_map: Annotated[
        Path | None, Option(metavar="FILE", help="Write the grid as .png, .svg or .pdf.")
    ] = None,
    db: options.Db = None,
    format: options.Format = "table",
    **shared: Any,
) -> None:
    """Run a grid of settings, and judge the best cell on problems that did not choose it.

    Each cell is a stored run, so a sweep resumes and a wider grid computes only what is new.
    """
    from whosehand.reports.sweeps import plot_sweep, show_sweep

    heat_map = heat_map and PLOT.check(heat_map)
    with opened(db) as workspace:
        swept = workspace.sweep(
            corpus,
            method,
            options.parse_grid(grid),
            options.parse_settings(settings),
            measure=measure,
            **shared,
        )
    if heat_map:
        plot_sweep(swept, heat_map)
        tell([f"Wrote {heat_map}."])
    show_sweep(swept, format)
