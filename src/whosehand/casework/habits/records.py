"""What a report shows beside a finding, as plain data."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Source = Literal["word list", "background", "other writers"]
HabitKind = Literal["spelling", "spacing", "punctuation", "word", "phrase", "mark"]

# An oddity is a way of writing that most people lack. The other kinds are common words and marks.
ODDITIES: Sequence[HabitKind] = "spelling", "spacing", "punctuation"


class Quotation(NamedTuple):
    """A habit in its context, from the exhibit at `place` among the case's."""

    place: int
    before: str
    habit: str
    after: str


@dataclass(frozen=True)
class Habit:
    """A form that a reader can count. It speaks for one author if its `weight` is above 0.

    That is what it added to the likeness, or took from the ratio, as a log10 ratio.
    Rates are per 1,000 words. `in_population` is 0 for a form that is too rare to have a rate.
    """

    feature: str
    kind: HabitKind
    description: str
    weight: float
    in_questioned: float
    in_known: float
    in_population: float
    users: int
    """How many of the explanation's other `writers` have it."""
    times: tuple[int, int]
    """In the questioned and in the known texts."""
    spans: Sequence[tuple[int, int]]
    """In the explanation's text."""
    places: tuple[Sequence[Quotation], Sequence[Quotation]] = ((), ())
    """Every place where it occurs, in the questioned and in the known texts."""

    @property
    def quotations(self) -> list[Quotation]:
        """One from each side that has it."""
        return [own[len(own) // 2] for own in self.places if own]


@dataclass(frozen=True)
class Explanation:
    """What a report adds to a finding, about its first candidate. It is not stored.

    The scores are the log10 ratios of trials like the case.
    """

    text: str
    same_scores: Sequence[float] = ()
    different_scores: Sequence[float] = ()
    habits: Sequence[Habit] = ()
    by_candidate: Mapping[str, Sequence[Habit]] = field(default_factory=dict)
    """The habits of each leading candidate."""
    likeness: Mapping[str, float] = field(default_factory=dict)
    """By kind of feature, the two sides' likeness as the calibration weighs it, in log10 ratios."""
    population: Sequence[Source] = ()
    """Where the habits' usual rates come from."""
    writers: int = 0
    """The other writers of the case, in whose whole texts the habits were also looked for."""
    sampled: bool = False
    """Whether the texts were so long that habits were counted only in the start of each."""
