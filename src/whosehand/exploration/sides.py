"""Which texts lie on each side of a contrast."""

from collections.abc import Sequence

from whosehand.errors import UsageError, first_few, nearest
from whosehand.exploration.collection import Collection

THE_OTHERS = "the other texts"

Side = str | Sequence[str]


def chosen_sides(
    collection: Collection, first: Side, second: Side | None, column: str | None
) -> dict[str, list[int]]:
    """Each side's name and entries. Without a second side, it is all the other texts."""
    labels = _labels(collection, column)
    known = {label.casefold(): label for label in labels if label}
    if not known:
        raise UsageError(
            "No text has an author. Give each author a folder, name the files Author_Title, "
            "or give a table with an author column."
        )
    one = _named(first, known, column or "author")
    other = _named(second, known, column or "author") if second is not None else []
    if both := [name for name in one if name in other]:
        raise UsageError(f"{first_few(both)} is on both sides. Name each once.")
    folded = [known.get((label or "").casefold()) for label in labels]
    ours = [at for at, label in enumerate(folded) if label in one]
    theirs = [at for at, each in enumerate(folded) if (each in other if other else each not in one)]
    if not theirs:
        raise UsageError(f"Every text is on the side of {first_few(one)}. Add others' texts.")
    name, other_name = " + ".join(one), " + ".join(other) or THE_OTHERS
    return {name: ours, other_name if other_name != name else "the rest": theirs}


def _labels(collection: Collection, column: str | None) -> list[str | None]:
    if column is None or column.casefold() == "author":
        return [entry.author for entry in collection.entries]
    columns = {name.casefold(): name for row in collection.metadata for name in row}
    if column.casefold() not in columns:
        offer = nearest(column, columns) if columns else "Add a metadata.csv that has it."
        raise UsageError(f"The texts have no column '{column}'. {offer}")
    return [row.get(columns[column.casefold()]) for row in collection.metadata]


def _named(side: Side, known: dict[str, str], noun: str) -> list[str]:
    """A name, a list of names, or names joined by +."""
    if isinstance(side, str):
        side = [side] if side.strip().casefold() in known else side.split("+")
    for name in side or [""]:
        if name.strip().casefold() not in known:
            offer = nearest(name, known.values())
            offer = offer if len(offer) < 300 else f"There are {first_few(sorted(known.values()))}."
            raise UsageError(f"No text has the {noun} '{name}'. {offer}")
    return list(dict.fromkeys(known[name.strip().casefold()] for name in side))
