"""The report's pictures."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from whosehand.casework.findings import Evidence, Finding, Rolling
from whosehand.reports.case import wording
from whosehand.reports.case.drawing import (
    AGAINST,
    FOR,
    GRID,
    INK,
    QUIET,
    WIDTH,
    Box,
    Dot,
    Drawing,
    Label,
    Line,
    Shape,
)
from whosehand.reports.case.figures import times

Ratios = Sequence[float]  # log10

_MARGIN = 44
_BINS = 30
_MOST_LANES, _MOST_ROWS = 6, 12
_LANE, _GAP, _TOP, _FOOT, _ROW = 40, 20, 20, 26, 24
_LONGEST_NAME, _LONGEST_IN_ROW = 60, 18
_PALE, _SHADE = "#8b95a3", "#dcebf9"


@dataclass(frozen=True)
class Axis:
    """From values to places across a picture. Values beyond its ends stay at them."""

    low: float
    high: float
    start: float = _MARGIN
    stop: float = WIDTH - _MARGIN

    def __call__(self, value: float) -> float:
        along = min(max((value - self.low) / (self.high - self.low or 1), 0), 1)
        return round(self.start + along * (self.stop - self.start), 1)


RATIOS = Axis(-3, 3)
SHARES = Axis(0, 1, 180, 20)  # upwards


def scale(finding: Finding) -> Drawing:
    """The first candidate's ratio, with its interval."""
    x, evidence, shapes = RATIOS, finding.candidates[0], list[Shape]()
    for step in range(-3, 3):
        colour = QUIET if step in (-1, 0) else AGAINST if step < 0 else FOR
        shapes.append(
            Box(x(step) + 1, x(step + 1) - 1, 28, 48, colour, 0.3 + 0.3 * (step in (-3, 2)))
        )
    at = min(max(x(evidence.log10_lr or 0), 150), WIDTH - 130)
    shapes += [
        *_ticks(x, 65),
        Label("against the same author", x(-2), 86, colour=AGAINST, style="strong"),
        Label("inconclusive", x(0), 86, style="strong"),
        Label("for the same author", x(2), 86, colour=FOR, style="strong"),
        *_pointer(finding, evidence, x, 38),
        Label(wording.ratio(finding, evidence), at, 19, colour=INK, style="large"),
    ]
    return Drawing("The ratio on a scale", 92, shapes)


def candidates(finding: Finding) -> Drawing:
    """Each one's ratio against an outsider, or in a closed case against the first."""
    x, rows = Axis(-3, 3, 170, WIDTH - 190), finding.weighed[:_MOST_ROWS]
    bottom = _TOP + _ROW * len(rows)
    rival = "the first candidate" if finding.closed else "an outsider"
    shapes: list[Shape] = [Label(f"Compared with {rival}", x(0), 13, colour=INK, style="strong")]
    for step in range(-3, 4):
        shapes.append(Line([(x(step), _TOP), (x(step), bottom)], GRID if step else QUIET, 1))
        shapes.append(Label(times(step), x(step), bottom + 15, style="tick"))
    for at, each in enumerate(rows):
        y = _TOP + _ROW * (at + 0.5)
        shapes.append(Label(_cut(each.author, _LONGEST_IN_ROW), x.start - 32, y + 4, "end", INK))
        if not finding.closed:
            said = wording.ratio(finding, each) + "*" * bool(each.reasons)
            shapes += _pointer(finding, each, x, y, 4.5)
        elif finding.log10_lr_over_next is None or each.log10_lr_behind is None:
            said = "no ratio"
        else:
            said = wording.behind(finding, each) or "the first"
            shapes.append(Dot(x(-each.log10_lr_behind), y, 4.5))
        shapes.append(Label(said, WIDTH - 2, y + 4, "end"))
    shapes.append(Label("← to 1 against", x(-1.5), bottom + 33))
    shapes.append(Label("to 1 for →", x(1.5), bottom + 33))
    if not finding.closed and any(each.reasons for each in rows):
        shapes.append(Label("* not to be relied on", WIDTH - 2, bottom + 33, "end"))
    if finding.weighed[_MOST_ROWS:]:
        shapes.append(
            Label(f"and {len(finding.weighed) - len(rows):,} more", 2, bottom + 15, "start")
        )
    return Drawing("The candidates' ratios", bottom + 40, shapes)


def histogram(same: Ratios, different: Ratios, log10_lr: float) -> Drawing:
    """True authors' trials above the line, and strangers' below it."""
    x, edges = RATIOS, np.linspace(RATIOS.low, RATIOS.high, _BINS + 1)
    shares = np.array(
        [np.histogram(np.clip(r, x.low, x.high), edges)[0] / len(r) for r in (same, different)]
    )
    shapes = list[Shape]()
    for left, right, up, down in zip(edges, edges[1:], *58 * shares / shares.max(), strict=False):
        shapes.append(Box(x(left), x(right) - 1.5, 81 - up, 81, FOR, 0.75))
        shapes.append(Box(x(left), x(right) - 1.5, 83, 83 + down, AGAINST, 0.75))
    shapes.append(Line([(x.start, 82), (x.stop, 82)], QUIET, 1))
    return Drawing("The case among the trials", 186, [*shapes, *_case_on_axis(log10_lr, 146)])


