"""A picture as a few plain shapes, which a page draws as SVG and `plot.py` with matplotlib."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from markupsafe import Markup

from whosehand.reports.escaping import printable

WIDTH = 720  # places count from the top left corner
INK, QUIET, GRID, FOR, AGAINST = "#1d2530", "#5b6573", "#d9dde3", "#1c64a6", "#b4530a"
TEXT_SIZE, LARGE_SIZE = 13, 18


@dataclass(frozen=True)
class Box:
    left: float
    right: float
    top: float
    bottom: float
    colour: str
    opacity: float = 1


@dataclass(frozen=True)
class Line:
    points: Sequence[tuple[float, float]]
    colour: str = INK
    width: float = 2
    dashed: bool = False


@dataclass(frozen=True)
class Dot:
    x: float
    y: float
    radius: float = 6.5
    colour: str = INK


@dataclass(frozen=True)
class Label:
    """`y` is its baseline. A "tick" only marks a scale."""

    text: str
    x: float
    y: float
    anchor: Literal["start", "middle", "end"] = "middle"
    colour: str = QUIET
    style: Literal["", "tick", "strong", "large"] = ""


Shape = Box | Line | Dot | Label


class Drawing(NamedTuple):
    """`title` is for readers who cannot see it."""

    title: str
    height: float
    shapes: Sequence[Shape]


def svg(drawing: Drawing) -> Markup:
    opening = Markup('<svg viewBox="0 0 {} {}" role="img" aria-label="{}">')
    shapes = Markup("\n").join(map(_element, drawing.shapes))
    return opening.format(WIDTH, drawing.height, drawing.title) + shapes + Markup("</svg>")


def _element(shape: Shape) -> Markup:
    match shape:
        case Box(left, right, top, bottom, colour, opacity):
            return Markup(
                '<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" '
                'fill="{}" opacity="{}"/>'
            ).format(left, top, right - left, bottom - top, colour, opacity)
        case Line(points, colour, width, dashed):
            return Markup(
                '<polyline points="{}" fill="none" stroke="{}" stroke-width="{}" '
                'stroke-dasharray="{}"/>'
            ).format(
                " ".join(f"{x:.1f},{y:.1f}" for x, y in points),
                *(colour, width, "7 4" if dashed else "none"),
            )
        case Dot(x, y, radius, colour):
            return Markup('<circle cx="{}" cy="{}" r="{}" fill="{}"/>').format(x, y, radius, colour)
        case Label(text, x, y, anchor, colour, style):
            return Markup(
                '<text x="{}" y="{}" text-anchor="{}" fill="{}" class="{}">{}</text>'
            ).format(x, y, anchor, colour, style, printable(text))
