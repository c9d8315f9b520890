"""A paper's figures and tables, made again."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from whosehand.tabular import Tabular, plain

T = TypeVar("T")

# Both papers use the PAN 2014 training corpus, and list its groups in this order.
PAN14_GROUPS = (
    "dutch-essays",
    "dutch-reviews",
    "english-essays",
    "english-novels",
    "greek-articles",
    "spanish-articles",
)
PAPER_CORPUS = "The paper's figures are for the PAN 2014 training corpus."


@dataclass(frozen=True)
class PaperTable(Tabular):
    """One figure or table. A row's first key names it; keys with "paper" hold published figures."""

    name: str
    title: str
    rows: Sequence[Mapping[str, object]]
    notes: Sequence[str] = ()

    def __iter__(self) -> Iterator[Mapping[str, object]]:
        return iter(self.rows)

    def as_json(self) -> Any:
        return plain(vars(self))


def published_for(group: str, figures: Sequence[T]) -> T | None:
    """The group's entry in a sequence that follows PAN14_GROUPS, if the papers have that group."""
    return dict(zip(PAN14_GROUPS, figures, strict=True)).get(group)
