"""A matplotlib figure that is saved to a file, with no pyplot state and no window."""

import io
import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import RLock
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.font_manager import get_font_names

from whosehand.output import PLOT

log = logging.getLogger(__name__)

_STYLE: dict[Any, object] = {
    "text.parse_math": False,  # a $ in a name is text
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "svg.fonttype": "none",  # text can be searched and edited, and shows in any script
    "svg.hashsalt": "whosehand",  # the same plot is the same file
}
# For the scripts that matplotlib's own font lacks, on Linux, macOS and Windows.
_FALLBACKS = "Noto Sans CJK JP", "Arial Unicode MS", "Microsoft YaHei", "Nirmala UI"
_MISSING = "Glyph .* missing"
_TURN = RLock()  # matplotlib's style is one for all threads


@contextmanager
def sheet(width: float, height: float) -> Iterator[Figure]:
    """A figure of this size in inches, in our style."""
    fonts = ["sans-serif", *(name for name in _FALLBACKS if name in get_font_names())]
    style: dict[Any, object] = {**_STYLE, "font.family": fonts}
    with _TURN, matplotlib.rc_context(style), warnings.catch_warnings():
        warnings.filterwarnings("ignore", _MISSING)
        yield Figure(figsize=(width, height), dpi=120, layout="constrained")


@contextmanager
def canvas(path: Path, width: float, height: float) -> Iterator[Figure]:
    """A sheet that is saved on leaving, in the format of the path's suffix."""
    format = path.suffix[1:].lower()
    with sheet(width, height) as figure:
        yield figure
        with PLOT.writing(path) as file, warnings.catch_warnings(record=True) as caught:
            warnings.filterwarnings("once", _MISSING)
            figure.savefig(file, format=format, metadata={"Creator": PLOT.mark})
    if format != "svg" and any("Glyph" in str(each.message) for each in caught):
        log.warning("No installed font has all the letters in %s. An .svg file shows them.", path)


def content_of(figure: Figure, format: str) -> bytes:
    """The file of a figure, as "svg" or "png". Call it while the figure's sheet is open."""
    about: dict[str, str | None] = {"Creator": PLOT.mark} | (
        {"Date": None} if format == "svg" else {}
    )
    figure.savefig(file := io.BytesIO(), format=format, metadata=about, dpi=200)
    return file.getvalue()
