"""Values as they appear in a table's cells."""

from collections.abc import Mapping, Sequence
from dataclasses import fields, is_dataclass
from datetime import date
from math import isfinite

Row = Mapping[str, object]


class Figure(str):
    """A figure that is already formatted: it is aligned like a number, and never folded."""


def plain(value: object) -> object:
    """The value in JSON's own types. NaN and infinity, which JSON lacks, become None."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if is_dataclass(value) and not isinstance(value, type):
        value = {field.name: getattr(value, field.name) for field in fields(value)}
    match value:
        case float():
            return value if isfinite(value) else None
        case None | int() | str():
            return value
        case Mapping():
            return {str(key): plain(item) for key, item in value.items()}
        case list() | tuple():
            return [plain(item) for item in value]
        case date():
            return value.isoformat()
    return str(value)


def readable(value: object) -> str:
    """The value as a reader wants it, with figures to three decimals."""
    match value := plain(value):
        case None:
            return "-"
        case bool():
            return "yes" if value else "no"
        case float():
            return f"{value:.2g}" if 0 < abs(value) < 0.0005 else f"{value:.3f}"
        case dict():
            return ", ".join(f"{key}={item}" for key, item in value.items())
        case list():
            return ", ".join(map(readable, value))
    return str(value)


def holds_figures(rows: Sequence[Row], column: str) -> bool:
    values = (plain(row.get(column)) for row in rows)
    return any(isinstance(v, int | float | Figure) and not isinstance(v, bool) for v in values)


def all_columns(rows: Sequence[Row]) -> list[str]:
    return list(dict.fromkeys(column for row in rows for column in row))