def tippett(same: Ratios, different: Ratios, log10_lr: float) -> Drawing:
    """Two curves: at each ratio, the share of true authors and of strangers who reached it."""
    x, y, shapes = RATIOS, SHARES, list[Shape]()
    ratios = np.linspace(x.low, x.high, 8 * _BINS + 1).round(3)
    for share in (0, 0.25, 0.5, 0.75, 1):
        shapes.append(Line([(x.start, y(share)), (x.stop, y(share))], GRID, 1))
        shapes.append(Label(f"{share:.0%}", x.start - 6, y(share) + 4, "end", style="tick"))
    shapes.append(Line([(x(0), y(1)), (x(0), y(0))], GRID, 1))
    for scores, colour in ((same, FOR), (different, AGAINST)):
        reached = 1 - np.sort(scores).searchsorted(ratios) / len(scores)
        points = list(zip(map(x, ratios.tolist()), map(y, reached.tolist()), strict=True))
        shapes.append(Line(points, colour, 2.5, dashed=colour == AGAINST))
    shapes += _case_on_axis(log10_lr, y(0))
    return Drawing("A Tippett plot of the trials", y(0) + 42, shapes)


def segments(rolling: Rolling) -> Drawing:
    """A lane for each leading candidate, with a bar for each window.

    A lane is shaded where the segment is nearest to its candidate. A change's range is a band.
    """
    lanes, words = leading(rolling), rolling.windows[-1].stop
    x, shapes = Axis(0, words, 2, WIDTH - 2), list[Shape]()
    bottom = _TOP + len(lanes) * (_LANE + _GAP) - _GAP
    for at, lane in enumerate(lanes):
        shapes += _lane(rolling, lane, x, _TOP + at * (_LANE + _GAP))
    for point, (first, last) in zip(rolling.joints, rolling.ranges, strict=False):
        shapes.append(Box(x(first), x(last), _TOP, bottom, AGAINST, 0.2))
        shapes.append(Box(x(point) - 1, x(point) + 1, _TOP, bottom + 5, AGAINST))
        # Labels that would run into each other, or into the ends, are left to the table.
        others = (0, words, *(other for other in rolling.joints if other != point))
        if min(abs(x(point) - x(other)) for other in others) > 110:
            shapes.append(Label(f"{point:,}", x(point), bottom + 19, colour=AGAINST))
    shapes.append(Label("word 1", x.start, bottom + 19, "start", INK))
    shapes.append(Label(f"word {words:,}", x.stop, bottom + 19, "end", INK))
    return Drawing("The likeness along the text", bottom + _FOOT, shapes)


def leading(rolling: Rolling) -> Sequence[str]:
    """The segments' candidates, and then those who come nearest."""
    totals = {
        name: sum(window.scores[name] for window in rolling.windows)
        for name in rolling.windows[0].scores
    }
    own = dict.fromkeys(each.nearest for each in rolling.segments if each.nearest)
    others = sorted(totals.keys() - own.keys(), key=lambda name: (-totals[name], name))
    return [*own, *others[: max(_MOST_LANES - len(own), 0)]]


def _lane(rolling: Rolling, name: str, x: Axis, top: float) -> Iterator[Shape]:
    reach = max(abs(score) for window in rolling.windows for score in window.scores.values())
    y = Axis(-reach, reach, top + _LANE, top)
    yield Label(_cut(name, _LONGEST_NAME), x.start, top - 6, "start", INK)
    for segment in rolling.segments:
        if segment.nearest == name:
            yield Box(x(segment.start), x(segment.stop), top, top + _LANE, _SHADE)
    for window in rolling.windows:
        score, left, right = window.scores[name], x(window.start), x(window.stop)
        high, low = sorted((y(0), y(score)))
        yield Box(left, right - (right - left > 4), high, low, FOR if score > 0 else _PALE)
    yield Box(x.start, x.stop, y(0) - 0.4, y(0) + 0.4, INK)


def _pointer(
    finding: Finding, evidence: Evidence, x: Axis, y: float, radius: float = 6.5
) -> Iterator[Shape]:
    """A dot at the ratio, with an arrow if it is "at least" that, or else with its interval."""
    if evidence.log10_lr is None:
        return
    at = x(evidence.log10_lr)
    if wording.is_bounded(finding, evidence):
        way = 1 if evidence.log10_lr > 0 else -1
        tip, barb = at + 26 * way, at + 19 * way
        yield from (Line([(at, y), (tip, y)]), Line([(barb, y - 6), (tip, y), (barb, y + 6)]))
    elif evidence.interval:
        ends = list(map(x, evidence.interval))
        yield Line([(end, y) for end in ends])
        yield from (Line([(end, y - 6), (end, y + 6)]) for end in ends)
    yield Dot(at, y, radius)


def _ticks(x: Axis, y: float) -> Iterator[Label]:
    """The outermost labels are aligned to the picture's edges, so that they are never cut off."""
    yield Label("1,000+ to 1", 4, y, "start", style="tick")
    yield from (Label(f"{times(step)} to 1", x(step), y, style="tick") for step in range(-2, 3))
    yield Label("1,000+ to 1", WIDTH - 4, y, "end", style="tick")


def _case_on_axis(log10_lr: float, bottom: float) -> Iterator[Shape]:
    x = RATIOS
    yield Line([(x(log10_lr), 17), (x(log10_lr), bottom)])
    yield Label("This case", x(log10_lr), 12, colour=INK, style="strong")
    yield from _ticks(x, bottom + 17)
    yield Label("← against the same author", x(-2), bottom + 36)
    yield Label("for the same author →", x(2), bottom + 36)


def _cut(name: str, longest: int) -> str:
    """In the middle, since names often differ only at an end."""
    half = longest // 2
    return f"{name[: half - 1]}…{name[-half:]}" if name[longest:] else name
