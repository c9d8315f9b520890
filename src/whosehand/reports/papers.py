"""A paper's tables and figures, made again."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from whosehand.reports.escaping import printable
from whosehand.reports.tables import show, tell
from whosehand.research.papers.tables import PaperTable


def show_paper(tables: Sequence[PaperTable], format: str) -> None:
    if format == "json":
        show([table.as_json() for table in tables], format)
        return
    if format == "csv":
        rows = [{"exhibit": each.name, **row} for each in tables for row in each.rows]
        show(rows, format, notes=[f"{each.name}: {note}" for each in tables for note in each.notes])
        return
    for table in tables:
        title = f"{table.name}. {table.title}"
        if format != "table":
            print(f"% {title}" if format == "latex" else f"{title}\n")
        show(table.rows, format, title=title, notes=table.notes)
        print()


def plot_figures(tables: Sequence[PaperTable], folder: Path) -> None:
    """Write each figure as a bar chart: a cluster of bars a row, a bar for each other key."""
    from whosehand.reports.canvas import canvas

    for table in tables:
        if not table.name.startswith("Figure"):
            continue
        path = folder / f"{table.name.lower().replace(' ', '-')}.png"
        across, *series = table.rows[0]
        places, width = np.arange(len(table.rows)), 0.8 / len(series)
        with canvas(path, 8, 4) as figure:
            axes = figure.add_subplot(title=f"{table.name}. {table.title}", xlabel=across)
            for number, name in enumerate(series):
                heights = np.array([row[name] for row in table.rows], float)
                axes.bar(places + (number + 0.5) * width - 0.4, heights, width, label=name)
            axes.set_xticks(places, [printable(str(row[across])) for row in table.rows])
            axes.set_axisbelow(True)
            axes.grid(axis="y", color="gainsboro")
            figure.legend(loc="outside right center")
        tell([f"Wrote {path}."])
