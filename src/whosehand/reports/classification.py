"""Prints a classification: the measures, the confusion table, and the works that went astray."""

from collections.abc import Sequence
from typing import Literal

from whosehand.exploration.records import Classification
from whosehand.reports.cells import Row
from whosehand.reports.tables import show, show_one, tell

Part = Literal["summary", "authors", "confusion", "astray", "works"]

_TITLES: dict[Part, str] = {
    "summary": "Each work left out in turn",
    "authors": "By author",
    "confusion": "Confusion: each row's works, by whom they were given to",
    "astray": "Works that went astray",
    "works": "Every work",
}
_WIDEST_GRID = 15
_MOST_ASTRAY = 30


def print_classification(result: Classification, format: str, only: Part | None = None) -> None:
    """JSON has everything. CSV holds one table, which is that of the works unless `only` says."""
    if only or format == "csv":
        part = only or "works"
        show(_rows(result, part), format, title=_TITLES[part], notes=result.warnings)
    elif format == "json":
        show_one(result.as_json(), format)
        tell(result.warnings)
    else:
        _print_tables(result, format)


def _print_tables(result: Classification, format: str) -> None:
    show(_rows(result, "summary"), format, title=_TITLES["summary"])
    print()
    if format == "table" and len(result.authors) + len(result.untested) > _WIDEST_GRID:
        show(_confused_with(result), format, title=_TITLES["authors"])
    else:
        show(_grid(result, numbered=format == "table"), format, title=_TITLES["confusion"])
    print()
    astray, notes = result.astray, list(result.warnings)
    if not astray:
        notes.insert(0, "No work went astray.")
    elif format == "table" and (more := astray[_MOST_ASTRAY:]):
        notes.insert(0, f"{len(more):,} more went astray. List them all with --only astray.")
    shown = astray[:_MOST_ASTRAY] if format == "table" else astray
    show(shown, format, title=_TITLES["astray"] if astray else "", notes=notes)


def _rows(result: Classification, part: Part) -> Sequence[Row]:
    if part == "confusion":
        return _grid(result, numbered=False)
    if part == "summary":
        sizes = {"authors": len(result.authors), "works": len(result.works)}
        return [sizes | {key: vars(result)[key] for key in ("accuracy", "macro_f1", "chance")}]
    rows: Sequence[Row] = getattr(result, part)
    return rows


def _grid(result: Classification, *, numbered: bool) -> list[Row]:
    """In a terminal the columns bear the rows' numbers, since names would not fit."""
    names = [*result.confusion, *result.untested]
    heads = {name: str(at) if numbered else name for at, name in enumerate(names, 1)}
    label = "true author" if "author" in names else "author"
    rows: list[Row] = []
    for name in names if numbered else result.confusion:
        given = result.confusion.get(name, {})
        cells = {heads[other]: given.get(other, None if numbered else 0) for other in names}
        rows.append({label: f"{heads[name]} {name}" if numbered else name, **cells})
    return rows


def _confused_with(result: Classification) -> list[Row]:
    """Too many authors for a grid: each row lists its errors instead."""
    rows: list[Row] = []
    for author in result.authors:
        given = sorted(result.confusion[author.author].items(), key=lambda pair: -pair[1])
        others = (f"{name} ({works})" for name, works in given if name != author.author)
        figures = {"works": author.works, "right": author.right, "f1": author.f1}
        rows.append({"author": author.author, **figures, "given to": ", ".join(others)})
    return rows
