"""A sweep as a coloured grid, as records, and as a heat map."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from whosehand.metrics.measures import LOWER_IS_BETTER, Floats, defined
from whosehand.metrics.scopes import MACRO
from whosehand.reports.cells import Row, readable
from whosehand.reports.escaping import printable
from whosehand.reports.evaluation import heading
from whosehand.reports.tables import show, show_one
from whosehand.workspace.runs.sweep import SELECTION_FOLDS, Sweep

_SHADES = ("#f7fbff", "#deebf7", "#c6dbef", "#9ecae1", "#6baed6", "#2171b5", "#08519c", "#08306b")
_FIRST_DARK_SHADE = 5
_WORDS_SHOWN = 3


class _Grid(NamedTuple):
    """`figures` is rows by columns."""

    title: str
    row_title: str
    rows: list[str]
    column_title: str
    columns: list[str]
    figures: Floats
    shades: np.ndarray  # the better the figure, the higher


def show_sweep(sweep: Sweep, format: str) -> None:
    scored = sum(cell.scored > 0 for cell in sweep.cells)
    notes = [
        f"{len(sweep.cells)} cells, {scored} with new scores. Scores: {sweep.calibration}.",
        f"Held out: the choice made again without each of {SELECTION_FOLDS} folds, and measured "
        "on that fold. Quote this figure; the other one flatters.",
    ]
    if recurring := [choice.group for choice in sweep.best if choice.texts_recur]:
        notes.append(f"Texts recur across the folds of: {', '.join(recurring)}.")
    if format == "json":
        show_one(sweep.as_json(), format, notes=notes)
    elif format == "table":
        _draw(sweep, notes)
    else:
        best = [
            f"Best for {choice.group}: {_described(choice.settings)}, {choice.figure:.3f}; "
            f"held out {readable(choice.held_out)}."
            for choice in sweep.best
        ]
        show(
            sweep.cells, format, notes=[f"The figures are {heading(sweep.measure)}.", *best, *notes]
        )


def plot_sweep(sweep: Sweep, path: Path) -> None:
    from whosehand.reports.canvas import canvas

    grid = _grid(sweep)
    size = min(3 + 0.55 * len(grid.columns), 60), min(2 + 0.3 * len(grid.rows), 60)
    with canvas(path, *size) as figure:
        axes = figure.add_subplot(title=grid.title, xlabel=grid.column_title, ylabel=grid.row_title)
        colours = "Blues_r" if sweep.measure in LOWER_IS_BETTER else "Blues"
        figure.colorbar(axes.imshow(grid.figures, cmap=colours, aspect="auto"))
        axes.set_xticks(range(len(grid.columns)), map(printable, grid.columns))
        if max(map(len, grid.columns)) > 6:
            axes.tick_params(axis="x", labelrotation=90)
        axes.set_yticks(range(len(grid.rows)), map(printable, grid.rows))
        for (row, column), value in np.ndenumerate(grid.figures):
            ink = _ink(int(grid.shades[row, column]))
            axes.text(column, row, readable(value), ha="center", va="center", color=ink, size=8)


def _draw(sweep: Sweep, notes: Sequence[str]) -> None:
    from whosehand.reports.terminal import draw

    grid = _grid(sweep)
    rows: list[Row] = [
        {grid.row_title: name, **dict(zip(grid.columns, map(defined, figures), strict=True))}
        for name, figures in zip(grid.rows, grid.figures, strict=True)
    ]
    styles = {
        (row, grid.columns[column]): f"{_ink(shade)} on {_SHADES[shade]}"
        for (row, column), shade in np.ndenumerate(grid.shades)
    }
    title = f"{grid.title}, by {grid.row_title} (down) and {grid.column_title} (across)"
    draw(rows, [grid.row_title, *grid.columns], title, styles=styles)
    print()
    best = [
        {
            "best for": choice.group,
            "cell": _described(choice.settings),
            heading(sweep.measure): choice.figure,
            "held out": choice.held_out,
            "run": choice.run,
        }
        for choice in sweep.best
    ]
    show(best, "table", notes=notes)


def _grid(sweep: Sweep) -> _Grid:
    """The last key runs across and the others down. With one key, the groups run across."""
    *down, across = sweep.grid
    if down:
        title, columns = f"Macro {heading(sweep.measure)}", _labels(sweep.grid[across])
        values = [cell.figures[MACRO] for cell in sweep.cells]
        row_cells = sweep.cells[:: len(columns)]
    else:
        title, columns = heading(sweep.measure), [*sweep.cells[0].figures]
        values = [figure for cell in sweep.cells for figure in cell.figures.values()]
        row_cells, down, across = sweep.cells, [across], "group"
    rows = [", ".join(_label(cell.settings[key]) for key in down) for cell in row_cells]
    figures = np.array(values, float).reshape(len(rows), len(columns))
    gains = np.ma.masked_invalid(-figures if sweep.measure in LOWER_IS_BETTER else figures)
    shades = np.ma.filled((gains - gains.min()) / np.ma.ptp(gains) * (len(_SHADES) - 1), 0)
    return _Grid(title, ", ".join(down), rows, across, columns, figures, shades.round().astype(int))


def _labels(values: Sequence[object]) -> list[str]:
    """Column headings, numbered if they would not differ otherwise."""
    labels = [_label(value) for value in values]
    return (
        labels if len({*labels}) == len(labels) else [f"{n}: {x}" for n, x in enumerate(labels, 1)]
    )


def _label(value: object) -> str:
    if isinstance(value, tuple | list):
        return f"{len(value)} words ({' '.join(value[:_WORDS_SHOWN])})"
    return str(value)


def _described(settings: Mapping[str, object]) -> str:
    return " ".join(f"{key}={_label(value)}" for key, value in settings.items())


def _ink(shade: int) -> str:
    return "#ffffff" if shade >= _FIRST_DARK_SHADE else "#000000"
