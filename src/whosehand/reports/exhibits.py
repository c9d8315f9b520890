"""A paper's tables and figures, made again."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np

from whosehand.reports.escaping import printable
from whosehand.reports.tables import show, tell
from whosehand.studies.papers.exhibits import Exhibit


def show_exhibits(exhibits: Sequence[Exhibit], format: str) -> None:
    if format == "json":
        show([asdict(exhibit) for exhibit in exhibits], format)
        return
    if format == "csv":
        rows = [{"exhibit": each.name, **row} for each in exhibits for row in each.rows]
        show(
            rows, format, notes=[f"{each.name}: {note}" for each in exhibits for note in each.notes]
        )
        return
    for exhibit in exhibits:
        title = f"{exhibit.name}. {exhibit.title}"
        if format != "table":
            print(f"% {title}" if format == "latex" else f"{title}\n")
        show(exhibit.rows, format, title=title, notes=exhibit.notes)
        print()


def plot_figures(exhibits: Sequence[Exhibit], folder: Path) -> None:
    """Write each figure as a bar chart: a cluster of bars a row, a bar for each other key."""
    from whosehand.reports.canvas import canvas

    for exhibit in exhibits:
        if not exhibit.name.startswith("Figure"):
            continue
        path = folder / f"{exhibit.name.lower().replace(' ', '-')}.png"
        across, *series = exhibit.rows[0]
        places, width = np.arange(len(exhibit.rows)), 0.8 / len(series)
        with canvas(path, 8, 4) as figure:
            axes = figure.add_subplot(title=f"{exhibit.name}. {exhibit.title}", xlabel=across)
            for number, name in enumerate(series):
                heights = np.array([row[name] for row in exhibit.rows], float)
                axes.bar(places + (number + 0.5) * width - 0.4, heights, width, label=name)
            axes.set_xticks(places, [printable(str(row[across])) for row in exhibit.rows])
            axes.set_axisbelow(True)
            axes.grid(axis="y", color="gainsboro")
            figure.legend(loc="outside right center")
        tell([f"Wrote {path}."])
