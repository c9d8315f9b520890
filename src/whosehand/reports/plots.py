"""ROC, score and calibration plots of some runs, with a panel for each group."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from math import ceil
from pathlib import Path
from textwrap import fill

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from whosehand.metrics.curves import reliability, roc
from whosehand.metrics.measures import Bools, Floats
from whosehand.output import PLOT
from whosehand.reports.canvas import canvas, content_of, sheet
from whosehand.reports.escaping import printable
from whosehand.results import Result

Panels = Mapping[str, Mapping[str, tuple[Bools, Floats]]]  # truth and scores, by group and run
Surface = Callable[[float, float], AbstractContextManager[Figure]]  # by width and height

NAMES = "roc", "scores", "calibration"
_PANELS_A_ROW = 3
_SAME, _DIFFERENT = "#0072b2", "#e69f00"  # told apart with any colour vision


def run_plots(folder: Path) -> list[Path]:
    """Where `plot_runs` will write. Refuses a place that is taken."""
    return [PLOT.check(folder / f"{name}.png") for name in NAMES]


def plot_runs(results: Mapping[str, Sequence[Result]], folder: Path) -> list[Path]:
    """Write roc.png, scores.png and calibration.png for the results of these runs, by name."""
    paths = run_plots(folder)
    for name, path in zip(NAMES, paths, strict=True):
        _plot(results, name, partial(canvas, path))
    return paths


def run_plot(results: Mapping[str, Sequence[Result]], name: str, format: str) -> bytes:
    """One of the same three plots, as "svg" or "png"."""
    drawn = []

    @contextmanager
    def kept(width: float, height: float) -> Iterator[Figure]:
        with sheet(width, height) as figure:
            yield figure
            drawn.append(content_of(figure, format))

    _plot(results, name, kept)
    return drawn[0]


def _plot(results: Mapping[str, Sequence[Result]], name: str, on: Surface) -> None:
    panels: dict[str, dict[str, tuple[Bools, Floats]]] = {}
    for run, answers in results.items():
        labelled = [each for each in answers if each.truth is not None]
        for group in sorted({each.group for each in labelled}):
            truth, scores = zip(
                *((e.truth, e.score) for e in labelled if e.group == group), strict=True
            )
            panels.setdefault(group, {})[run] = np.array(truth), np.array(scores)
    colours = {run: f"C{number}" for number, run in enumerate(results)}
    if name == "scores":
        _plot_scores(on, panels)
    else:
        (_plot_roc if name == "roc" else _plot_calibration)(on, panels, colours)


def _plot_roc(on: Surface, panels: Panels, colours: Mapping[str, str]) -> None:
    with _grid(on, [*panels], "False positive rate", "True positive rate") as grid:
        for axes, runs in zip(grid, panels.values(), strict=True):
            _diagonal(axes)
            for run, (truth, scores) in runs.items():
                if truth.any() and not truth.all():
                    axes.plot(*roc(truth, scores), color=colours[run], label=_entry(run))
            if len(axes.lines) == 1:
                axes.text(0.5, 0.7, "undefined: one class", ha="center")


def _plot_calibration(on: Surface, panels: Panels, colours: Mapping[str, str]) -> None:
    with _grid(on, [*panels], "Mean score", "Share of same-author problems") as grid:
        for axes, runs in zip(grid, panels.values(), strict=True):
            _diagonal(axes)
            for run, answers in runs.items():
                points = reliability(*answers)
                axes.plot(*points, "o-", markersize=4, color=colours[run], label=_entry(run))


def _plot_scores(on: Surface, panels: Panels) -> None:
    answers = {
        f"{group}: {run}": each for group, runs in panels.items() for run, each in runs.items()
    }
    across = max(map(len, panels.values()))
    with _grid(
        on, [*answers], "Score", "Problems", across if across > 1 else _PANELS_A_ROW
    ) as grid:
        for axes, (truth, scores) in zip(grid, answers.values(), strict=True):
            bins = _bins(scores)
            axes.hist(scores[truth], bins, color=_SAME, alpha=0.6, label="same author")
            axes.hist(scores[~truth], bins, color=_DIFFERENT, alpha=0.6, label="different authors")
            axes.axvline(0.5, color="black", linewidth=0.8)
            axes.locator_params(axis="y", integer=True)


@contextmanager
def _grid(
    on: Surface, titles: Sequence[str], x: str, y: str, across: int = _PANELS_A_ROW
) -> Iterator[list[Axes]]:
    """A panel for each title, under one legend."""
    columns = min(len(titles), across)
    rows = ceil(len(titles) / columns)
    with on(max(3.2 * columns, 4.5), 2.8 * rows + 0.8) as figure:
        grid = [
            figure.add_subplot(rows, columns, at + 1, title=_folded(t))
            for at, t in enumerate(titles)
        ]
        yield grid
        figure.supxlabel(x)
        figure.supylabel(y)
        pairs = (zip(*axes.get_legend_handles_labels(), strict=True) for axes in grid)
        if legend := {name: handle for pair in pairs for handle, name in pair}:
            across = columns + (max(map(len, legend)) < 24)  # long names would pass the edges
            figure.legend(legend.values(), legend, loc="outside upper center", ncols=across)


def _bins(scores: Floats) -> list[float]:
    """Edges around 0.5, so that no bar mixes the two answers."""
    reach = max(float(np.abs(scores - 0.5).max()), 0.001) * 1.001
    return [0.5 + reach * step / 12 for step in range(-12, 13)]


def _diagonal(axes: Axes) -> None:
    axes.plot([0, 1], [0, 1], color="lightgrey", linestyle="--")


def _folded(name: str) -> str:
    return fill(printable(name), 36)


def _entry(run: str) -> str:
    # A legend leaves out a label that starts with an underscore.
    return f" {_folded(run)}"
