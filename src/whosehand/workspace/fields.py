"""Dividing problems by one of their fields."""

from collections.abc import Sequence

from whosehand.errors import UsageError, nearest
from whosehand.metrics.scopes import MACRO, MICRO
from whosehand.store.database import Transaction
from whosehand.store.problems import Fields, StoredProblem, fields_of

_MOST_VALUES = 200
_NOT_GIVEN = "not given"
# These have thousands of values, and what matters is whether the two sides share one.
_COMPARED = "fandoms", "authors"


def labels_of(transaction: Transaction, problems: Sequence[StoredProblem], by: str) -> list[str]:
    """Each problem's value of a field."""
    labels = [
        _labels(*pair) for pair in zip(problems, fields_of(transaction, problems), strict=True)
    ]
    offered = set[str]().union(*labels)
    typed = by.strip().lower()
    name = typed if typed in offered else typed.replace("-", "_")
    if name not in offered:
        raise UsageError(f"These problems have no field '{by}'. {nearest(name, offered)}")
    values = [own.get(name, _NOT_GIVEN) for own in labels]
    if len(set(values)) > _MOST_VALUES:
        remedy = f"Try `by=same_{name}`." if f"same_{name}" in offered else "Choose another."
        raise UsageError(f"The field {name} has over {_MOST_VALUES} values. {remedy}")
    return [f"'{value}'" if value in (MACRO, MICRO) else value for value in values]


def _labels(problem: StoredProblem, fields: Fields) -> dict[str, str]:
    labels = {"language": problem.language, "known_texts": str(len(problem.texts) - 1)}
    for name, value in fields.items():
        if isinstance(value, str):
            labels[name] = value
        else:
            labels[f"same_{name}"] = agree = "same" if len(set(value)) == 1 else "different"
            labels[name] = agree if name in _COMPARED else " and ".join(sorted(value))
    return labels | {"group": problem.group}
