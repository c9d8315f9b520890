"""What users are shown of a background."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from whosehand.tabular import Record, Tabular


class GenreSummary(Record):
    """The figures are for its own trials nearest to 250 questioned words and 1,000 known.

    Each was calibrated without its half of the authors. `found` and `false_different` are shares
    of the true authors; `false_same` is the share of the strangers who are nearest in subject.
    """

    genre: str
    learning_authors: int
    calibration_authors: int
    words: int
    cllr: float
    found: float
    false_same: float
    false_different: float


@dataclass(frozen=True)
class BackgroundSummary(Tabular):
    language: str
    fingerprint: str
    features: int
    genres: Sequence[GenreSummary]

    def __iter__(self) -> Iterator[Mapping[str, object]]:
        return iter(self.genres)
