"""A colour and a shape for each author, or for each group where no author is named."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from whosehand.readers.sources.files import natural

# Okabe and Ito's colours, without the yellow, stay apart with any colour vision. Their number
# shares no factor with that of the shapes, so two neighbours in the key differ in both.
COLOURS = "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#000000"
SHAPES = "o", "s", "^", "D", "v", "P"
INK, QUIET = "#1d2530", "#5b6573"


class Mark(NamedTuple):
    colour: str
    shape: str


UNNAMED = Mark("#8a929c", "x")
PLAIN = Mark(QUIET, "o")
OTHER = Mark("#b4bac2", ".")


def marks(names: Sequence[str | None]) -> dict[str | None, Mark]:
    """Names beyond the marks that can be told apart, those with the fewest texts, share one."""
    ranked = [name for name, _ in Counter(names).most_common() if name]
    distinct = sorted(ranked[: len(COLOURS) * len(SHAPES)], key=natural)
    chosen: dict[str | None, Mark] = {
        name: Mark(COLOURS[at % len(COLOURS)], SHAPES[at % len(SHAPES)])
        for at, name in enumerate(distinct)
    }
    return {
        **chosen,
        **dict.fromkeys(ranked[len(distinct) :], OTHER),
        None: UNNAMED if ranked else PLAIN,
    }
