"""Paints drawings with matplotlib: for a Word file, and as figures by themselves."""

import io
from collections.abc import Sequence
from pathlib import PurePath

from matplotlib import rcParams
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.patches import Circle

from whosehand.casework.case import Case
from whosehand.casework.findings import Finding
from whosehand.errors import UsageError
from whosehand.output import PLOT, Place
from whosehand.reports.canvas import canvas, content_of, sheet
from whosehand.reports.case import charts
from whosehand.reports.case.drawing import (
    INK,
    LARGE_SIZE,
    TEXT_SIZE,
    WIDTH,
    Box,
    Dot,
    Drawing,
    Label,
    Line,
)
from whosehand.reports.escaping import printable

INCHES = 6.5  # across

_POINTS = 72 * INCHES / WIDTH  # in one unit of a drawing
_NARROWER = 0.9  # matplotlib's type is wider than a browser's
_DOTS_AN_INCH = 220
_MOST_TEXTS = 40
_TITLE = 34  # units above each of several drawings
_ANCHORS = {"start": "left", "middle": "center", "end": "right"}


def figure_of(case: Case) -> list[Drawing]:
    """One drawing for each questioned text, under its name if there are several."""
    if not case.findings:
        raise UsageError("Only a case of `verify()` or `attribute()` has a figure.")
    if len(case.findings) > _MOST_TEXTS:
        raise UsageError(
            f"A figure holds {_MOST_TEXTS} questioned texts, and this case has "
            f"{len(case.findings):,}. Give fewer at a time."
        )
    drawings = []
    for finding in case.findings:
        if case.findings[1:]:
            name = Label(PurePath(finding.questioned).name, 2, _TITLE - 6, "start", INK, "strong")
            drawings.append(Drawing(finding.questioned, _TITLE, [name]))
        drawings.append(_answer(case, finding))
    return drawings


def save(drawings: Sequence[Drawing], path: Place) -> None:
    """One under another."""
    with canvas(PLOT.check(path), *_size(drawings)) as figure:
        _paint(figure, drawings)


def content(drawings: Sequence[Drawing], format: str) -> bytes:
    """What `save` would write."""
    with sheet(*_size(drawings)) as figure:
        _paint(figure, drawings)
        return content_of(figure, format)


def png(drawing: Drawing) -> io.BytesIO:
    with sheet(*_size([drawing])) as figure:
        _paint(figure, [drawing])
        figure.savefig(file := io.BytesIO(), format="png")
    return file


def _answer(case: Case, finding: Finding) -> Drawing:
    first = finding.candidates[0]
    if finding.rolling and finding.rolling.segments:
        return charts.segments(finding.rolling)
    if case.request.kind == "verify" and first.log10_lr is not None and not first.reasons:
        return charts.scale(finding)
    return charts.candidates(finding)


def _size(drawings: Sequence[Drawing]) -> tuple[float, float]:
    return INCHES, INCHES * sum(each.height for each in drawings) / WIDTH


def _paint(figure: Figure, drawings: Sequence[Drawing]) -> None:
    figure.set_layout_engine("none")
    rcParams["savefig.dpi"] = _DOTS_AN_INCH  # until the sheet is closed
    whole = below = sum(each.height for each in drawings)
    for _, height, shapes in drawings:
        below -= height
        axes = figure.add_axes((0, below / whole, 1, height / whole))
        axes.set(xlim=(0, WIDTH), ylim=(height, 0))
        axes.set_axis_off()
        boxes = [each for each in shapes if isinstance(each, Box)]  # they may be thousands
        corners = [
            [(b.left, b.top), (b.right, b.top), (b.right, b.bottom), (b.left, b.bottom)]
            for b in boxes
        ]
        colours = [to_rgba(each.colour, each.opacity) for each in boxes]
        axes.add_collection(PolyCollection(corners, facecolors=colours, linewidths=0), False)
        for shape in shapes:
            match shape:
                case Line(points, colour, width, dashed):
                    way = "--" if dashed else "-"
                    axes.plot(*zip(*points, strict=True), way, color=colour, lw=width * _POINTS)
                case Dot(x, y, radius, colour):
                    axes.add_patch(Circle((x, y), radius, color=colour, lw=0, zorder=3))
                case Label(text, x, y, anchor, colour, style):
                    axes.text(
                        *(x, y, printable(text)),
                        ha=_ANCHORS[anchor],
                        color=colour,
                        size=_NARROWER * _POINTS * (LARGE_SIZE if style == "large" else TEXT_SIZE),
                        weight="bold" if style in ("strong", "large") else "normal",
                    )
