"""Results that `pandas.DataFrame` takes as flat rows, and that a notebook shows as a table."""

from collections.abc import Iterator, Mapping
from html import escape
from inspect import get_annotations
from itertools import islice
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

    def __reduce__(self) -> tuple[type[Self], tuple[object, ...]]:
        return type(self), tuple(vars(self).values())


class Tabular:
    """A result that yields flat rows when it is iterated."""

    def __iter__(self) -> Iterator[Mapping[str, Any]]:
        raise NotImplementedError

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


def flat(fields: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """A nested mapping or dataclass gives columns named FIELD_KEY; a sequence is joined."""
    row: dict[str, Any] = {}
    for name, value in fields.items():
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


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.2g}" if 0 < abs(value) < 0.0005 else f"{value:.3f}"
    return "" if value is None else escape(str(value))
