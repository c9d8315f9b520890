"""Rich tables that fit the terminal. Text folds; figures that find no room go to a second table."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from whosehand.reports.cells import Row, holds_figures, readable
from whosehand.reports.escaping import printable

GAP = 2
NARROWEST_TEXT = 16


@dataclass
class _Column:
    heading: str
    cells: list[Text]
    figures: bool
    width: int

    @property
    def least(self) -> int:
        return self.width if self.figures else min(self.width, NARROWEST_TEXT)


def draw(
    rows: Sequence[Row],
    columns: Sequence[str],
    title: str = "",
    notes: Sequence[str] = (),
    *,
    styles: Mapping[tuple[int, str], str] | None = None,
    headings: bool = True,
) -> None:
    """Print a table. `styles` gives a Rich style to the cell at (row number, column)."""
    console = Console(highlight=False)
    if title:
        console.print(Text(printable(title), style="bold"))
    laid_out = [_column(rows, name, styles or {}) for name in columns] if rows else []
    for number, part in enumerate(_parts(laid_out, console.width)):
        if number:
            console.print()
        console.print(_table(part, console.width, headings), crop=False)
    for note in notes:
        console.print(Text(printable(note)))


def _column(rows: Sequence[Row], name: str, styles: Mapping[tuple[int, str], str]) -> _Column:
    heading = printable(name)
    cells = [
        Text(printable(readable(row.get(name))), style=styles.get((number, name), ""))
        for number, row in enumerate(rows)
    ]
    figures = holds_figures(rows, name)
    # A heading of several words folds rather than widen its column of figures.
    heading_lines = heading.split() if figures else [heading]
    width = max(1, *map(cell_len, heading_lines), *(cell.cell_len for cell in cells))
    return _Column(heading, cells, figures, width)


def _parts(columns: list[_Column], room: int) -> list[list[_Column]]:
    """Split the columns into tables that fit, each led by the columns that name a row."""
    labels = list(takewhile(lambda column: not column.figures, columns[:2])) or columns[:1]
    parts = [list(labels)] if labels else []
    for column in columns[len(labels) :]:
        needed = sum(other.least + GAP for other in parts[-1]) + column.least
        if needed > room and len(parts[-1]) > len(labels):
            parts.append(list(labels))
        parts[-1].append(column)
    return parts


def _table(columns: list[_Column], room: int, headings: bool) -> Table:
    widths = [min(column.width, max(room, column.least)) for column in columns]
    gaps = GAP * (len(columns) - 1)
    while sum(widths) + gaps > room:
        foldable = [i for i, column in enumerate(columns) if widths[i] > column.least]
        if not foldable:
            break
        widths[max(foldable, key=widths.__getitem__)] -= 1
    table = Table(
        box=box.SIMPLE_HEAD,
        show_header=headings,
        show_edge=False,
        pad_edge=False,
        padding=(0, 1, 0, 0),
        width=sum(widths) + gaps,
    )
    for column, width in zip(columns, widths, strict=True):
        table.add_column(
            Text(column.heading),
            justify="right" if column.figures else "left",
            overflow="fold",
            width=width,
        )
    for cells in zip(*(column.cells for column in columns), strict=True):
        table.add_row(*cells)
    return table
