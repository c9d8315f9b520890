"""A matplotlib figure that is saved to a file, with no pyplot state and no window."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from whosehand.output import PLOT

_STYLE: dict[Any, object] = {
    "text.parse_math": False,  # a $ in a name is text
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
}


@contextmanager
def canvas(path: Path, width: float, height: float) -> Iterator[Figure]:
    """A figure of this size in inches, saved on leaving in the format of the path's suffix."""
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure(figsize=(width, height), dpi=120, layout="constrained")
        yield figure
        with PLOT.writing(path) as file:
            figure.savefig(file, format=path.suffix[1:].lower(), metadata={"Creator": PLOT.mark})
