"""Tables that fit the terminal. Text folds; figures that find no room go to a second table."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

from rich.cells import cell_len
from rich.console import Console
from rich.segment import Segment, Segments
from rich.style import Style
from rich.text import Text

from whosehand.reports.cells import Row, holds_figures, readable
from whosehand.reports.escaping import printable

GAP = 2
NARROWEST_TEXT = 16


class _Cell(NamedTuple):
    text: str
    style: str


@dataclass
class _Column:
    heading: str
    cells: list[_Cell]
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
        console.print(Segments(_table(part, console, headings)), crop=False)
    for note in notes:
        console.print(Text(printable(note)))


def _column(rows: Sequence[Row], name: str, styles: Mapping[tuple[int, str], str]) -> _Column:
    heading = printable(name)
    cells = [
        _Cell(printable(readable(row.get(name))), styles.get((number, name), ""))
        for number, row in enumerate(rows)
    ]
    figures = holds_figures(rows, name)
    # A heading of several words folds rather than widen its column of figures.
    heading_lines = heading.split() if figures else [heading]
    width = max(1, *map(cell_len, heading_lines), *(cell_len(cell.text) for cell in cells))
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


def _widths(columns: list[_Column], room: int) -> list[int]:
    widths = [min(column.width, max(room, column.least)) for column in columns]
    gaps = GAP * (len(columns) - 1)
    while sum(widths) + gaps > room:
        foldable = [i for i, column in enumerate(columns) if widths[i] > column.least]
        if not foldable:
            break
        widths[max(foldable, key=widths.__getitem__)] -= 1
    return widths


def _table(columns: list[_Column], console: Console, headings: bool) -> Iterator[Segment]:
    """Rich's own Table takes ten times as long, which shows where a case has a hundred."""
    widths = _widths(columns, console.width)

    def row(cells: Sequence[_Cell], at_foot: bool = False) -> Iterator[Segment]:
        folded = [_lines(c.text, width, console) for c, width in zip(cells, widths, strict=True)]
        height = max(map(len, folded))
        for line in range(height):
            for at, (cell, own) in enumerate(zip(cells, folded, strict=True)):
                number = line - (height - len(own)) * at_foot
                text = own[number] if 0 <= number < len(own) else ""
                text = text.rstrip() if columns[at].figures else text
                room = " " * (widths[at] - cell_len(text))
                yield Segment(" " * GAP * (at > 0))
                yield Segment(
                    room + text if columns[at].figures else text + room,
                    Style.parse(cell.style) if cell.style else None,
                )
            yield Segment.line()

    if headings:
        yield from row([_Cell(column.heading, "bold") for column in columns], at_foot=True)
        rule = "-" if console.options.ascii_only else "─"
        yield from (Segment(rule * (sum(widths) + GAP * (len(widths) - 1))), Segment.line())
    for cells in zip(*(column.cells for column in columns), strict=True):
        yield from row(cells)


def _lines(text: str, width: int, console: Console) -> list[str]:
    if cell_len(text) <= width:
        return [text]
    return [line.plain for line in Text(text).wrap(console, width, overflow="fold")]
