"""Print rows to standard output as a table, JSON, CSV, Markdown or LaTeX."""

import csv
import io
import json
import sys
from collections.abc import Sequence
from typing import TextIO

from whosehand.reports.cells import Estimate, Row, all_columns, holds_figures, readable
from whosehand.reports.escaping import for_markdown, for_spreadsheet, printable
from whosehand.reports.latex import as_latex
from whosehand.tabular import plain

FOR_PAPERS = "markdown", "latex"


def show(
    rows: Sequence[Row],
    format: str,
    *,
    title: str = "",
    columns: Sequence[str] | None = None,
    notes: Sequence[str] = (),
    whole: bool = False,
) -> None:
    """Print `rows`. `title` and `columns` shape the table format only; the others give every key.

    Notes go under a table, and to standard error in the other formats. LaTeX that is too wide
    for a page comes in several tables, unless it must stay `whole`.
    """
    if format == "table":
        from whosehand.reports.terminal import draw

        draw(rows, columns or all_columns(rows), title, notes)
        return
    if format == "json":
        print_json(list(rows))
    elif names := all_columns(rows) or columns:
        if format == "latex":
            print(as_latex(rows, names, whole))
        else:
            (_print_csv if format == "csv" else _print_markdown)(rows, names)
    tell(notes)


def show_one(row: Row, format: str, *, title: str = "", notes: Sequence[str] = ()) -> None:
    """Print one record: an object in JSON, and a line for each key in a table."""
    if format == "table":
        from whosehand.reports.terminal import draw

        lines = [{"key": key, "value": readable(value)} for key, value in row.items()]
        draw(lines, ["key", "value"], title, notes, headings=False)
    elif format == "json":
        print_json(row)
        tell(notes)
    else:
        show([row], format, notes=notes)


def tell(notes: Sequence[str]) -> None:
    """Print notes to standard error."""
    for note in notes:
        print(printable(note), file=sys.stderr)


def print_json(value: object) -> None:
    print(json.dumps(plain(value), indent=2, allow_nan=False))


def _print_csv(rows: Sequence[Row], columns: Sequence[str]) -> None:
    _write_csv(rows, columns, sys.stdout)


def as_csv(rows: Sequence[Row]) -> str:
    _write_csv(rows, all_columns(rows), text := io.StringIO())
    return text.getvalue()


def _write_csv(rows: Sequence[Row], columns: Sequence[str], to: TextIO) -> None:
    def field(value: object) -> object:
        value = plain(value)
        if isinstance(value, bool | list | dict):
            value = json.dumps(value, ensure_ascii=False)
        return for_spreadsheet(value) if isinstance(value, str) else value

    writer = csv.writer(to, lineterminator="\n")
    writer.writerow(map(field, columns))
    writer.writerows([field(row.get(column)) for column in columns] for row in rows)


def _print_markdown(rows: Sequence[Row], columns: Sequence[str]) -> None:
    def cell(value: object) -> str:
        if isinstance(value, Estimate):
            return f"{'**' * value.best}{value.figure}{'**' * value.best} {value.interval}".strip()
        return for_markdown(readable(value))

    rule = ["---:" if holds_figures(rows, column) else "---" for column in columns]
    body = ([cell(row.get(column)) for column in columns] for row in rows)
    for cells in (map(for_markdown, columns), rule, *body):
        print(f"| {' | '.join(cells)} |")
