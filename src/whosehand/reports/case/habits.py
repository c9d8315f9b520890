"""A finding's habits in plain words, the same in the report and in the browser."""

from collections.abc import Sequence
from math import floor, log10

from whosehand.casework.habits.records import Explanation, Habit, Source

_SOURCES: dict[Source, str] = {
    "word list": "a list of the language's word frequencies",
    "background": "the background, which is the method's stock of other people's writing",
    "other writers": "the case's other writers",
}


def rarity(habit: Habit) -> str:
    """To two figures, since a population's rates are rounded."""
    if not habit.in_population:
        return "too rare for a rate"
    words = 1000 / habit.in_population
    return f"1 in {round(words, 1 - floor(log10(words))):,.0f} words"


def population(explanation: Explanation) -> str:
    """What the usual rates stand for."""
    sources = "; ".join(map(_SOURCES.__getitem__, explanation.population))
    if explanation.population == ["word list"]:
        return (
            f"The usual rates are estimates from {sources}. Its figures for punctuation and "
            "spacing are borrowed from other languages, and it knows no kind of text. What is rare "
            "there may be common in texts like these, which only other people's writing can show."
        )
    return (
        "The usual rates are estimates from these, as far as each is like the known texts: "
        f"{sources}. A habit may belong to a kind of text, a region or a trade, and not to one "
        "writer."
    )


def shares(explanation: Explanation) -> list[tuple[str, float]]:
    """Each kind's part of the likeness. Sizes add up to 1, and one below 0 took from it."""
    whole = sum(map(abs, explanation.likeness.values()))
    return [(kind, part / whole) for kind, part in explanation.likeness.items() if part]


def shared(habits: Sequence[Habit]) -> list[Habit]:
    return [each for each in habits if each.weight > 0]


def differing(habits: Sequence[Habit]) -> list[Habit]:
    return [each for each in habits if each.weight < 0]
