"""What a workspace holds, as its callers see it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from whosehand.tabular import Record, Tabular, plain


class CorpusSummary(Record):
    name: str
    kind: str
    groups: int
    problems: int
    texts: int
    words: int


class StoredText(Record):
    """A document as a corpus holds it. `original` is the SHA-256 of the file's bytes."""

    digest: str
    wording: str
    characters: int
    words: int
    group: str
    language: str
    author: str | None
    path: str
    original: str
    details: Mapping[str, str] | None


class GroupSummary(Record):
    corpus: str
    kind: str
    group: str
    texts: int
    authors: int
    words: int
    problems: int
    with_truth: int


class CorpusProblem(Record):
    """`texts` (digests), `wordings` and `characters` each have the questioned text first."""

    name: str
    group: str
    language: str
    known_author: str | None
    truth: bool | None
    texts: tuple[str, ...]
    wordings: tuple[str, ...]
    characters: tuple[int, ...]


class CaseSummary(Record):
    name: str
    kind: str
    created_at: datetime
    title: str | None = None
    finding: str = ""
    texts: str = ""
    """The files that were in question."""


class Run(Record):
    name: str
    corpus: str
    method: str
    settings: Mapping[str, Any]
    seed: int
    options: Mapping[str, Any]
    versions: Mapping[str, str]
    calibration: str
    finished_at: datetime
    seconds: float

    def as_json(self) -> Any:
        return plain(vars(self))


class GroupCalibration(NamedTuple):
    """`parameters` has one entry for each voting member and fold."""

    group_name: str
    impostor_set: str | None
    fitted_on: str
    parameters: Sequence[Mapping[str, Any]]


@dataclass(frozen=True)
class RunRecord(Tabular):
    """A run as it was made. `pool_sizes` goes with `calibrations`, group by group."""

    run: Run
    calibrations: Sequence[GroupCalibration]
    pool_sizes: Sequence[int]

    def __iter__(self) -> Iterator[Mapping[str, Any]]:
        for (group, pool, fitted_on, _), size in zip(
            self.calibrations, self.pool_sizes, strict=True
        ):
            yield {"group": group, "pool": pool, "pool_size": size, "fitted_on": fitted_on}


class Result(Record):
    """One problem's answer, beside its truth as it stands now."""

    problem: str
    group: str
    truth: bool | None
    raw: float | None
    score: float
    decision: str
    details: Mapping[str, Any] | None

    def as_json(self) -> Any:
        return plain(vars(self))


class Feature(Record):
    """`share` is of all the text's features in that part of the set."""

    feature: str
    part: str
    count: int
    share: float


class TableSize(Record):
    """`bytes` is the content's own size, without indexes and the engine's overhead."""

    table: str
    rows: int
    bytes: int
