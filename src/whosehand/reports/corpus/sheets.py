"""What the plots of a corpus share: a width, a heading, and the room that text takes."""

from collections.abc import Callable
from functools import cache
from textwrap import fill
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import findfont
from matplotlib.ft2font import FT2Font, LoadFlags
from rich.cells import cell_len

from whosehand.reports.canvas import content_of, sheet
from whosehand.reports.corpus.palette import QUIET
from whosehand.reports.escaping import printable

WIDTH = 9.0  # inches


class Plot(NamedTuple):
    """How to draw something, on a figure of this size in inches."""

    draw: Callable[[Figure], None]
    width: float
    height: float

    def content(self, format: str) -> bytes:
        """Its file, as "svg" or "png"."""
        with sheet(self.width, self.height) as figure:
            self.draw(figure)
            return content_of(figure, format)


def heading(figure: Figure, method: str) -> None:
    """A plot names its method, so that it can be cited wherever it is pasted."""
    figure.set_layout_engine("none")
    top = 1 - 0.1 / figure.get_figheight()
    figure.text(0.01, top, fill(printable(method), 125), va="top", size=9, color=QUIET)


def panel(figure: Figure, left: float, right: float, top: float, bottom: float) -> Axes:
    """Axes with these margins in inches. Working a layout out is slow with hundreds of labels."""
    width, height = figure.get_size_inches()
    size = 1 - (left + right) / width, 1 - (top + bottom) / height
    return figure.add_axes((left / width, bottom / height, *size))


def inches(text: str, size: float) -> float:
    """How wide a text is at a size in points, in matplotlib's font. A browser's is no wider."""
    return sum(map(_width, text)) * size / 72


@cache
def _width(character: str) -> float:
    """In ems. A letter that the font lacks may be as wide as a Chinese one."""
    font = FT2Font(findfont("DejaVu Sans"))
    if not font.get_char_index(ord(character)):
        return 1.1 * bool(cell_len(character))
    return 1.04 * font.load_char(ord(character), LoadFlags.NO_SCALE).horiAdvance / font.units_per_EM
