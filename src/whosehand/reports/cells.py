"""Values as they appear in a table's cells."""

from collections.abc import Mapping, Sequence

from whosehand.tabular import plain

Row = Mapping[str, object]


class Figure(str):
    """A figure that is already formatted: it is aligned like a number, and never folded."""


class Estimate(Figure):
    """A figure with its interval, which is empty if it has none. It may be its column's `best`."""

    figure: str
    interval: str
    best: bool

    @classmethod
    def of(cls, figure: str, interval: str, best: bool = False) -> "Estimate":
        # The padding keeps figures without an interval in line with the others.
        made = cls(f"{'best ' * best}{figure} {interval:{len('[0.00, 0.00]')}}")
        made.figure, made.interval, made.best = figure, interval, best
        return made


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
