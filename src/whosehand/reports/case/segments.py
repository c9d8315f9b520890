"""Draws a text's windows and segments."""

from collections.abc import Iterator, Sequence

from markupsafe import Markup

from whosehand.casework.findings import Rolling
from whosehand.reports.case import charts
from whosehand.reports.escaping import printable

_MOST_LANES = 6
_LANE, _GAP, _TOP, _FOOT = 40, 20, 20, 26
_LONGEST_NAME = 60
_INK, _QUIET, _OWN, _SHADE, _RANGE = "#1d2530", "#8b95a3", "#1c64a6", "#dcebf9", "#b4530a"


def draw_segments(rolling: Rolling) -> Markup:
    """An inline SVG with a lane for each leading candidate, and a bar for each window.

    A lane is shaded where the segment is nearest to its candidate. A change's range is a band.
    """
    lanes, words = leading(rolling), rolling.windows[-1].stop
    x = charts.Axis(0, words, 2, charts.WIDTH - 2)
    bottom = _TOP + len(lanes) * (_LANE + _GAP) - _GAP
    shapes = [
        shape
        for at, lane in enumerate(lanes)
        for shape in _lane(rolling, lane, x, _TOP + at * (_LANE + _GAP))
    ]
    for point, (first, last) in zip(rolling.joints, rolling.ranges, strict=False):
        shapes.append(_box(x(first), x(last), _TOP, bottom, _RANGE, 0.2))
        shapes.append(_box(x(point) - 1, x(point) + 1, _TOP, bottom + 5, _RANGE))
        # Labels that would run into each other, or into the ends, are left to the table.
        others = (0, words, *(other for other in rolling.joints if other != point))
        if min(abs(x(point) - x(other)) for other in others) > 110:
            shapes.append(_label(f"{point:,}", x(point), bottom + 19, "middle", _RANGE))
    shapes.append(_label("word 1", x.start, bottom + 19))
    shapes.append(_label(f"word {words:,}", x.stop, bottom + 19, "end"))
    return Markup(
        '<svg viewBox="0 0 {} {}" role="img" aria-label="The likeness along the text">{}</svg>'
    ).format(charts.WIDTH, bottom + _FOOT, Markup().join(shapes))


def leading(rolling: Rolling) -> Sequence[str]:
    """The segments' candidates, and then those who come nearest."""
    totals = {
        name: sum(window.scores[name] for window in rolling.windows)
        for name in rolling.windows[0].scores
    }
    own = dict.fromkeys(each.nearest for each in rolling.segments if each.nearest)
    others = sorted(totals.keys() - own.keys(), key=lambda name: (-totals[name], name))
    return [*own, *others[: max(_MOST_LANES - len(own), 0)]]


def _lane(rolling: Rolling, name: str, x: charts.Axis, top: float) -> Iterator[Markup]:
    reach = max(abs(score) for window in rolling.windows for score in window.scores.values())
    y = charts.Axis(-reach, reach, top + _LANE, top)
    yield _label(printable(name)[:_LONGEST_NAME], x.start, top - 6)
    for segment in rolling.segments:
        if segment.nearest == name:
            yield _box(x(segment.start), x(segment.stop), top, top + _LANE, _SHADE)
    for window in rolling.windows:
        score, left, right = window.scores[name], x(window.start), x(window.stop)
        high, low = sorted((y(0), y(score)))
        yield _box(left, right - (right - left > 4), high, low, _OWN if score > 0 else _QUIET)
    yield _box(x.start, x.stop, y(0) - 0.4, y(0) + 0.4, _INK)


def _box(
    left: float, right: float, top: float, bottom: float, colour: str, opacity: float = 1
) -> Markup:
    return Markup(
        '<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" fill="{}" opacity="{}"/>'
    ).format(left, top, right - left, bottom - top, colour, opacity)


def _label(text: str, x: float, y: float, anchor: str = "start", colour: str = _INK) -> Markup:
    return Markup(
        '<text x="{}" y="{}" text-anchor="{}" font-size="13" style="fill:{}">{}</text>'
    ).format(x, y, anchor, colour, text)
