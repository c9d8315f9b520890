"""What attribution finds, as plain data."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from whosehand.tabular import Record, Table, Tabular, plain


@dataclass(frozen=True)
class RankValidation:
    """How the ranking did on passages of the candidates' own works, each work left out in turn.

    Rates are shares of the passages, with candidates counting alike. `named` reached a verdict
    among these candidates and `misnamed` a wrong one. `bound` is the largest log10 ratio to report.
    """

    candidates: int
    works: int
    passages: int
    words: int
    accuracy: float
    named: float
    misnamed: float
    bound: float


@dataclass(frozen=True)
class Shortlist:
    """What a first pass over so many `candidates` found for one text.

    `standings` has those who are to be weighed, and `others` the next nearest, in order.
    """

    candidates: int
    standings: Mapping[str, float]
    others: Sequence[str]


class ClassifiedWork(Record):
    """`predicted` is the first choice when the work is left out. `rank` is its author's place."""

    work: str
    author: str
    words: int
    predicted: str
    rank: int
    lead: float
    """By how much the first choice's score passes the second's."""


class AuthorResult(Record):
    """`precision` is None where no work was given to the author."""

    author: str
    works: int
    right: int
    precision: float | None
    recall: float
    f1: float


@dataclass(frozen=True)
class Classification(Tabular):
    """`confusion` counts the works of each true author by whom they were given to.

    `chance` is the accuracy of always naming the author with the most works. `untested` authors
    have a single work: they are rivals to the others, and are in neither measure.
    """

    accuracy: float
    macro_f1: float
    chance: float
    authors: Table[AuthorResult]
    works: Table[ClassifiedWork]
    confusion: Mapping[str, Mapping[str, int]]
    untested: Sequence[str]
    warnings: Sequence[str]

    @property
    def astray(self) -> Table[ClassifiedWork]:
        """The works that went to another author, the furthest astray first."""
        wrong = (work for work in self.works if work.predicted != work.author)
        return Table(sorted(wrong, key=lambda work: (-work.rank, -work.lead)))

    def __iter__(self) -> Iterator[Mapping[str, Any]]:
        return iter(self.works)

    def as_json(self) -> Any:
        return plain(vars(self) | {"astray": self.astray})
