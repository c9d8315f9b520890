"""What users are shown of a background."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from whosehand.tabular import Record, Tabular, plain


class GenreSummary(Record):
    """The figures are from trials of about 250 questioned words and 1,000 known.

    They were made of the `calibration_authors`, who were held back. `found` and `false_different`
    are shares of the true authors; `false_same` is the share of the strangers who are nearest in
    subject. A file from 0.2.0 has no figures.
    """

    genre: str
    learning_authors: int
    calibration_authors: int
    words: int
    cllr: float | None
    found: float | None
    false_same: float | None
    false_different: float | None


@dataclass(frozen=True)
class BackgroundSummary(Tabular):
    language: str
    fingerprint: str
    features: int
    genres: Sequence[GenreSummary]

    def __iter__(self) -> Iterator[Mapping[str, object]]:
        return iter(self.genres)

    def as_json(self) -> Any:
        return plain(vars(self))
