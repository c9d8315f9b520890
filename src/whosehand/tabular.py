"""Results that give their own JSON, flat rows for pandas, and a table in a notebook."""

from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass
from datetime import date
from html import escape
from inspect import get_annotations
from itertools import islice
from math import isfinite
from typing import Any, ClassVar, Self, TypeVar, dataclass_transform

T = TypeVar("T", bound=Mapping[str, Any])

_SHOWN_ROWS = 200


@dataclass_transform(frozen_default=True)
class Record(dict[str, Any]):
    """A result whose fields are attributes, and which is also the dict of its flat row.

    It is no dataclass, because pandas would keep a dataclass's nested fields nested.
    """

    __match_args__: ClassVar[tuple[str, ...]]

    def __init_subclass__(cls) -> None:
        cls.__match_args__ = tuple(get_annotations(cls))  # type: ignore[misc]

    def __init__(self, *values: object, **named: object) -> None:
        given = dict(zip(self.__match_args__, values, strict=False), **named)
        for name in self.__match_args__:
            setattr(self, name, given[name] if name in given else getattr(type(self), name))
        super().__init__(self.row())

    @classmethod
    def of(cls, source: object) -> Self:
        """From an object that has these fields, among others."""
        return cls(*(getattr(source, name) for name in cls.__match_args__))

    def row(self) -> dict[str, Any]:
        return flat(vars(self))

    def as_json(self) -> Any:
        """What the command prints in the format "json", in Python's plain types."""
        return plain(self)

    def __reduce__(self) -> tuple[type[Self], tuple[object, ...]]:
        return type(self), tuple(vars(self).values())


class Tabular:
    """A result that yields flat rows when it is iterated."""

    def __iter__(self) -> Iterator[Mapping[str, Any]]:
        raise NotImplementedError

    def as_json(self) -> Any:
        """What the command prints in the format "json", in Python's plain types."""
        return [row.as_json() if isinstance(row, Record) else plain(row) for row in self]

    def _repr_html_(self) -> str:
        rest = iter(self)
        rows = list(islice(rest, _SHOWN_ROWS))
        columns = list(dict.fromkeys(column for row in rows for column in row))
        lines = ["".join(f"<th>{escape(column)}</th>" for column in columns)]
        lines += ["".join(f"<td>{_cell(row.get(c))}</td>" for c in columns) for row in rows]
        body = "".join(f"<tr>{line}</tr>" for line in lines)
        count = f"<p>{len(rows)} of {len(rows) + sum(1 for _ in rest):,} rows</p>"
        # The classes keep MathJax from reading what lies between two dollar signs.
        return f'<table class="tex2jax_ignore mathjax_ignore">{body}</table>{count}'


class Table(list[T], Tabular):
    """A list of records, or of flat dicts."""


def flat(nested: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """A nested mapping or dataclass gives columns named FIELD_KEY; a sequence is joined."""
    row: dict[str, Any] = {}
    for name, value in nested.items():
        if value is None or isinstance(value, (str, int, float)):
            row[f"{prefix}{name}"] = value
        elif isinstance(value, Mapping):
            row |= flat(value, f"{prefix}{name}_")
        elif hasattr(value, "__dataclass_fields__"):
            row |= flat(vars(value), f"{prefix}{name}_")
        else:
            joined = isinstance(value, (list, tuple))
            row[f"{prefix}{name}"] = ", ".join(map(str, value)) if joined else value
    return row


def plain(value: object) -> Any:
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


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.2g}" if 0 < abs(value) < 0.0005 else f"{value:.3f}"
    return "" if value is None else escape(str(value))
